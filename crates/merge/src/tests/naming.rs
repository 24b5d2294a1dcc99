//! Names and lines from real binaries.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use cubex::Profile;
use scorep_model::{Binary, CodeAddress, Name, Paradigm, Place, Region, Role};
use scorep_symbols::BinaryFile;
use tempfile::TempDir;

use super::job::merge;
use super::parts::{function, matrix, part, path_names};
use crate::{open_profile, resolve, write_late_part, write_parts};

const FILES: [(&str, &str); 3] = [
    ("shared.h", "\n\n\nstatic void shared(void) {}\n"),
    ("a.c", "#include \"shared.h\"\nstatic void own(void) {}\nvoid a(void) { own(); shared(); }\n"),
    ("b.c", "#include \"shared.h\"\nstatic void own(void) {}\nvoid b(void) { own(); shared(); }\n"),
];

struct Library {
    path: PathBuf,
    file: BinaryFile,
}

/// One library from `a.c` and one from `b.c`.
fn libraries() -> (TempDir, [Library; 2]) {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        fs::write(directory.path().join(name), text).unwrap();
    }
    let libraries = ["a.c", "b.c"].map(|source| {
        let path = directory.path().join(source).with_extension("so");
        let mut compiler = Command::new("cc");
        compiler.args(["-g", "-shared", "-fPIC", "-Wl,--build-id", source, "-o"]).arg(&path);
        assert!(compiler.current_dir(directory.path()).status().unwrap().success());
        Library { file: BinaryFile::open(&path).unwrap(), path }
    });
    (directory, libraries)
}

impl Library {
    fn address(&self, symbol: &str) -> CodeAddress {
        let is_it = |&at: &u64| self.file.function_at(at).is_some_and(|it| it.name == symbol);
        let binary =
            Binary { path: self.path.clone().into(), build_id: self.file.build_id().into() };
        CodeAddress { binary: Arc::new(binary), offset: (0..1 << 20).find(is_it).unwrap() }
    }

    fn function(&self, symbol: &str) -> Region {
        Region { place: Place::Function(self.address(symbol)), ..function(symbol, "") }
    }

    fn parallel_region_in(&self, symbol: &str) -> Region {
        Region {
            name: Name::Construct("!$omp parallel".into()),
            place: Place::Instruction(self.address(symbol)),
            paradigm: Paradigm::OpenMp,
            role: Role::Parallel,
        }
    }
}

fn describe(profile: &Profile) -> Vec<String> {
    let describe = |region: &cubex::Region| {
        let file = region.file.rsplit('/').next().unwrap();
        format!("{} [{file}:{}]", region.name, region.first_line.unwrap_or(0))
    };
    profile.definitions().regions[1..].iter().map(describe).collect()
}

#[test]
fn one_function_in_two_libraries_is_one_region_and_namesakes_are_two() {
    let (_directory, [a, b]) = libraries();
    let first = [a.function("shared"), b.function("shared"), a.function("own")];
    let second = [b.function("own"), b.function("shared"), b.parallel_region_in("b")];
    let (profile, _) = merge(&[part(Some(0), &first), part(Some(1), &second)]);
    assert_eq!(
        describe(&profile),
        ["shared [shared.h:4]", "own [a.c:2]", "own [b.c:2]", "!$omp parallel @b.c:3 [b.c:3]"]
    );
    assert_eq!(matrix(&profile, "visits")[1..4], [[2.0, 1.0], [1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn a_binary_that_is_gone_or_rebuilt_costs_only_the_lines() {
    let (_directory, [a, b]) = libraries();
    let regions = [a.function("a"), b.function("b"), a.parallel_region_in("a")];
    let construct = format!("!$omp parallel @{:#x} [OMP:0]", a.address("a").offset);
    fs::rename(&b.path, &a.path).unwrap();
    let (profile, _) = merge(&[part(None, &regions)]);
    assert_eq!(describe(&profile), ["a [:0]", "b [:0]", &construct]);
}

#[test]
fn a_region_resolved_early_merges_with_one_named_at_the_end() {
    let (_directory, [a, _]) = libraries();
    let unnamed = [a.function("a"), a.parallel_region_in("a")];
    let early = unnamed.clone().map(|region| resolve(&region, &a.file));
    assert!(early.iter().all(|region| matches!(region.place, Place::Source(_))));
    let (profile, _) = merge(&[part(Some(0), &early), part(Some(1), &unnamed)]);
    assert_eq!(describe(&profile), ["a [a.c:3]", "!$omp parallel @a.c:3 [a.c:3]"]);
}

#[test]
fn a_late_part_outlives_its_binaries() {
    let (directory, [a, _]) = libraries();
    let path = directory.path().join("profile.cubex");
    let part = part(Some(0), &[a.function("a")]);
    write_parts(&std::slice::from_ref(&part), &path).unwrap();
    write_late_part(&path, &part).unwrap();
    fs::remove_file(&a.path).unwrap();
    let profile = open_profile(&path).unwrap().profile;
    assert_eq!(path_names(profile.definitions()), ["app", "app/a"]);
    assert_eq!(matrix(&profile, "visits")[1], [2.0]);
}
