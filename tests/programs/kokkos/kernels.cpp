// Kernels, regions, sections, copies and allocations, from a real Kokkos.
//@ compilers: gcc
//@ levels: O1
//@ flags: -I/usr/include/trilinos
//@ link-flags: -ltrilinos_kokkoscore
//@ case: alone
//@ scorep-flags: --nocompiler
//@ env: SCOREP_KOKKOS_ENABLE=default,memcpy
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN EXCLUDE unwanted Kokkos::View* SCOREP_REGION_NAMES_END
//@ tree:
//@   solve visits=1 paradigm=user
//@     fill visits=3 paradigm=kokkos role=parallel file=KOKKOS
//@     sum visits=1
//@     prefix/sum visits=1
//@     converged visits=1
//@   section visits=2
//@     shapes::Functor/shapes::Tag visits=2 mangled=N6shapes7FunctorE/N6shapes3TagE
//@   memory visits=1 kokkos_bytes_allocated=800 kokkos_bytes_freed=800
//@     Kokkos::deep_copy visits=1 kokkos_bytes_copied=800
//@ trace: Name: "fill" .*Paradigm: "KOKKOS"
//@ case: with_functions
//@ total: fill visits=3
//@ total: unwanted visits=1
//@ total: solve visits=1
#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>
#include <cstdio>
#include <cstdlib>

namespace shapes {
struct Tag {};
struct Functor {
    void operator()(Tag, int) const {}
};
} // namespace shapes

int main(int argc, char **argv) {
    Kokkos::ScopeGuard kokkos(argc, argv);
    // Programs that this one starts must not inherit the tool.
    std::printf("%d\n", std::getenv("KOKKOS_PROFILE_LIBRARY") || std::getenv("KOKKOS_TOOLS_LIBS"));
    Kokkos::View<double *> x("x", 100);
    double sum = 0;

    Kokkos::Profiling::pushRegion("solve");
    for (int round = 0; round < 3; round++) Kokkos::parallel_for("fill", 100, [=](int i) { x(i) += i; });
    Kokkos::parallel_for("unwanted", 100, [=](int i) { x(i) *= 2; });
    Kokkos::parallel_reduce("sum", 100, [=](int i, double &part) { part += x(i); }, sum);
    Kokkos::parallel_scan("prefix/sum", 100, [=](int i, double &part, bool) { part += x(i); });
    Kokkos::Profiling::markEvent("converged");
    Kokkos::Profiling::popRegion();

    Kokkos::Profiling::ProfilingSection section("section");
    for (int round = 0; round < 2; round++) {
        section.start();
        Kokkos::parallel_for(Kokkos::RangePolicy<shapes::Tag>(0, 10), shapes::Functor());
        section.stop();
    }

    Kokkos::Profiling::pushRegion("memory");
    Kokkos::deep_copy(Kokkos::View<double *>("y", 100), x);
    Kokkos::Profiling::popRegion();
    std::printf("%g\n", sum);
}
