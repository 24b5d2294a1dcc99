//! The same programs on AArch64. The cross-built `scorep` and the programs run under an emulator;
//! the compilers and the readers run natively.

use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use xtask::{arm, process};

use crate::matrix::{Family, Test};

/// Return addresses are signed, as by the compilers of most distributions.
const GCC: Family = Family {
    name: "arm-gcc",
    compilers: ["aarch64-linux-gnu-gcc", "aarch64-linux-gnu-g++", "aarch64-linux-gnu-gfortran"],
    flags: &["-mbranch-protection=standard"],
    is_emulated: true,
};
const CLANG: Family = Family {
    name: "arm-clang",
    compilers: ["clang", "clang++", GCC.compilers[2]],
    flags: &["--target=aarch64-linux-gnu", "-mbranch-protection=standard"],
    is_emulated: true,
};

/// What `cargo xtask test` runs, with GCC: a test or two for each piece of machine-specific code.
const CORE: &[&str] = &[
    "calls/nesting.c",
    "control/fibers.c::automatic",
    "fortran/procedures.f90",
    "io/streams.c",
    "linking/mpi_arguments.c",
    "linking/shared_library.c::instrumented",
    "memory/libraries.c",
    "openacc/directives.c::detected",
    "openmp/constructs.c",
    "openmp/tasks.c",
    "registers/traps.c",
    "signals/siglongjmp.c",
    "threads/standard.cpp",
    "throttling/rule.c::default",
    "unwinding/exceptions.cpp::portable-arm",
    "unwinding/walk.c",
    "user/regions.c::enabled",
];

const BEFORE_INLINING: &str = "GCC places portable probes before it inlines";
const NO_LIBOMP: &str = "no libomp for AArch64 is installed";
const X86_ONLY: &str = "the source or its flags are for x86-64";

/// The starts of the names of the tests that cannot hold here, and why.
#[rustfmt::skip]
const OBSTACLES: &[(&str, &str)] = &[
    ("calls/inlined.c::arm-gcc", BEFORE_INLINING),
    ("calls/kept_tail_calls.c", "the portable probes keep no tail calls"),
    ("control/coroutines.cpp::arm-gcc", BEFORE_INLINING),
    ("kokkos/", "no Kokkos for AArch64 is installed"),
    ("linking/executable.c::hardened", X86_ONLY),
    ("linking/executable.c::lld-arm-gcc", "the cross compiler does not find lld"),
    ("names/clones.c", X86_ONLY),
    ("nvtx/helpers.cpp", "emulated helpers take over 100 µs to return"),
    ("openmp/gcc_on_libomp.c", NO_LIBOMP),
    ("registers/conventions.c", X86_ONLY),
    ("registers/vectors.c", X86_ONLY),
    ("threads/old_conditions.c", X86_ONLY),
    ("throttling/recursive.c", "its emulated visits average over 2 µs, so none is throttled"),
    ("unwinding/exceptions.cpp::fast-arm-clang", "the case needs the fast probes"),
];

/// The tests that take the place of the `native` ones, if AArch64 is asked for.
pub fn select(native: Vec<Test>) -> Result<Vec<Test>> {
    let is_all = match std::env::var(arm::SELECTION).as_deref() {
        Err(_) => return Ok(native),
        Ok("all") => true,
        Ok("core") => false,
        Ok(other) => bail!("{} is '{other}', not 'core' or 'all'", arm::SELECTION),
    };
    let mut tests: Vec<Test> = Vec::new();
    for test in native {
        let family = if test.family.name == "gcc" { &GCC } else { &CLANG };
        let test = Test { family, mpi: None, portable: false, ..test }.named();
        let is_twin = |other: &&mut Test| {
            (&other.source, &other.case.name, other.family.name)
                == (&test.source, &test.case.name, family.name)
        };
        // One level for each case, and `O2` where it has that.
        match tests.iter_mut().find(is_twin) {
            Some(twin) if test.level == "O2" => *twin = test,
            Some(_) => {}
            None => tests.push(test),
        }
    }
    for start in CORE.iter().chain(OBSTACLES.iter().map(|(start, _)| start)) {
        if !tests.iter().any(|test| test.name.starts_with(start)) {
            bail!("no test for AArch64 has a name that starts with '{start}'");
        }
    }
    let is_core = |test: &Test| {
        test.family.name == GCC.name && CORE.iter().any(|start| test.name.starts_with(start))
    };
    tests.retain(|test| is_all || is_core(test));
    Ok(tests)
}

pub fn obstacle(test: &Test) -> Option<&'static str> {
    if !test.family.is_emulated {
        return None;
    }
    let uses_openmp = test.case.flags.iter().any(|flag| flag == "-fopenmp");
    if !test.case.mpis.is_empty() {
        Some("no MPI for AArch64 is installed")
    } else if uses_openmp && test.family.name == CLANG.name {
        Some(NO_LIBOMP)
    } else {
        OBSTACLES.iter().find(|(start, _)| test.name.starts_with(start)).map(|(_, why)| *why)
    }
}

pub fn scorep() -> Command {
    static BUILT: LazyLock<Result<()>> = LazyLock::new(|| process::run(&mut arm::build_scorep()?));
    if let Err(error) = &*BUILT {
        panic!("cannot build scorep for AArch64: {error:#}");
    }
    arm::scorep()
}
