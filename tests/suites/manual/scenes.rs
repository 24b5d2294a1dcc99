//! What each page takes for granted, and what its commands must achieve.

use std::path::PathBuf;

use anyhow::Result;
use scorep_tests::manual::Page;
use xtask::{bindings, checkout, cuda, python};

type Variables = Vec<(&'static str, PathBuf)>;

/// Every scene starts in a copy of `files/`. `$TESTS` is the checkout's `tests`.
#[derive(Clone, Copy)]
pub struct Scene {
    /// Installs the outside tools, and gives the variables that name them.
    pub tools: fn() -> Result<Variables>,
    /// Shell commands before the page's first block, and after its last.
    pub before: &'static str,
    pub after: &'static str,
    /// Text that the blocks or `after` must print.
    pub prints: &'static [&'static str],
    /// Parts of the only warnings that they may give.
    pub warnings: &'static [&'static str],
}

const EMPTY: Scene =
    Scene { tools: || Ok(Vec::new()), before: "", after: "", prints: &[], warnings: &[] };

const SERIAL: &str = "scorep gcc app.c -o app";
const MPI: &str = "scorep mpicc app.c -o app";
const PROFILED: &str = "scorep gcc app.c -o app; ./app";
const TRACED: &str = "scorep mpicc app.c -o app; SCOREP_ENABLE_TRACING=yes mpirun -n 2 ./app";
/// `after` is a copy, so that no noise can trip `--fail-above`.
const SEVERAL_RUNS: &str = "scorep gcc -fopenmp app.c -o app
    for n in 1 2 4; do OMP_NUM_THREADS=$n SCOREP_EXPERIMENT_DIRECTORY=run-$n ./app; done
    for name in before after old new; do cp -r run-2 $name; done
    SCOREP_ENABLE_TRACING=yes SCOREP_EXPERIMENT_DIRECTORY=results ./app";
const WITH_NVCC: &str = "PATH=$TOOLKIT/bin:$PATH; cp app.cu solver.cu";
const NO_GPU: &[&str] = &["no GPU activity was recorded", "Support for offline compilation"];
const REPORT: &str = "scorep-report --flat";

