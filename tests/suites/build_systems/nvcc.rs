//! Builds with the real nvcc. They need no GPU.

use std::path::PathBuf;

use scorep_tests::project::{Project, assert_has, assert_lacks, succeed};

/// Unoptimised code keeps all that nvcc generates. Only the function of the kernel's name may show.
const TREE: &str = "main visits=1 file=main.cu line=5\n  answer() visits=1 file=answer.cu\n    \
                    void fill<int>(int*) visits=0..1";

/// A project with `nvcc` on its `PATH`, and the toolkit's root.
fn with_nvcc() -> (Project, PathBuf) {
    let project = super::with_projects();
    let toolkit = xtask::cuda::toolkit().unwrap().canonicalize().unwrap();
    project.script("bin/nvcc", &format!("exec '{}/bin/nvcc' \"$@\"", toolkit.display()));
    (project, toolkit)
}

#[track_caller]
fn assert_measured(project: &Project, program: &str, toolkit: &std::path::Path) {
    project.assert_tree(&format!("env SCOREP_CUDA_ENABLE=no ./{program}"), TREE);
    assert!(project.needed(program).contains(&"libscorep_adapter_cuda_event.so".into()));
    let note = project.run(&format!("readelf --string-dump=.note.scorep {program}"));
    assert_has(&note, &format!("{}\n", toolkit.display()));
}

#[test]
fn separate_compilation_with_an_option_file() {
    let (project, toolkit) = with_nvcc();
    project.write("options", "-arch sm_75\r\n-dc\r\n");
    project.build("scorep nvcc --options-file options cuda/main.cu cuda/answer.cu");
    let device_link = "nvcc -arch sm_75 -dlink main.o answer.o -o device.o";
    assert_lacks(&project.dry_run(device_link), "-X");
    project.build(&format!("scorep {device_link}"));

    // The note's path must survive nvcc's commas and its shell.
    let mut link =
        project.command("scorep nvcc -arch sm_75 -Xlinker --gc-sections main.o answer.o");
    assert_eq!(succeed(link.env("XDG_DATA_HOME", project.path("a b,c'd"))).1, "");
    assert_measured(&project, "a.out", &toolkit);

    let libraries = toolkit.join(xtask::cuda::LIB);
    let mut link = project.command("scorep g++ main.o answer.o device.o -lcudart_static -o host");
    succeed(link.arg("-L").arg(libraries));
    assert_measured(&project, "host", &toolkit);
}

#[test]
fn the_host_compiler_decides_on_the_probes() {
    let (project, toolkit) = with_nvcc();
    let line = "nvcc -arch sm_75 -ccbin clang++ -Xcompiler -Werror cuda/main.cu cuda/answer.cu";
    assert_has(&project.dry_run(line), "-Xcompiler=-fxray-instrument");
    project.build(&format!("scorep {line}"));
    assert_measured(&project, "a.out", &toolkit);
    assert_has(&project.refusal("nvcc -ccbin no-such-compiler -c app.c"), "no-such-compiler");
}

#[test]
fn nvcc_is_known_under_another_name() {
    let (project, _) = with_nvcc();
    project.script("bin/gpucc", "exec nvcc \"$@\"");
    let command = project.dry_run("gpucc -dc cuda/main.cu");
    assert_has(&command, "-Xcompiler=-mfentry");
    assert_lacks(&command, "object.o");
}

#[test]
fn adapters_precede_a_library_that_is_given_by_path() {
    let (project, _) = with_nvcc();
    project.write("team.c", "int main(void) {\n#pragma omp parallel\n{ __asm__(\"\"); }\n}\n");
    let library = project.run("gcc -print-file-name=libgomp.so");
    project.build(&format!("scorep nvcc -arch sm_75 -Xcompiler -O1,-fopenmp team.c {library}"));
    let needed = project.needed("a.out");
    let place = |part: &str| needed.iter().position(|name| name.contains(part)).expect(part);
    assert!(place("adapter_openmp") < place("libgomp"), "{needed:?}");
}

#[test]
fn cmakes_cuda_language_needs_only_the_wrapper() {
    let (project, toolkit) = with_nvcc();
    project.run(
        "cmake -S cuda/language -B build -G Ninja -DCMAKE_CUDA_COMPILER=scorep-nvcc \
         -DCMAKE_CUDA_ARCHITECTURES=75-real",
    );
    project.run("cmake --build build");
    assert_measured(&project, "build/app", &toolkit);
}

#[test]
fn cmakes_old_module_takes_the_wrapper() {
    let (project, toolkit) = with_nvcc();
    let wrapper = scorep_tests::installation().path("scorep-nvcc");
    let mut cmake =
        project.command("cmake -S cuda/module -B build -DCMAKE_CXX_COMPILER=scorep-g++");
    cmake
        .env("CUDA_PATH", &toolkit)
        .env("CUDA_INC_PATH", toolkit.join(xtask::cuda::INCLUDE).join(".."));
    succeed(cmake.arg(format!("-DCUDA_NVCC_EXECUTABLE={}", wrapper.display())));
    project.run("cmake --build build");
    assert_measured(&project, "build/app", &toolkit);
}

#[test]
fn scorep_config_spells_its_flags_for_nvcc() {
    let (project, toolkit) = with_nvcc();
    let ask = |question| project.run(&format!("scorep-config --nvcc --cuda --{question}"));
    let flags = ["cxxflags", "ldflags", "libs"].map(ask).join(" ");
    project.build(&format!("nvcc -arch sm_75 cuda/main.cu cuda/answer.cu {flags}"));
    assert_measured(&project, "a.out", &toolkit);
}
