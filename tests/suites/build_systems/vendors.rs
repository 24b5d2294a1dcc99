//! flang, and stand-ins for the compilers that cannot be installed.

use scorep_tests::project::{Project, assert_has, assert_lacks};

use crate::with_projects;

/// Like Cray's, it has a name that reveals nothing and adds MPI to every command that needs it.
fn add_cray_cc(project: &Project) {
    let shown = project.run("mpicc.mpich -show");
    let flags = |starts: &[&str]| {
        let wanted = |word: &&str| starts.iter().any(|start| word.starts_with(start));
        shown.split_whitespace().filter(wanted).collect::<Vec<_>>().join(" ")
    };
    let (include, libraries) = (flags(&["-I"]), flags(&["-L", "-l"]));
    let body = format!(
        "case \" $* \" in *' -c '* | *' -E '* | *' --version '*) exec g++ {include} \"$@\";; esac\n\
         [ \"$CRAYPE_LINK_TYPE\" = static ] && set -- -static \"$@\"\n\
         exec g++ {include} \"$@\" -Wl,--as-needed {libraries} -Wl,--no-as-needed"
    );
    project.script("bin/CC", &body);
}

const RANKS: &str = "\
main visits=1
  MPI_Init visits=1
  meet() visits=1
    MPI_Barrier visits=1
  MPI_Finalize visits=1";

#[test]
fn picongpus_recipe_works_unchanged() {
    let project = with_projects();
    add_cray_cc(&project);
    let recipe = r#"set -e; mkdir ranks/build; cd ranks/build
        SCOREP_WRAPPER=OFF cmake -DCMAKE_CXX_COMPILER=scorep-CC ..
        SCOREP_WRAPPER_INSTRUMENTER_FLAGS="--mpp=mpi" make -j"#;
    project.write("recipe.sh", recipe);
    project.build("sh recipe.sh");
    project.assert_tree("./ranks/build/app", RANKS);
}

#[test]
fn mpi_that_the_compiler_links_unasked_needs_no_flag() {
    let project = with_projects();
    add_cray_cc(&project);
    project.build("scorep-CC ranks/app.cpp");
    project.assert_tree("./a.out", RANKS);
}

#[test]
fn a_compiler_that_links_statically_unasked_is_refused() {
    let project = with_projects();
    add_cray_cc(&project);
    let mut command = project.command("env CRAYPE_LINK_TYPE=static scorep-CC ranks/app.cpp");
    assert_has(&scorep_tests::project::fail(&mut command), "CRAYPE_LINK_TYPE=dynamic");
}

#[test]
fn flang() {
    let project = Project::new();
    let source = "\
module sums
contains
  recursive subroutine add(total, n)
    integer :: total, n
    total = total + 21
    if (n > 1) call add(total, n - 1)
  end subroutine
end module
program app
  use sums
  integer :: total = 0
  call add(total, 2)
  call show(total)
end program
subroutine show(n)
  print '(i0)', n
end subroutine
";
    project.write("app.f90", source);
    project.script("bin/flang", r#"exec flang-22 "$@""#);
    let tree = "\
app visits=1 file=app.f90 line=9
  sums::add visits=1 line=3
    sums::add visits=1
  show visits=1 line=15";
    for level in ["-O0", "-O2"] {
        project.build(&format!("scorep-flang -Werror {level} -c app.f90"));
        project.build("scorep-flang -Werror app.o");
        project.assert_tree("./a.out", tree);
    }
    assert_has(&project.dry_run("flang -fopenmp app.o"), "adapter_openmp");
}

/// These show only that the table is applied.
#[test]
fn each_vendor_gets_its_row() {
    for (question, banner, probes, openmp) in [
        ("--version", "ifx (IFX) 2024.0.0", "-finstrument-functions", "-qopenmp"),
        ("--version", "NVIDIA Compilers and Tools", "-Minstrument=functions", "-mp=gpu"),
        ("-V", "Cray Fortran : Version 17.0.0", "-hfunc_trace", "-h omp"),
    ] {
        let project = Project::new();
        let body = format!(
            "for word; do shift; case $word in\n\
               {question}) echo '{banner}'; exit;;\n\
               {probes}) word=-finstrument-functions;;\n\
               -gopt) word=-g;;\n\
               -f* | -#* | --version) echo \"unknown option $word\" >&2; exit 1;;\n\
             esac; set -- \"$@\" \"$word\"; done\n\
             exec gcc \"$@\""
        );
        project.script("bin/vendor", &body);
        project.build("scorep vendor -O2 main.c lib.c");
        project.assert_tree("./a.out", crate::TREE);
        assert_has(&project.dry_run(&format!("vendor {openmp} app.c")), "adapter_openmp");
    }
}

#[test]
fn intels_flags_are_not_mistaken_for_gccs() {
    let project = Project::new();
    let shown = project.dry_run("gcc -static-intel -static-libgcc -xHost app.o");
    assert_has(&shown, "libscorep_measurement");
    assert_lacks(&shown, "-g1");
}
