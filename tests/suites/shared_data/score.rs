//! `scorep-score` on Score-P's profiles, against what Score-P's own prints for them.

use std::fs;
use std::path::Path;

use regex::Regex;
use xtask::process;

fn score(data: &Path, sample: &str, flags: &[&str]) -> String {
    let mut command = scorep_tests::command("scorep-score");
    command.current_dir(data.join("reference/tool-output")).args(flags);
    process::read(command.arg(data.join(format!("samples/cubex/{sample}.cubex")))).unwrap()
}

/// Column widths differ between releases, and rows of equal size come in any order.
fn blocks(output: &str) -> Vec<Vec<Vec<&str>>> {
    fn rows(block: &str) -> Vec<Vec<&str>> {
        let mut rows: Vec<Vec<_>> =
            block.lines().map(|it| it.split_whitespace().collect()).collect();
        let size = |row: &[&str]| row.iter().find_map(|it| it.replace(',', "").parse::<u64>().ok());
        rows.chunk_by_mut(|a, b| size(a) == size(b)).for_each(<[_]>::sort);
        rows
    }
    output.trim().split("\n\n").map(rows).collect()
}

#[test]
fn values_are_those_of_the_reference() {
    let Some(data) = scorep_tests::shared_data("") else { return };
    for (sample, flags, ending) in [
        ("serial-8.4", &["-r"][..], "score"),
        ("mpi-sampling-7.1", &["-r"], "score"),
        ("mpi-big-endian-1.4", &["-r"], "score"),
        ("mpi-big-endian-1.4", &["-r", "-f", "mpi-big-endian-1.4.filt"], "score-f"),
    ] {
        let reference = data.join(format!("reference/tool-output/{sample}.{ending}.txt"));
        let expected = fs::read_to_string(reference).unwrap();
        assert_eq!(blocks(&score(&data, sample, flags)), blocks(&expected), "{sample}");
    }
}

#[test]
fn the_patterns_of_site_checks_match() {
    let Some(data) = scorep_tests::shared_data("") else { return };
    let (sampled, hybrid) = ("mpi-sampling-7.1", "hybrid-9.4-bad-tar-checksum");
    let share = |name| format!(r"^\s+{name}(\s+\S+){{4}}\s+(\d+\D\d+)\s+\d+(\D\d+)?\s+{name}");
    for (sample, flags, pattern, group, expected) in [
        (sampled, "-r", "Estimated aggregate size of event (trace)", 1, "trace"),
        (sampled, "-r", r"^\s+ALL\s+.* (\d+\.\d+)\s+100.0", 1, "20.22"),
        (sampled, "-r", &share("MPI"), 2, "92.6"),
        (sampled, "-r", &share("COM"), 2, "7.3"),
        (sampled, "-r", &share("USR"), 2, "0.0"),
        (sampled, "-r", r"^\n\s{9}\S+\s+(\S+).*( \S+)\n", 2, " MPI_Bcast"),
        ("cuda-8.0dev", "-rm", r"^\s{9}(USR|COM).*\s+(\S+)\s+\S+\s+(_\w+)", 1, "USR"),
        (hybrid, "-r", r"^\s+MPI.* (\S+)\s+\S+\s+MPI", 1, "0.2"),
        (hybrid, "-r", r"^\s+OMP.* (\S+)\s+\S+\s+OMP", 1, "92.4"),
    ] {
        let output = score(&data, sample, &[flags]);
        let found = Regex::new(&format!("(?m){pattern}")).unwrap().captures(&output);
        assert_eq!(found.as_ref().map(|it| &it[group]), Some(expected), "{pattern}\n{output}");
    }
}

#[test]
fn old_large_and_remapped_profiles_are_scored() {
    let Some(data) = scorep_tests::shared_data("") else { return };
    for (sample, row) in [
        ("serial-compressed-1.3", "ALL 120 5 0.00 100.0 9.05 ALL"),
        ("mpi-papi-7.0", "ALL 47,148,138,987 109,778,273,461 153121.61 100.0 1.39 ALL"),
        ("scalasca-summary", "ALL 50,851,008 130,325,541 30807.79 100.0 236.39 ALL"),
    ] {
        let output = score(&data, sample, &[]);
        assert!(blocks(&output)[1].iter().any(|it| it.join(" ") == row), "{output}");
    }
}
