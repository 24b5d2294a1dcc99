//! Gets a few lines of assembly code into an object without touching its source.

use std::ffi::OsString;
use std::path::Path;

use crate::arguments::{Arguments, Stage};
use crate::compiler::{Compiler, Family};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Carrier {
    /// A second input of the assembler. It serves Fortran too, and leaves GCC's precompiled
    /// headers usable, which no declaration may precede.
    Assembly,
    /// A forced include, for Clang's built-in assembler.
    Header,
}

impl Carrier {
    /// The way that works for a command that leaves objects behind, if there is one.
    pub fn choose(compiler: &Compiler, arguments: &Arguments) -> Option<Self> {
        if arguments.stage != Stage::Compile || arguments.has_header {
            return None;
        }
        match compiler.family {
            // An assembler that has an input file ignores its pipe. With link-time optimisation,
            // GCC warns unless all objects have the same assembler flags.
            Family::Gcc if compiler.pipes || arguments.pipes || arguments.lto => None,
            Family::Gcc => Some(Self::Assembly),
            // A C++ module's first line must be its own.
            // nvcc would show the header to its compiler for the device as well.
            Family::Clang if !arguments.modules && compiler.nvcc_toolkit.is_none() => {
                Some(Self::Header)
            }
            _ => None,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Assembly => "s",
            Self::Header => "h",
        }
    }

    pub fn flags(self, file: &Path) -> Vec<OsString> {
        let flags: &[&str] = match self {
            Self::Assembly => &["-Xassembler"],
            // A bare `-include` draws a warning if the input is already preprocessed.
            Self::Header => &["-Xclang", "-include", "-Xclang"],
        };
        flags.iter().map(OsString::from).chain([file.into()]).collect()
    }

    /// The flags that make a link without `scorep` fail with the remedy as the missing symbol.
    pub fn link_check(self, prefix: &Path) -> Vec<OsString> {
        self.flags(&prefix.join("share/scorep/link-check").with_extension(self.extension()))
    }
}
