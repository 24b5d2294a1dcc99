//! The `scorep-<compiler>` commands, for build systems that want the compiler to be one word.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::options::{self, Request};
use crate::{Error, Invocation, arguments, bypass, nvcc};

/// The compilers that every installation has a wrapper for.
#[rustfmt::skip]
pub const COMPILERS: &[&str] = &[
    "cc", "CC", "ftn", "gcc", "g++", "gfortran", "clang", "clang++", "flang", "nvcc",
    "mpicc", "mpicxx", "mpic++", "mpif77", "mpif90", "mpifort",
];

/// CMake takes `scorep-` for a cross compiler's prefix, and for link-time optimisation looks for
/// these only with it. Their wrappers change nothing.
pub const ARCHIVERS: &[&str] = &["gcc-ar", "gcc-ranlib", "llvm-ar", "llvm-ranlib"];

/// The command that makes wrappers, and that each of them is a link to or a copy of.
pub const MAKER: &str = "scorep-wrapper";

pub(crate) const SWITCH: &str = "SCOREP_WRAPPER";
const INSTRUMENTER_FLAGS: &str = "SCOREP_WRAPPER_INSTRUMENTER_FLAGS";
pub(crate) const COMPILER_FLAGS: &str = "SCOREP_WRAPPER_COMPILER_FLAGS";

/// What the wrapper called `name` is to do. `bin` is the directory of the installed commands.
pub fn parse(name: &OsStr, words: &[OsString], bin: &Path) -> Result<Request, Error> {
    if name == MAKER {
        return maker(words, bin);
    }
    let program = find_compiler(compiler_name(name), bin)?;
    let mut plain = Invocation { program, arguments: words.to_vec() };
    nvcc::show_cmake_the_linker(&mut plain, bin)?;
    // With a library among the extra flags, `--version` or `-v` would turn into a link.
    if is_off()
        || bypass::reason(&plain).is_some()
        || !arguments::parse_for(&plain.program, words)?.has_input
    {
        return Ok(Request::Plain(plain));
    }
    let mut line = split(INSTRUMENTER_FLAGS)?;
    line.push(plain.program);
    line.extend(split(COMPILER_FLAGS)?);
    line.extend(plain.arguments);
    options::parse(line).map_err(|error| error.within(INSTRUMENTER_FLAGS))
}

pub fn help() -> String {
    format!(
        "Usage: scorep-<compiler> <compiler arguments>\n       \
         {MAKER} --create <compiler> [<directory>]\n\n\
         A wrapper runs 'scorep <compiler>', for build systems that want the compiler to be one\n\
         word. --create makes a wrapper for another compiler, by default beside {MAKER}.\n\n\
         Variables, which are read at each call:\n  \
         {:<36}run the plain compiler\n  \
         {INSTRUMENTER_FLAGS:<36}flags for scorep, split as by a shell\n  \
         {COMPILER_FLAGS:<36}flags for the compiler, split likewise\n\n\
         Example:\n  \
         cmake -DCMAKE_CXX_COMPILER=scorep-g++ ..\n  \
         {INSTRUMENTER_FLAGS}=--mpp=mpi make\n\n\
         Installed wrappers: {}\n",
        format!("{SWITCH}=off"),
        COMPILERS.join(" "),
    )
}

fn is_off() -> bool {
    let value = env::var_os(SWITCH).unwrap_or_default();
    value.as_bytes().trim_ascii().eq_ignore_ascii_case(b"off")
}

/// What follows the last `scorep-`.
fn compiler_name(wrapper: &OsStr) -> &OsStr {
    const START: &[u8] = b"scorep-";
    let name = wrapper.as_bytes();
    let start = name.windows(START.len()).rposition(|part| part == START);
    OsStr::from_bytes(&name[start.map_or(0, |start| start + START.len())..])
}

/// Passes over links on `PATH` that lead back to a wrapper, which would call itself for ever.
fn find_compiler(name: &OsStr, bin: &Path) -> Result<OsString, Error> {
    let is_wrapper = |path: &Path| {
        path.canonicalize().is_ok_and(|file| {
            let name = file.file_name().unwrap_or_default();
            file.parent() == Some(bin) && name.as_bytes().starts_with(b"scorep-")
        })
    };
    let mut candidates = which::which_all(name).into_iter().flatten().enumerate();
    match candidates.find(|(_, path)| !is_wrapper(path)) {
        // Compilers put the name that they were called by into their messages.
        Some((0, _)) => Ok(name.into()),
        Some((_, path)) => Ok(path.into()),
        None => Err(Error::new(
            format!("cannot run the compiler '{}'", name.display()),
            "no directory of PATH holds it",
            format!("load its module, or wrap another one with '{MAKER} --create <compiler>'"),
        )),
    }
}

fn split(variable: &str) -> Result<Vec<OsString>, Error> {
    let value = env::var_os(variable).unwrap_or_default();
    // One character for each byte, since the splitter takes only UTF-8.
    let text: String = value.as_bytes().iter().copied().map(char::from).collect();
    let words = shell_words::split(&text.replace('\r', "")).map_err(|cause| {
        Error::new(
            format!("cannot split {variable}={} into words", value.display()),
            cause,
            "close the quote, or put a backslash before it",
        )
    })?;
    let to_bytes = |word: &String| word.chars().map(|it| it as u8).collect::<Vec<_>>();
    Ok(words.iter().map(|word| OsStr::from_bytes(&to_bytes(word)).into()).collect())
}

fn maker(words: &[OsString], bin: &Path) -> Result<Request, Error> {
    let created = match words {
        [flag] if flag == "--help" || flag == "-h" => return Ok(Request::Help(help())),
        [flag] if flag == "--version" => return Ok(Request::Version),
        [flag, name] if flag == "--create" => create(name, None, bin)?,
        [flag, name, place] if flag == "--create" => create(name, Some(Path::new(place)), bin)?,
        _ => {
            return Err(Error::new(
                format!("{MAKER} only makes wrappers"),
                format!("the usage is: {MAKER} --create <compiler> [<directory>]"),
                format!("compile with a wrapper such as scorep-gcc; see '{MAKER} --help'"),
            ));
        }
    };
    Ok(Request::Help(format!("created {}", created.display())))
}

/// Makes the wrapper for `compiler` in `directory`, or else in `bin`, and returns its path.
pub fn create(compiler: &OsStr, directory: Option<&Path>, bin: &Path) -> Result<PathBuf, Error> {
    if compiler.is_empty() || compiler.as_bytes().contains(&b'/') {
        return Err(Error::new(
            format!("'{}' cannot name a wrapper", compiler.display()),
            "a wrapper looks its compiler up on PATH",
            "give the compiler's name without a directory",
        ));
    }
    let mut name = OsString::from("scorep-");
    name.push(compiler);
    let link = directory.unwrap_or(bin).join(name);
    // Relative within the installation, which may be moved.
    let target = directory.map_or(MAKER.into(), |_| bin.join(MAKER));
    symlink(target, &link).map_err(|cause| {
        let help = match cause.kind() {
            std::io::ErrorKind::AlreadyExists => "use the one that is there, or remove it first",
            _ => "give an existing directory that you can write to as the last argument",
        };
        Error::new(format!("cannot create '{}'", link.display()), cause, help)
    })?;
    Ok(link)
}
