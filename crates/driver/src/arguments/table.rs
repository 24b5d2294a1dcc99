//! Compiler and linker flags that change what the driver does, or whose value could be mistaken
//! for an input file; and the suffixes of inputs. Everything reaches the compiler untouched.

use super::{Input, Stage};
use crate::Paradigm::{self, OpenAcc, OpenMp};
use Role::{Forward, Selector, StopAfter, Uses};

#[derive(Clone, Copy)]
pub(super) enum Value {
    None,
    /// The flag is only the start of the word.
    Joined,
    Next,
    JoinedOrNext,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    StopAfter(Stage),
    Uses(Paradigm, bool),
    /// A comma-separated list that may switch OpenMP.
    CrayOptions,
    Language,
    Pipes,
    Lto,
    Modules,
    Library,
    LibraryDirectory,
    /// One word for the linker.
    Linker,
    /// Comma-separated words for the linker.
    LinkerList,
    /// Chooses how much debug information there is.
    DebugLevel,
    Static,
    Dynamic,
    /// Whether the code is for the runtime's 64-bit ABI.
    Abi64(bool),
    AssemblerSyntax,
    /// Changes which compiler runs, or what it compiles for.
    Selector,
    /// All later words are inputs.
    EndOfFlags,
    Forward,
}

pub(super) struct Flag {
    pub names: &'static [&'static str],
    pub value: Value,
    pub role: Role,
}

const fn switch(names: &'static [&'static str], role: Role) -> Flag {
    Flag { names, value: Value::None, role }
}

const fn valued(names: &'static [&'static str], value: Value, role: Role) -> Flag {
    Flag { names, value, role }
}

/// GCC's flags, with what Clang, other vendors and MPI wrappers add. The first match counts.
#[rustfmt::skip]
pub(super) const COMPILER: &[Flag] = &[
    switch(&["-E", "-M", "-MM", "--preprocess", "--dependencies", "--user-dependencies"], StopAfter(Stage::Preprocess)),
    switch(&["-fsyntax-only", "--analyze", "-eP", "-qnoobject"], StopAfter(Stage::Preprocess)),
    switch(&["-c", "-S", "--compile", "--assemble", "--precompile", "-emit-ast"], StopAfter(Stage::Compile)),
    switch(&["-r"], StopAfter(Stage::PartialLink)),

    // One row each for GCC, Clang and flang; Intel; NVHPC; Cray Fortran; and others.
    switch(&["-fopenmp"], Uses(OpenMp, true)),
    switch(&["-qopenmp", "-fiopenmp", "-openmp"], Uses(OpenMp, true)),
    switch(&["-mp"], Uses(OpenMp, true)),
    valued(&["-h"], Value::JoinedOrNext, Role::CrayOptions),
    switch(&["-xopenmp", "--openmp", "-omp", "-Popenmp", "-Kopenmp", "-qsmp=omp", "-qsmp=auto", "-qsmp=noauto"], Uses(OpenMp, true)),
    valued(&["-fopenmp=", "-qopenmp=", "-xopenmp=", "-mp="], Value::Joined, Uses(OpenMp, true)),
    switch(&["-fno-openmp", "-qno-openmp", "-nomp"], Uses(OpenMp, false)),

    switch(&["-cuda", "-Mcuda"], Uses(Paradigm::Cuda, true)),

    // GCC, then NVHPC.
    switch(&["-fopenacc", "-acc"], Uses(OpenAcc, true)),
    valued(&["-acc="], Value::Joined, Uses(OpenAcc, true)),
    switch(&["-fno-openacc", "-noacc"], Uses(OpenAcc, false)),

    switch(&["-pthread"], Uses(Paradigm::Pthread, true)),

    switch(&["-pipe", "--pipe"], Role::Pipes),
    valued(&["-flto"], Value::Joined, Role::Lto),
    valued(&["-fmodule", "-fcxx-modules", "-fprebuilt-"], Value::Joined, Role::Modules),

    switch(&["-g", "--debug", "-gmlt", "-gline-tables-only", "-gline-directives-only", "-gfull", "-glldb"], Role::DebugLevel),
    valued(&["-g0", "-g1", "-g2", "-g3", "-ggdb", "-gdwarf-", "-gstabs"], Value::Joined, Role::DebugLevel),
    switch(&["-gdwarf", "-gopt"], Role::DebugLevel),

    switch(&["-static", "--static", "-static-pie", "--static-pie"], Role::Static),
    switch(&["-dynamic", "-shared"], Role::Dynamic),
    switch(&["-m32", "-mx32", "-m16", "-mabi=ilp32"], Role::Abi64(false)),
    switch(&["-m64"], Role::Abi64(true)),
    valued(&["-masm="], Value::Joined, Role::AssemblerSyntax),
    valued(&["-cc=", "-CC=", "-cxx=", "-f77=", "-f90=", "-fc=", "-config=", "--target="], Value::Joined, Selector),
    valued(&["-ccbin=", "--compiler-bindir="], Value::Joined, Selector),
    valued(&["-ccl", "-target", "-ccbin", "--compiler-bindir"], Value::Next, Selector),
    switch(&["--"], Role::EndOfFlags),

    valued(&["-Xlinker", "--for-linker"], Value::Next, Role::Linker),
    valued(&["-Wl,"], Value::Joined, Role::LinkerList),
    valued(&["--language="], Value::Joined, Role::Language),
    valued(&["--language"], Value::Next, Role::Language),
    valued(&["-x"], Value::JoinedOrNext, Role::Language),
    valued(&["-l"], Value::JoinedOrNext, Role::Library),
    valued(&["-L"], Value::JoinedOrNext, Role::LibraryDirectory),

    valued(&["-o", "--output", "-I", "-D", "-U", "-A", "-B", "-J", "-T", "-e", "-u", "-z"], Value::Next, Forward),
    valued(&["-MF", "-MT", "-MQ", "-MJ", "-include", "--include", "-include-pch", "-imacros"], Value::Next, Forward),
    valued(&["-isystem", "-iquote", "-idirafter", "-iprefix", "-iwithprefix", "-iwithprefixbefore"], Value::Next, Forward),
    valued(&["-isysroot", "--sysroot", "-imultilib", "-cxx-isystem", "-ivfsoverlay", "-resource-dir"], Value::Next, Forward),
    valued(&["-Xassembler", "-Xpreprocessor", "-Xclang", "-Xflang", "-Xanalyzer", "-Xopenmp-target", "-mllvm"], Value::Next, Forward),
    valued(&["--param", "-specs", "-wrapper", "-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir"], Value::Next, Forward),
    valued(&["-module", "-module-dir", "-fintrinsic-modules-path", "-rpath", "--config", "--serialize-diagnostics"], Value::Next, Forward),
];

