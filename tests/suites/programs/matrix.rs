//! Expands a test program over its cases, compilers, MPIs, optimisation levels and probes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::directives::{self, Case};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

impl Language {
    pub fn of(source: &Path) -> Result<Self> {
        Ok(match source.extension().and_then(|extension| extension.to_str()) {
            Some("c") => Self::C,
            Some("cpp") => Self::Cxx,
            Some("f" | "F" | "f90" | "F90") => Self::Fortran,
            _ => bail!("'{}' is in no known language", source.display()),
        })
    }
}

/// A family of compilers.
pub struct Family {
    pub name: &'static str,
    /// In the order of [`Language`].
    pub compilers: [&'static str; 3],
    pub flags: &'static [&'static str],
    pub is_emulated: bool,
}

const FAMILIES: &[Family] = &[
    Family { name: "gcc", compilers: ["gcc", "g++", "gfortran"], flags: &[], is_emulated: false },
    Family {
        name: "clang",
        compilers: ["clang", "clang++", "gfortran"],
        flags: &[],
        is_emulated: false,
    },
];

pub struct Mpi {
    /// Also the suffix of its commands on Debian.
    pub name: &'static str,
    /// The variables that choose the compiler behind a wrapper, in the order of [`Language`].
    pub compiler_variables: [&'static str; 3],
}

const MPIS: &[Mpi] = &[
    Mpi { name: "openmpi", compiler_variables: ["OMPI_CC", "OMPI_CXX", "OMPI_FC"] },
    Mpi { name: "mpich", compiler_variables: ["MPICH_CC", "MPICH_CXX", "MPICH_FC"] },
];

pub struct Test {
    pub name: String,
    pub source: PathBuf,
    pub case: Case,
    pub family: &'static Family,
    pub mpi: Option<&'static Mpi>,
    /// Such as `O2`.
    pub level: String,
    pub portable: bool,
}

impl Test {
    pub fn named(self) -> Self {
        Self { name: name(&self), ..self }
    }

    /// The name of the executable, and so of the call tree's root.
    pub fn program(&self) -> String {
        self.source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A file that a directive names.
    pub fn beside_source(&self, relative: &str) -> PathBuf {
        self.source.with_file_name(relative)
    }
}

pub fn expand(source: &Path) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for case in directives::parse(&fs::read_to_string(source)?)? {
        ensure!(!case.trees.is_empty() || !case.totals.is_empty(), "no tree and no total expected");
        for (family, mpi) in toolchains(&case, Language::of(source)?)? {
            for level in or_default(&case.levels, &["O2"]) {
                for probes in or_default(&case.probes, &["fast"]) {
                    ensure!(matches!(probes, "fast" | "portable"), "unknown probes '{probes}'");
                    let test = Test {
                        name: String::new(),
                        source: source.to_owned(),
                        case: case.clone(),
                        family,
                        mpi,
                        level: level.to_owned(),
                        portable: probes == "portable",
                    };
                    tests.push(test.named());
                }
            }
        }
    }
    Ok(tests)
}

fn toolchains(
    case: &Case,
    language: Language,
) -> Result<Vec<(&'static Family, Option<&'static Mpi>)>> {
    let gcc_is_enough = language == Language::Fortran || !case.mpis.is_empty();
    let default: &[&str] = if gcc_is_enough { &["gcc"] } else { &["gcc", "clang"] };
    let mut toolchains = Vec::new();
    for name in or_default(&case.compilers, default) {
        let family = FAMILIES.iter().find(|family| family.name == name);
        let family = family.with_context(|| format!("unknown compilers '{name}'"))?;
        if case.mpis.is_empty() {
            toolchains.push((family, None));
        }
        for name in &case.mpis {
            let mpi = MPIS.iter().find(|mpi| mpi.name == name);
            toolchains.push((family, Some(mpi.with_context(|| format!("unknown MPI '{name}'"))?)));
        }
    }
    Ok(toolchains)
}

fn or_default<'a>(given: &'a [String], default: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() { default.to_vec() } else { given.iter().map(String::as_str).collect() }
}

/// Such as `control/longjmp.c::clang-O2-portable`.
fn name(test: &Test) -> String {
    let mut path = test.source.iter().rev().map(|part| part.to_string_lossy());
    let (file, topic) = (path.next().unwrap_or_default(), path.next().unwrap_or_default());
    let variant = [
        test.case.name.as_deref(),
        test.mpi.map(|mpi| mpi.name),
        Some(test.family.name),
        Some(&test.level),
        test.portable.then_some("portable"),
    ];
    format!("{topic}/{file}::{}", variant.into_iter().flatten().collect::<Vec<_>>().join("-"))
}
