// One function that is called very often, and one that is not.
volatile int sum;

__attribute__((noipa)) void tiny(int step) { sum = sum + step; }

__attribute__((noipa)) void solve() {
    for (int i = 0; i < 200000; i++) tiny(i & 1);
}

int main() { solve(); }
