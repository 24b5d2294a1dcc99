#include <Kokkos_Core.hpp>

int main() {
    Kokkos::ScopeGuard kokkos;
    Kokkos::parallel_for("fill", 10, [](int) {});
}
