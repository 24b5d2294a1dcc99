//! The programs that the tests, the linters and the benchmarks call.

use std::process::Command;

use anyhow::{Error, Result, anyhow, ensure};
use xtask::process;

/// Packages, and a command that succeeds once they are installed.
type Prerequisite = (&'static str, &'static str);

const DEBIAN: &[Prerequisite] = &[
    ("gcc", "gcc --version"),
    ("g++", "g++ --version"),
    ("gfortran", "gfortran --version"),
    ("clang", "clang++ --version"),
    ("libomp-dev", "clang -fopenmp -fsyntax-only -include omp.h -xc /dev/null"),
    ("lld", "ld.lld --version"),
    (
        "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
        "aarch64-linux-gnu-gcc -fsyntax-only -include stdio.h -xc /dev/null",
    ),
    ("g++-aarch64-linux-gnu", "aarch64-linux-gnu-g++ --version"),
    ("gfortran-aarch64-linux-gnu", "aarch64-linux-gnu-gfortran --version"),
    ("qemu-user", "qemu-aarch64 --version"),
    ("make", "make --version"),
    ("cmake", "cmake --version"),
    ("ninja-build", "ninja --version"),
    ("meson", "meson --version"),
    ("autoconf automake", "automake --version"),
    ("libtool", "libtoolize --version"),
    ("pkg-config", "pkg-config --version"),
    ("ccache", "ccache --version"),
    ("flang-22", "flang-22 --version"),
    ("openmpi-bin libopenmpi-dev", "mpicc.openmpi -fsyntax-only -include mpi.h -xc /dev/null"),
    ("mpich libmpich-dev", "mpicc.mpich -fsyntax-only -include mpi.h -xc /dev/null"),
    ("iproute2", "ip -Version"),
    ("util-linux", "unshare --version"),
    ("libtrilinos-kokkos-dev", "test -f /usr/include/trilinos/Kokkos_Core.hpp"),
    ("libpapi-dev", "gcc -fsyntax-only -include papi.h -xc /dev/null"),
    ("otf2-tools", "otf2-print --version"),
    ("uftrace", "uftrace --version"),
    ("linux-perf", "perf --version"),
    ("gdb", "gdb --version"),
    ("valgrind", "valgrind --version"),
    ("time", "time --version"),
    ("git", "git --version"),
    ("man-db", "man --version"),
    ("environment-modules", "test -f /usr/share/modules/init/bash"),
    ("shellcheck", "shellcheck --version"),
    ("nodejs npm", "npm --version"),
    ("chromium", "chromium --version"),
    ("python3 python3-venv", "python3 -m ensurepip --version"),
    ("python3-dev", "python3-config --includes"),
];

const RUSTUP: &[Prerequisite] =
    &[("rustfmt", "cargo fmt --version"), ("clippy", "cargo clippy --version")];

pub fn install_missing() -> Result<()> {
    if which::which("micromamba").is_err() {
        // These then only look whether all is there. `download` would say so after the build.
        xtask::cuda::toolkit()
            .and(xtask::bindings::julia())
            .and(xtask::arm::tool_chain())
            .map_err(with_way_round)?;
    }
    install(DEBIAN, "apt-get", |packages| {
        process::announce(apt_get()?.arg("update"))?;
        process::announce(
            apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages),
        )
    })
    .map_err(with_way_round)?;
    install(RUSTUP, "rustup", |components| {
        process::announce(Command::new("rustup").args(["component", "add"]).args(components))
    })
}

fn with_way_round(error: Error) -> Error {
    anyhow!(
        "{error:#}\n  help: or let `cargo test --no-fail-fast` run the tests that can do without"
    )
}

/// What goes under `target/`. Unlike a system package, it cannot disturb a build that is running.
pub fn download() -> Result<()> {
    if xtask::mpi::mpich_5()?.is_none() {
        eprintln!("warning: {}", xtask::mpi::no_mpich_5());
    }
    xtask::cuda::toolkit()?;
    xtask::arm::tool_chain()?;
    xtask::bindings::julia()?;
    xtask::cupti::RELEASES.iter().try_for_each(|release| release.install().map(drop))?;
    xtask::python::perfetto()?;
    xtask::python::reframe().map(drop)
}

fn install(
    table: &[Prerequisite],
    installer: &str,
    add: impl Fn(&[&str]) -> Result<()>,
) -> Result<()> {
    let missing = table.iter().filter(|(_, probe)| try_probe(probe).is_err());
    let packages: Vec<_> = missing.flat_map(|(packages, _)| packages.split(' ')).collect();
    if packages.is_empty() {
        return Ok(());
    }
    let list = packages.join(" ");
    ensure!(
        which::which(installer).is_ok(),
        "the tests need: {list}\n  cause: there is no {installer} to install them with\n  \
         help: install them, or their equivalents, with your package manager"
    );
    eprintln!("installing with {installer}: {list}");
    add(&packages).map_err(|cause| {
        anyhow!(
            "the tests need: {list}\n  cause: {cause:#}\n  \
             help: install them, or their equivalents, yourself; apt-get needs root or sudo"
        )
    })?;
    table.iter().try_for_each(|(_, probe)| try_probe(probe))
}

fn try_probe(probe: &str) -> Result<()> {
    let words: Vec<_> = probe.split(' ').collect();
    process::read(Command::new(words[0]).args(&words[1..])).map(drop)
}

fn apt_get() -> Result<Command> {
    let is_root = process::read(Command::new("id").arg("-u"))?.trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args((!is_root).then_some("env")).args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    Ok(command)
}
