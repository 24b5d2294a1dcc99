"""The command sequences that CSCS runs on its machines, and the patterns that it looks for."""

# ReFrame has no type annotations.
# mypy: allow-subclassing-any, allow-untyped-decorators
# ReFrame copies the lists and dictionaries of a class for each test.
# ruff: noqa: RUF012

import json
import re
from pathlib import Path
from typing import Any

import reframe as rfm
from reframe.core.builtins import parameter, run_before, sanity_function
from reframe.core.exceptions import SanityError

RANKS = 2
CALL_TREE = "cube_calltree -m time -p -t 1"
COMMANDS = (
    "scorep scalasca cube_calltree cube_remap2 cube_dump otf-profiler otf-profiler-mpi"
)
SAMPLING = {
    "SCOREP_ENABLE_UNWINDING": "true",
    "SCOREP_SAMPLING_EVENTS": "perf_cycles@5000000",
    "SCOREP_TOTAL_MEMORY": "1G",
}
TRACING = {"SCOREP_ENABLE_PROFILING": "false", "SCOREP_ENABLE_TRACING": "true"}
COUNTERS = {
    "SCOREP_METRIC_PAPI": "PAPI_TOT_INS,PAPI_TOT_CYC",
    "SCOREP_METRIC_RUSAGE": "ru_maxrss",
}
SCAN_IS_COMPLETE = r"^S=C=A=N: \S+ complete\."


def require(condition: bool, message: object) -> None:
    if not condition:
        raise SanityError(str(message))


class SiteCheck(rfm.RegressionTest):
    """Builds and runs the program. A subclass says how, and what must then be found."""

    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    build_system: Any = "SingleSource"
    sourcepath = "sqpatch.cpp"
    executable = "./sqpatch.exe"
    num_tasks = RANKS
    time_limit = "4m"
    prerun_cmds = [
        "scorep --version > version.rpt",
        "scalasca -V >> version.rpt",
        f"which {COMMANDS} > which.rpt",
        "scorep-info config-summary > info.rpt",
    ]
    compiler = "scorep --mpp=mpi --nocompiler mpicxx"
    flags = ""
    scan = ""

    @run_before("compile")
    def choose_compiler(self) -> None:
        self.build_system.cxx = self.compiler
        self.build_system.cxxflags = ["-g", "-O2", self.flags]

    @run_before("run")
    def choose_launcher(self) -> None:
        self.env_vars["OMP_NUM_THREADS"] = "2"
        if self.scan:
            self.job.launcher.modifier = self.scan

    def read(self, name: object) -> str:
        (path,) = Path(self.stagedir).glob(str(name))
        return path.read_text()

    def found(self, pattern: str, name: object, group: int = 0) -> list[str]:
        text = self.read(name)
        matches = [it[group] for it in re.finditer(pattern, text, re.MULTILINE)]
        require(bool(matches), f"no {pattern} in {name}:\n{text[:4000]}")
        return matches

    def positive(self, pattern: str, name: object, group: int = 1) -> None:
        """Reads no further than it must: some patterns later match across lines."""
        values = self.found(pattern, name, group)
        is_found = any(float(it.replace(",", "")) > 0 for it in values)
        require(is_found, f"{pattern} gives only {values}")

    def counted(self, pattern: str, name: str, count: int) -> None:
        matches = self.found(pattern, name)
        require(len(matches) == count, f"{pattern} gives {matches}")

    def check_sampled_score(self, name: str, types: str) -> None:
        self.found("Estimated aggregate size of event trace", name)
        self.positive(r"^\s+ALL\s+.* (\d+\.\d+)\s+100.0", name)
        for it in types.split():
            self.found(
                rf"^\s+{it}(\s+\S+){{4}}\s+(\d+\D\d+)\s+\d+(\D\d+)?\s+{it}", name
            )
        self.positive(r"^\s{9}(USR|COM).*\s+(\S+)\s+\S+\s+(_\w+)", name, 2)
        self.positive(r"^\n\s{9}\S+\s+(\S+).*( \S+)\n", name)

    def check_call_tree(self, name: str) -> None:
        self.positive(r"^\d+.\d+\s+\((\d+.\d+).*momentumAndEnergyIAD", name)

    def check_ranks(self) -> None:
        self.counted(r"^PROGRAM_BEGIN\s+", "otf2.rpt", RANKS)
        self.counted(r"^PROGRAM_END\s+", "otf2.rpt", RANKS)

    def check_results(self) -> None:
        raise NotImplementedError

    @sanity_function
    def check(self) -> bool:
        self.found(r"^Total: 225$", self.stdout)
        self.found(r"^Score-P\s(\d.\d)", "version.rpt")
        self.found(r"^2\.5$", "version.rpt")
        self.counted(r"^/.+", "which.rpt", len(COMMANDS.split()))
        self.counted(r"^\s+PAPI support:\s+yes", "info.rpt", 1)
        self.counted(r"^\s+metric perf support:\s+yes", "info.rpt", 1)
        self.counted(r"^\s+Unwinding support:\s+\w+", "info.rpt", 1)
        self.counted(r"^\s+CUDA support:\s+\w+", "info.rpt", 1)
        self.check_results()
        return True


@rfm.simple_test
class Profile(SiteCheck):
    flags = "-fopenmp"
    env_vars = {**SAMPLING, "SCOREP_PROFILING_MAX_CALLPATH_DEPTH": "10"}
    postrun_cmds = [
        "scorep-score -r scorep-*/profile.cubex > score.rpt",
        f"{CALL_TREE} scorep-*/profile.cubex &> exclusive.rpt",
        f"{CALL_TREE} -i scorep-*/profile.cubex &> inclusive.rpt",
    ]

    def check_results(self) -> None:
        self.check_sampled_score("score.rpt", "MPI USR COM OMP")
        self.check_call_tree("exclusive.rpt")
        self.check_call_tree("inclusive.rpt")


