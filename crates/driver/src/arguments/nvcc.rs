//! Restates nvcc's arguments as a host compiler's, so that one parser can classify both.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::response::{self, Files};
use crate::Error;
use Meaning::{Each, HostFlags, Ignored, IgnoredValue, Language, Like, OptionFiles};

#[derive(Clone, Copy)]
enum Meaning {
    /// A switch with the effect of this one.
    Like(&'static str),
    Ignored,
    IgnoredValue,
    /// Each value of a list follows this flag.
    Each(&'static str),
    /// Unlike GCC's `-x`, it also applies to the inputs before it.
    Language,
    HostFlags,
    OptionFiles,
}

/// A value follows after `=` or as the next word. Other flags mean what they mean to GCC.
#[rustfmt::skip]
const FLAGS: &[(&str, Meaning)] = &[
    // None of these generates the program's host code.
    ("-cuda --cuda -cubin --cubin -fatbin --fatbin -ptx --ptx -optix-ir --optix-ir -ltoir --ltoir", Like("-E")),
    ("-dlink --device-link --generate-dependencies --generate-nonsystem-dependencies", Like("-E")),
    ("-fdevice-syntax-only --fdevice-syntax-only -clean --clean-targets", Like("-E")),
    ("-dc --device-c -dw --device-w -lib --lib", Like("-c")),
    ("--host-relocatable-link", Like("-r")),
    ("-link -lineinfo -lto -h", Ignored),

    ("-x --x", Language),
    ("-l --library", Each("-l")),
    ("-L --library-path", Each("-L")),
    ("-Xlinker --linker-options", Each("-Xlinker")),
    ("-Xcompiler --compiler-options", HostFlags),
    ("-optf --options-file", OptionFiles),

    ("--output-file -odir --output-directory -keep-dir --keep-dir -ldir --libdevice-directory", IgnoredValue),
    ("--pre-include --define-macro --undefine-macro --include-path --system-include", IgnoredValue),
    ("--dependency-output --dependency-target-name -arbin --archiver-binary -target-dir --target-directory", IgnoredValue),
    ("-arch --gpu-architecture -code --gpu-code -gencode --generate-code -rdc --relocatable-device-code", IgnoredValue),
    ("-cudart --cudart -cudadevrt --cudadevrt -std --std -m --machine -O --optimize -t --threads", IgnoredValue),
    ("-Xptxas --ptxas-options -Xnvlink --nvlink-options -Xarchive --archive-options -Xcudafe -Xcicc -Xfatbin", IgnoredValue),
    ("-maxrregcount --maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad", IgnoredValue),
    ("-default-stream --default-stream -Werror --Werror --entries -time --time -run-args --run-args", IgnoredValue),
    ("-diag-error --diag-error -diag-suppress --diag-suppress -diag-warn --diag-warn -dopt --dopt", IgnoredValue),
    ("-opt-info --optimization-info -split-compile --split-compile -hls --host-linker-script", IgnoredValue),
    ("-ftemplate-depth --ftemplate-depth -ftemplate-backtrace-limit --ftemplate-backtrace-limit", IgnoredValue),
    ("-Ofc --Ofast-compile -compress-mode --compress-mode -frandom-seed --frandom-seed", IgnoredValue),
];

pub(super) fn as_host_words(arguments: &[OsString]) -> Result<Vec<OsString>, Error> {
    let mut pending: Vec<_> = arguments.iter().rev().cloned().collect();
    let (mut language, mut words, mut files) = (Vec::new(), Vec::new(), Files::default());
    while let Some(word) = pending.pop() {
        let Some((meaning, joined)) = find(&word) else {
            words.push(word);
            continue;
        };
        let value = match meaning {
            Like(_) | Ignored => Some(OsString::new()),
            _ => joined.map(OsString::from).or_else(|| pending.pop()),
        };
        // nvcc must report this, and not take a flag of ours as the value.
        let Some(value) = value else { return Ok(Vec::new()) };
        match meaning {
            Like(flag) => words.push(flag.into()),
            Ignored | IgnoredValue => {}
            Each(flag) => words.extend(items(&value).flat_map(|item| [flag.into(), item])),
            Language => language = vec!["-x".into(), value],
            HostFlags => words.extend(items(&value)),
            OptionFiles => {
                for file in value.as_bytes().rsplit(|&byte| byte == b',') {
                    let file = Path::new(OsStr::from_bytes(file));
                    pending.extend(files.read(file)?.unwrap_or_default().into_iter().rev());
                }
            }
        }
    }
    Ok([language, words].concat())
}

/// The flag's meaning, and its value if the word holds that too.
fn find(word: &OsStr) -> Option<(Meaning, Option<&OsStr>)> {
    let mut parts = word.as_bytes().splitn(2, |&byte| byte == b'=');
    let (name, value) = (parts.next()?, parts.next().map(OsStr::from_bytes));
    let row = |name: &[u8]| {
        FLAGS.iter().find(|(names, _)| names.split(' ').any(|it| it.as_bytes() == name))
    };
    if let Some((_, meaning)) = row(name) {
        return Some((*meaning, value));
    }
    let (start, list) = word.as_bytes().split_at_checked(2)?;
    let is_list = matches!(start, b"-l" | b"-L");
    row(start).filter(|_| is_list).map(|row| (row.1, Some(OsStr::from_bytes(list))))
}

/// nvcc splits a list at commas that are neither quoted nor escaped, and a shell splits the rest.
fn items(list: &OsStr) -> impl Iterator<Item = OsString> + use<> {
    let (mut quoted, mut escaped) = (false, false);
    let blanked = list.as_bytes().iter().map(|&byte| {
        let separates = byte == b',' && !quoted && !escaped;
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        if separates { b' ' } else { byte }
    });
    response::split(&blanked.collect::<Vec<_>>()).into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_restated_for_the_host_compiler() {
        for (line, expected) in [
            ("-dc a.cu -arch sm_80 -std=c++17 -o a.o", "-c a.cu -o a.o"),
            ("a.txt -x cu -lineinfo -ptx", "-x cu a.txt -E"),
            ("-Xcompiler -fopenmp,-g --compiler-options=-Wl\\,-z", "-fopenmp -g -Wl,-z"),
            (
                "-lm,mpi -L/a -Xlinker=-rpath,\"/b,c\"",
                "-l m -l mpi -L /a -Xlinker -rpath -Xlinker /b,c",
            ),
            ("-Xptxas -c a.o", "a.o"),
            ("a.cu -arch", ""),
        ] {
            let words: Vec<_> = line.split(' ').map(OsString::from).collect();
            assert_eq!(as_host_words(&words).unwrap().join(OsStr::new(" ")), expected, "{line}");
        }
    }
}
