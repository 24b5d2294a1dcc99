struct Left {
    virtual int left() { return 1; }
};
struct Right {
    virtual int right() = 0;
};
struct Both : Left, Right {
    Both();
    int right() override;
    int value;
};

Both::Both() : value(2) {}

int Both::right() { // right begins
    return value; } // right ends

Both global;

__attribute__((target_clones("avx2", "default"))) int cloned(int x) { return x + 1; }

int main() { return cloned(global.right()); }