/// For the words behind `-Wl,` and `-Xlinker`.
#[rustfmt::skip]
pub(super) const LINKER: &[Flag] = &[
    switch(&["-r", "-i", "-Ur", "--relocatable"], StopAfter(Stage::PartialLink)),
    valued(&["--library="], Value::Joined, Role::Library),
    valued(&["-l"], Value::JoinedOrNext, Role::Library),
    valued(&["-L"], Value::JoinedOrNext, Role::LibraryDirectory),
    valued(&["-soname", "--soname", "-h", "-o"], Value::Next, Forward),
];

/// The values of `-x`.
#[rustfmt::skip]
pub(super) const LANGUAGES: &[(&[&str], Input)] = &[
    (&["c", "c++", "cu", "cuda", "hip", "objective-c", "objective-c++"], Input::Source),
    (&["cpp-output", "c++-cpp-output", "objective-c-cpp-output", "objective-c++-cpp-output", "ir"], Input::Preprocessed),
    (&["f77", "f77-cpp-input", "f95", "f95-cpp-input", "ada", "d", "go"], Input::Source),
    (&["c++-module"], Input::Module),
    (&["pcm"], Input::PreprocessedModule),
    (&["c-header", "c++-header", "c++-system-header", "c++-user-header", "objective-c-header", "objective-c++-header"], Input::Header),
    (&["assembler", "assembler-with-cpp"], Input::Assembler),
];

/// A file with any other suffix goes to the linker.
#[rustfmt::skip]
pub(super) const SUFFIXES: &[(&[&str], Input)] = &[
    (&["c", "I", "m", "mm", "M"], Input::Source),
    (&["C", "cc", "CC", "cp", "cpp", "CPP", "cxx", "CXX", "c++", "C++", "II"], Input::Source),
    (&["i", "ii", "mi", "mii"], Input::Preprocessed),
    (&["cppm", "ccm", "cxxm", "c++m"], Input::Module),
    (&["iim", "pcm"], Input::PreprocessedModule),
    (&["f", "F", "for", "For", "FOR", "ftn", "Ftn", "FTN", "fpp", "FPP"], Input::Source),
    (&["f90", "F90", "f95", "F95", "f03", "F03", "f08", "F08"], Input::Source),
    (CUDA_SUFFIXES, Input::Source),
    (&["hip"], Input::Source),
    (&["h", "H", "hh", "hp", "hpp", "HPP", "hxx", "h++", "tcc"], Input::Header),
    (&["s", "S", "sx", "asm"], Input::Assembler),
];

pub(super) const CUDA_SUFFIXES: &[&str] = &["cu", "CU", "cuf", "CUF"];
