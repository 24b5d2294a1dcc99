//! Every flag of `scorep-config` that is not one of `scorep`.

use Question::{CompileFlags, Compiler, Constant, Libraries};

use crate::host::Language::{self, C, Cxx, Fortran};

#[derive(Clone, Copy)]
pub(super) enum Question {
    Help,
    CompileFlags(Language),
    PreprocessorFlags,
    LinkerFlags,
    Libraries {
        events: bool,
        management: bool,
    },
    PreloadLibraries,
    Constructor,
    Compiler(Language),
    MpiCompiler(Language),
    Prefix,
    RemapSpecification,
    Version,
    Revision,
    LibraryWrapping,
    Constant(&'static str),
    /// Score-P prints the name of a file that we have no use for. This says why.
    NoSuchFile(&'static str),
}

/// Score-P's users compile this and link it in. ISO C forbids an empty file.
const ADAPTER_INIT: &str = "/* The libraries that are linked choose the adapters, so none is listed here. */\n\
                            typedef int scorep_adapters_need_no_list;\n";

/// Spellings, separated by `, `; the question; and the help, which old and vain ones lack.
#[rustfmt::skip]
pub(super) const QUESTIONS: &[(&str, Question, &str)] = &[
    ("--cflags", CompileFlags(C), "flags that instrument C"),
    ("--cxxflags", CompileFlags(Cxx), "flags that instrument C++"),
    ("--fflags", CompileFlags(Fortran), "flags that instrument Fortran"),
    ("--cppflags, --inc", Question::PreprocessorFlags, "include directories and macros"),
    ("--cppflags=c, --cppflags=c++, --cppflags=fortran", Question::PreprocessorFlags, ""),
    ("--ldflags", Question::LinkerFlags, "linker flags"),
    ("--libs", Libraries { events: true, management: true }, "all libraries; put them before those of MPI and OpenMP"),
    ("--event-libs", Libraries { events: true, management: false }, "of those, the start-up code and the adapters"),
    ("--mgmt-libs", Libraries { events: false, management: true }, "of those, the runtime"),
    ("--preload-libs", Question::PreloadLibraries, "the libraries as a value for LD_PRELOAD"),
    ("--adapter-init", Constant(ADAPTER_INIT), "a C file without code, for Score-P's recipes"),
    ("--constructor", Question::Constructor, "the start-up object, which --libs already has"),
    ("--cc", Compiler(C), "the compiler that --cflags is for"),
    ("--cxx", Compiler(Cxx), "the compiler that --cxxflags is for"),
    ("--fc", Compiler(Fortran), "the compiler that --fflags is for"),
    ("--mpicc", Question::MpiCompiler(C), "$MPICC, or mpicc"),
    ("--mpicxx", Question::MpiCompiler(Cxx), "$MPICXX, or mpicxx"),
    ("--mpifc", Question::MpiCompiler(Fortran), "$MPIFC, or mpif90"),
    ("--prefix", Question::Prefix, "the directory that holds the runtime's lib and include"),
    ("--remap-specfile", Question::RemapSpecification, "the standard metric hierarchy, for cube_remap2 -r"),
    ("--version", Question::Version, "the release of Score-P that this build stands in for"),
    ("--revision", Question::Revision, "what identifies this build"),
    ("--scorep-revision, --common-revision", Question::Revision, ""),
    ("--libwrap-support", Question::LibraryWrapping, "whether libraries can be wrapped: true or false"),
    ("-h, --help", Question::Help, "this help"),
    ("--shmemcc, --shmemcxx, --shmemfc", Constant(""), ""),
    ("--libtool, --mpilibtool, --shmemlibtool", Question::NoSuchFile("scorep-rs is built without libtool"), ""),
    ("--ldaudit", Question::NoSuchFile("instrumented libraries announce themselves, so LD_AUDIT is not needed"), ""),
];

pub(super) const OPTIONS: &[(&str, &str)] =
    &[("--for=COMPILER", "the compiler that gets the flags (default: $CC, $CXX or $FC)")];

/// Options of Score-P's `scorep-config`, and what they mean here. Any value is carried over.
pub(super) const SYNONYMS: &[(&str, &str)] = &[
    ("--nvcc", "--for=nvcc"),
    ("--noio", "--io=none"),
    ("--compiler-arg=", "--compiler-plugin-arg="),
];