pub fn of(page: &Page) -> Scene {
    let scene = |before, after, prints| Scene { before, after, prints, ..EMPTY };
    let with_cuda = |scene| Scene { tools: toolkit, warnings: NO_GPU, ..scene };
    match page.path.file_stem().and_then(|name| name.to_str()).unwrap_or_default() {
        "README" => scene("", "test -s report.html", &["2 ranks", "solve"]),
        "tutorial" => scene("mkdir tests; cp -r \"$TESTS\"/examples tests", "ls", &["cloud.html"]),
        "install" => scene(
            "prefix=$(scorep-config --prefix)",
            "command -v scorep; ls ~/.local/share/man/man1",
            &["only-scorep/scorep", "scorep-report.1"],
        ),
        "build-systems" => scene(
            "export PKG_CONFIG_PATH=$(scorep-config --prefix)/lib/pkgconfig",
            "for program in build/app launched/app packaged/app ./a.out; do
                 $program; scorep-report --flat | grep solve
             done; ls ~/bin",
            &["2 ranks", "scorep-icx"],
        ),
        "driver" => with_cuda(scene(WITH_NVCC, "./app; scorep-report --flat", &["prepare()"])),
        "cuda" => with_cuda(scene(WITH_NVCC, "", &["prepare()"])),
        "nvtx" => with_cuda(scene(
            "PATH=$TOOLKIT/bin:$PATH; CUDA_HOME=$TOOLKIT/targets/x86_64-linux; cp range.cpp app.cpp",
            "./app; scorep-report --flat; ./a.out; scorep-report --flat",
            &["launching", "on the host"],
        )),
        "python" => Scene {
            tools: python_binding,
            ..scene(
                "PATH=${PYTHON%/*}:$PATH; cp \"$TESTS\"/suites/bindings/python/ranks.py script.py",
                REPORT,
                &["__main__:is_prime", "MPI_Allreduce"],
            )
        },
        "julia" => Scene {
            tools: || Ok(vec![("JULIA", bindings::julia()?)]),
            ..scene(
                r#"julia=$TESTS/suites/bindings/julia
                mkdir bin; ln -s "$JULIA"/bin/julia bin; PATH=$PWD/bin:$PATH
                cp "$julia"/binding.jl .; cp "$julia"/ranks.jl script.jl
                mkdir packages; cp binding.jl packages/ScoreP.jl
                export JULIA_LOAD_PATH=$PWD/packages: MPI_LIBRARY=libmpi.so.40"#,
                REPORT,
                &["one sum", "MPI_Allreduce"],
            )
        },
        "rust" => Scene {
            tools: || Ok(vec![("SCOREP_SOURCE", checkout::root().into())]),
            ..scene(
                "export CARGO_NET_OFFLINE=true CARGO_TARGET_DIR=target
                 cargo init --quiet --name app --vcs none",
                "",
                &["solve"],
            )
        },
        "kokkos" => scene(
            "cp kokkos.cpp app.cpp; export CPATH=/usr/include/trilinos LIBRARY_PATH=$PWD
             ln -s $(gcc -print-file-name=libtrilinos_kokkoscore.so) libkokkoscore.so",
            REPORT,
            &["fill"],
        ),
        "openacc" => scene("", "test -f $ACC_PROFLIB; scorep-report --flat", &["acc_compute"]),
        "threads" => scene("", REPORT, &["pthread_join"]),
        "memory" => scene("", "", &[" MEMORY "]),
        "io" => scene("", "", &[" IO "]),
        "user-api" => scene("", REPORT, &["sweep"]),
        "counters" => Scene {
            warnings: &["is not recorded"],
            ..scene(
                SERIAL,
                "for run in scorep-*; do cube_info -l $run; done",
                &["page_faults", "ru_maxrss"],
            )
        },
        "sampling" => Scene {
            // Without a counter of cycles, a clock stands in.
            warnings: &["perf_cycles", "perf_event_open"],
            ..scene("gcc -g app.c -o app; touch -d yesterday app", REPORT, &["MPI_Allreduce"])
        },
        "crashes" => scene("ulimit -c 0; scorep gcc -DCRASH app.c -o app", "", &[]),
        "filters" => {
            Scene { warnings: &["matched"], ..scene(PROFILED, "ls scorep-*", &["scorep.filter"]) }
        }
        "settings" => scene(
            "scorep mpicc app.c -o app; cp my.filter solver.filter",
            "ls run-1",
            &["scorep.filter"],
        ),
        "query-tools" => scene("", "mpirun -n 2 ./app; scorep-report", &["2 ranks", "solve"]),
        "scorep-run" => scene("", "", &["MPI_Allreduce"]),
        "scorep-score" => scene(PROFILED, "ls", &["FLT", "initial_scorep.filter"]),
        "scalasca" => {
            scene("mpicc app.c -o plain", "ls scorep_*", &["scorep.score", "scorep_plain_4"])
        }
        "trace" => scene(MPI, "", &["MPI_COLLECTIVE_END"]),
        "scout" => scene(MPI, "ls scorep-*", &["scout.cubex", "trace.stat"]),
        "otf-profiler" => scene(TRACED, "cat result.json", &["TotalCalls"]),
        "cube-commands" => scene(
            "scorep mpicc app.c -o app; mpirun -n 2 ./app; cp -r scorep-* before; cp -r before after",
            "ls",
            &["solve", "summary.cubex", "diff.cubex"],
        ),
        "report" => scene(
            "scorep mpicc app.c -o app
             SCOREP_ENABLE_TRACING=yes SCOREP_EXPERIMENT_DIRECTORY=results mpirun -n 2 ./app",
            "",
            &["(profile and trace)", "(profile)", "(trace)", "Call tree"],
        ),
        "compare" => scene(SEVERAL_RUNS, "", &["Strong scaling"]),
        "report-page" => {
            scene(SEVERAL_RUNS, "ls", &["report.html", "step.html", "diff.html", "scaling.html"])
        }
        "exports" => {
            scene(SEVERAL_RUNS, "cat app.folded; ls", &["main;solve", "app.pftrace", "app.csv"])
        }
        _ => EMPTY,
    }
}

fn toolkit() -> Result<Variables> {
    Ok(vec![("TOOLKIT", cuda::toolkit()?)])
}

fn python_binding() -> Result<Variables> {
    let packages = bindings::python_packages(scorep_tests::installation())?;
    Ok(vec![("PYTHON", python::interpreter()?), ("PYTHONPATH", packages)])
}
