//! Which adapters a link gets.

use scorep_tests::project::{Project, assert_has, assert_lacks};

const MPI: &str = "libscorep_adapter_mpi_event.so";
const OPENMP: &str = "libscorep_adapter_openmp_event.so";

const MPI_C: &str = "#include <mpi.h>\n#include <stdio.h>\n\
    int main(void) { MPI_Init(0, 0); puts(\"42\"); return MPI_Finalize(); }\n";
const MPI_FORTRAN: &str = "program app\n  use mpi\n  integer :: e\n  call mpi_init(e)\n  \
    print '(i0)', 42\n  call mpi_finalize(e)\nend program\n";
const OPENMP_C: &str = "#include <stdio.h>\nint main(void) {\n  int n = 0;\n\
    #pragma omp parallel num_threads(2) reduction(+ : n)\n  n += 21;\n  printf(\"%d\\n\", n);\n}\n";

/// The adapter must come first to intercept, and must not make the linker drop the real library.
fn assert_interposes(project: &Project, adapter: &str, real: &str) {
    let needed = project.needed("a.out");
    assert_eq!(needed[0], adapter);
    assert!(needed[1..].iter().any(|name| name.starts_with(real)), "{needed:?}");
}

#[test]
fn flags_names_and_libraries_reveal_paradigms() {
    let project = Project::new();
    for (line, mpi, openmp) in [
        ("gcc app.c -lm -lmpfr -lmpiP -pthread -fopenmp-simd libmpi.o", false, false),
        ("mpicc.mpich app.c", true, false),
        ("gcc app.c -l mpi", true, false),
        ("gcc app.c -Wl,-lmpi_mpifh", true, false),
        ("gcc app.c -l:libmpich.so.12", true, false),
        ("gcc app.c /opt/lib/libmpi.so.40 /opt/lib/libgomp.so", true, true),
        ("--mpp=mpi --thread=omp --nocompiler gcc app.c", true, true),
        ("--mpp=none --thread=none mpicc.mpich -fopenmp app.c", false, false),
        ("gcc -pthread -fopenmp app.c", false, true),
        ("--thread=pthread gcc -fopenmp app.c", false, true),
        ("clang -fopenmp=libomp app.c", false, true),
        ("gcc -fopenmp -fno-openmp app.c", false, false),
        ("mpicc.mpich -fopenmp -c app.c", false, false),
    ] {
        let shown = project.dry_run(line);
        assert_eq!((shown.contains(MPI), shown.contains(OPENMP)), (mpi, openmp), "{line}");
    }
}

#[test]
fn undefined_symbols_reveal_mpi() {
    let project = Project::new();
    project.write("uses.c", "int MPI_Finalize(void);\nint stop(void) { return MPI_Finalize(); }\n");
    project.build("gcc -fPIC -c uses.c lib.c");
    project.build("ar rc libfull.a lib.o uses.o");
    project.build("ar rcT libthin.a lib.o uses.o");
    project.build("gcc -shared -s uses.o -o libshared.so");
    for input in ["uses.o", "libfull.a", "-L. -lfull", "libthin.a", "-lshared -L ."] {
        assert_has(&project.dry_run(&format!("gcc app.c {input}")), MPI);
    }
    project.write("damaged.o", b"\x7fELF\x02\x01\x01");
    assert_lacks(&project.dry_run("gcc app.c lib.o damaged.o absent.o"), MPI);
}

#[test]
fn mpi_wrappers_link_the_adapter_and_the_real_library() {
    let project = Project::new();
    project.write("ranks.c", MPI_C);
    project.write("ranks.cpp", MPI_C);
    project.write("ranks.f90", MPI_FORTRAN);
    for mpi in ["openmpi", "mpich"] {
        for (wrapper, suffix) in [("mpicc", "c"), ("mpicxx", "cpp"), ("mpifort", "f90")] {
            project.build(&format!("scorep {wrapper}.{mpi} -Wl,--as-needed ranks.{suffix}"));
            assert_interposes(&project, MPI, "libmpi");
            assert_eq!(project.run("./a.out"), "42\n");
        }
    }
}

#[test]
fn a_compiler_that_links_mpi_unasked_is_noticed_in_one_step() {
    let project = Project::new();
    project.write("ranks.c", MPI_C);
    project.script("CC", r#"exec mpicc.mpich "$@""#);
    project.build("scorep ./CC ranks.c");
    assert_interposes(&project, MPI, "libmpich");
}

#[test]
fn openmp_programs_link_the_adapter_and_the_real_library() {
    let project = Project::new();
    project.write("team.c", OPENMP_C);
    for (compiler, library) in [("gcc", "libgomp"), ("clang", "libomp")] {
        project.build(&format!("scorep {compiler} -fopenmp -Werror -Wl,--as-needed team.c"));
        assert_interposes(&project, OPENMP, library);
        assert_eq!(project.run("./a.out"), "42\n");
    }
}

#[test]
fn a_paradigm_that_is_not_recorded_gets_a_note() {
    let project = Project::new();
    assert_has(&project.dry_run("gcc app.c -lamdhip64"), "does not record HIP");
    assert_lacks(&project.dry_run("--nohip gcc app.c -lamdhip64"), "note");
}
