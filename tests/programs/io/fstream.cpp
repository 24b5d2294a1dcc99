// The C++ library reads and writes for its caller.
//@ env: SCOREP_IO_POSIX=true
//@ compilers: gcc
//@ total: write io_bytes_written=9
//@ total: read io_bytes_read=9
#include <fstream>

int main() {
    int number = 0;
    std::ofstream("numbers") << 12345678 << '\n';
    std::ifstream("numbers") >> number;
    return number != 12345678;
}
