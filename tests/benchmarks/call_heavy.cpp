// Spends its time in small functions that cannot be inlined: virtual calls, a qsort comparison
// and the insides of std::map. The argument is the number of passes.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
    virtual void grow(double by) = 0;
};

struct Circle : Shape {
    double radius = 1;
    double area() const override { return 3.14159 * radius * radius; }
    void grow(double by) override { radius += by; }
};

struct Rectangle : Shape {
    double width = 1, height = 2;
    double area() const override { return width * height; }
    void grow(double by) override { width += by; }
};

struct Triangle : Shape {
    double base = 3, height = 1;
    double area() const override { return base * height / 2; }
    void grow(double by) override { height += by; }
};

using Shapes = std::vector<std::unique_ptr<Shape>>;

static unsigned next_random() {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state >> 33;
}

static Shapes make_shapes(int count) {
    Shapes shapes;
    while (count--) {
        switch (next_random() % 3) {
        case 0: shapes.push_back(std::make_unique<Circle>()); break;
        case 1: shapes.push_back(std::make_unique<Rectangle>()); break;
        default: shapes.push_back(std::make_unique<Triangle>());
        }
    }
    return shapes;
}

static std::vector<double> grown_areas(const Shapes &shapes) {
    std::vector<double> areas;
    for (const auto &shape : shapes) {
        shape->grow(next_random() % 100 * 1e-3);
        areas.push_back(shape->area());
    }
    return areas;
}

static int compare(const void *left, const void *right) {
    double a = *static_cast<const double *>(left), b = *static_cast<const double *>(right);
    return (a > b) - (a < b);
}

static std::size_t distinct_buckets(const std::vector<double> &areas) {
    std::map<unsigned, double> buckets;
    for (double area : areas) buckets[next_random() % 2000] += area;
    return buckets.size();
}

int main(int argc, char **argv) {
    Shapes shapes = make_shapes(20000);
    double checksum = 0;
    for (int passes = argc > 1 ? std::atoi(argv[1]) : 1; passes > 0; passes--) {
        std::vector<double> areas = grown_areas(shapes);
        std::qsort(areas.data(), areas.size(), sizeof(double), compare);
        checksum += areas[areas.size() / 2] + distinct_buckets(areas);
    }
    std::printf("%f\n", checksum);
}
