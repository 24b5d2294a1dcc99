//! The families of compilers. Their probes are in `probes::METHODS`, and their OpenMP flags in
//! `arguments::table`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Family {
    Gcc,
    /// Also the C and C++ compilers that Intel, Cray and AMD build on it.
    Clang,
    Flang,
    /// `icc`, `icpc`, `ifort` and `ifx`.
    Intel,
    Nvhpc,
    CrayFortran,
    Other,
}

struct Row {
    family: Family,
    /// One of these is in what the compiler says about itself.
    banners: &'static [&'static str],
    /// Asks for line tables and leaves the generated code as it is, which `-g` may not.
    line_tables: &'static [&'static str],
}

/// The first match counts: flang hands C sources to Clang, and others quote GCC's version.
#[rustfmt::skip]
const FAMILIES: &[Row] = &[
    // Its line tables alone lack the names of routines, and its `-g` changes no code.
    Row { family: Family::Flang, banners: &["flang version ", "flang-new version "], line_tables: &["-g"] },
    Row { family: Family::Clang, banners: &["clang version ", "\"-cc1\""], line_tables: &["-gline-tables-only"] },
    Row { family: Family::Intel, banners: &["(ICC)", "(IFORT)", "(IFX)"], line_tables: &[] },
    Row { family: Family::Nvhpc, banners: &["NVIDIA Compilers and Tools", "PGI Compilers and Tools"], line_tables: &["-gopt"] },
    Row { family: Family::CrayFortran, banners: &["Cray Fortran"], line_tables: &[] },
    Row { family: Family::Gcc, banners: &["\ngcc version "], line_tables: &["-g1"] },
];

impl Family {
    pub fn named_in(report: &str) -> Option<Self> {
        let is_named = |row: &&Row| row.banners.iter().any(|banner| report.contains(banner));
        FAMILIES.iter().find(is_named).map(|row| row.family)
    }

    pub fn line_table_flags(self) -> &'static [&'static str] {
        FAMILIES.iter().find(|row| row.family == self).map_or(&[], |row| row.line_tables)
    }
}
