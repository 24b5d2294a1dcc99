//! nvcc, which takes flags of its own and has a host compiler do the work that we instrument.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::{Error, Invocation, arguments};

/// Kokkos' `nvcc_wrapper` is not meant: it takes a host compiler's flags.
pub(crate) fn is_named(compiler: &OsStr) -> bool {
    let name = Path::new(compiler).file_name().unwrap_or_default();
    name.as_bytes().split(|&byte| byte == b'-').any(|part| part == b"nvcc")
}

/// A host compiler's words, for nvcc to put first on each of that compiler's command lines. This
/// is the only place before the libraries that the user names by path.
pub fn for_host(words: &[OsString]) -> Result<Vec<OsString>, Error> {
    words.iter().map(|word| forward("-Xcompiler=", word)).collect()
}

/// As [`for_host`], but linker flags follow the user's, and libraries keep their place among them.
pub fn in_order(words: &[OsString]) -> Result<Vec<OsString>, Error> {
    let mut respelled = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let for_linker: Vec<&OsStr> = match word.as_bytes() {
            b"-Xlinker" => words.next().map(AsRef::as_ref).into_iter().collect(),
            [b'-', b'l' | b'L', ..] => vec![word],
            [b'-', b'W', b'l', b',', list @ ..] => {
                list.split(|&byte| byte == b',').map(OsStr::from_bytes).collect()
            }
            _ => {
                respelled.push(forward("-Xcompiler=", word)?);
                continue;
            }
        };
        for word in for_linker {
            respelled.push(forward("-Xlinker=", word)?);
        }
    }
    Ok(respelled)
}

/// nvcc splits a value at commas and pastes it into a shell command. Double quotes survive both.
fn forward(flag: &str, word: &OsStr) -> Result<OsString, Error> {
    let bytes = word.as_bytes();
    if bytes.iter().any(|byte| b"\"$`\\".contains(byte)) {
        return Err(Error::new(
            format!("cannot pass '{}' through nvcc", word.display()),
            "nvcc hands it to a shell, which would interpret \", $, ` and \\",
            "keep these characters out of scorep's prefix and of XDG_DATA_HOME",
        ));
    }
    let is_plain = bytes.iter().all(|it| it.is_ascii_alphanumeric() || b"-_=+./:".contains(it));
    let quote = OsStr::new(if is_plain { "" } else { "\"" });
    Ok([flag.as_ref(), quote, word, quote].into_iter().collect())
}

/// CMake links CUDA programs with the host compiler that it saw nvcc use when it identified nvcc.
/// So in that one test, `scorep-nvcc` makes the wrapper of nvcc's default its host compiler.
pub(crate) fn show_cmake_the_linker(command: &mut Invocation, bin: &Path) -> Result<(), Error> {
    let is_identifying = is_named(&command.program)
        && env::current_dir().is_ok_and(|directory| directory.ends_with("CompilerIdCUDA"));
    if is_identifying
        && env::var_os("NVCC_CCBIN").is_none()
        && arguments::parse_nvcc(&command.arguments)?.selectors.is_empty()
    {
        command.arguments.extend(["-ccbin".into(), bin.join("scorep-g++").into()]);
    }
    Ok(())
}