@rfm.simple_test
class Trace(SiteCheck):
    papi = parameter(["real", "stand_in"])
    flags = "-fopenmp"
    env_vars = {**SAMPLING, **TRACING, **COUNTERS}
    postrun_cmds = ["otf2-print scorep-*/traces.otf2 > otf2.rpt"]

    @run_before("run")
    def choose_papi(self) -> None:
        if self.papi == "stand_in":
            self.prerun_cmds = [
                *self.prerun_cmds,
                "gcc -shared -fPIC papi.c -o libpapi.so",
            ]
            self.env_vars["SCOREP_PAPI_LIBRARY"] = "./libpapi.so"

    def check_results(self) -> None:
        self.check_ranks()
        is_refused = "'PAPI_TOT_INS' is not recorded" in self.read(self.stderr)
        self.skip_if(self.papi == "real" and is_refused, "no hardware counters")
        for pattern in [
            r'^METRIC\s+0\s+.*ru_maxrss" <2>; UINT64; (\d+)\)',
            r'^METRIC\s+0\s+.*Values: \("PAPI_TOT_INS" <0>; UINT64;\s+(\d+)\)',
        ]:
            self.positive(pattern, "otf2.rpt")
        cycles = r'^METRIC\s+0\s+.*Values:.*\("PAPI_TOT_CYC" <1>; UINT64;\s+(\d+)\)'
        require("0" not in self.found(cycles, "otf2.rpt", 1), "a divisor is 0")


@rfm.simple_test
class ScanProfile(SiteCheck):
    scan = "scalasca -analyze -s"
    executable_opts = ["-n 100", "-s 4", "2>&1"]
    env_vars = SAMPLING
    postrun_cmds = [
        "scalasca -examine -s scorep_*_sum &> square.rpt",
        f"{CALL_TREE} -i scorep_*_sum/summary.cubex &> inclusive.rpt",
    ]

    def check_results(self) -> None:
        self.found(SCAN_IS_COMPLETE, self.stdout)
        self.check_sampled_score("scorep_*_sum/scorep.score", "MPI USR COM")
        self.check_call_tree("inclusive.rpt")


@rfm.simple_test
class ScanTrace(SiteCheck):
    scan = "scalasca -analyze -t"
    env_vars = {**SAMPLING, **TRACING, **COUNTERS}
    postrun_cmds = ["otf2-print scorep_*_trace/traces.otf2 > otf2.rpt"]

    def check_results(self) -> None:
        self.found(SCAN_IS_COMPLETE, self.stderr)
        self.check_ranks()
        for name in ["latesender", "latesender_wo", "latereceiver", "nxn_completion"]:
            self.positive(
                rf"^mpi_{name}\s+(\d+)\s", f"scorep_sqpatch_{RANKS}_trace/trace.stat"
            )


@rfm.simple_test
class ScanHybrid(SiteCheck):
    compiler = "scalasca -instrument mpicxx"
    flags = "-fopenmp"
    scan = "scan -t"
    postrun_cmds = [
        "square -s scorep_*_trace/profile.cubex",
        f"{CALL_TREE} scorep_*_trace/summary.cubex &> summary.rpt",
        "square -s scorep_*_trace",
        "cube_remap2 -d -o remapped scorep_*_trace/scout.cubex",
        f"{CALL_TREE} remapped.cubex &> remapped.rpt",
        "cube_dump -m mpi_latesender -t aggr -s csv2 scorep_*_trace/trace.cubex > dump.rpt",
    ]

    def check_results(self) -> None:
        experiment = f"scorep_sqpatch_{RANKS}x2_trace"
        self.found(SCAN_IS_COMPLETE, self.stderr)
        for name in ["ibarrier_wait", "lock_contention_critical"]:
            self.positive(
                rf"^omp_{name}\s+(\S+\s+){{5}}(\S+)", f"{experiment}/trace.stat", 2
            )
        for it in ["MPI", "OMP"]:
            self.positive(
                rf"^\s+{it}.* (\S+)\s+\S+\s+{it}", f"{experiment}/scorep.score"
            )
        self.check_call_tree("summary.rpt")
        self.check_call_tree("remapped.rpt")
        self.positive(r"^\d+,\s*(\S+)$", "dump.rpt")


@rfm.simple_test
class OtfProfiler(SiteCheck):
    compiler = "SCOREP_WRAPPER_INSTRUMENTER_FLAGS='--mpp=mpi --openacc' scorep-mpicxx"
    flags = "-fopenacc -foffload=disable"
    env_vars = {
        **TRACING,
        "SCOREP_OPENACC_ENABLE": "yes",
        "SCOREP_METRIC_RUSAGE": "ru_maxrss",
    }
    postrun_cmds = [
        f"mpirun -n {RANKS} otf-profiler-mpi -i scorep-*/traces.otf2 --json"
    ]

    def check_results(self) -> None:
        result = json.loads(self.read("result.json"))
        for paradigm in ["COMPILER", "MPI", "OpenACC"]:
            figures = result["Functions"][paradigm]
            require(figures["Count"] > 0 and figures["Time"] > 0, result)
        require(result["Messages"]["MPI"] == {"Bytes": 120, "Count": 30}, result)
        require(
            result["CollectiveOperations"]["MPI"] == {"Bytes": 80, "Count": 20}, result
        )
        require(result["HardwareCounters"][0] == "ru_maxrss", result)
        require(result["HardwareCounters"][1] > 0, result)
        require(
            result["SerialRegionTime"] > 0 and result["ParallelRegionTime"] > 0, result
        )
