//! Looks into `@file` arguments.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use crate::Error;

/// GCC gives up at the same count, which is also how files that include each other end.
const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 64 << 20;

/// Replaces each `@file` with its words, each paired with the index of the argument it came from.
pub(super) fn expand(arguments: &[OsString]) -> Result<Vec<(usize, OsString)>, Error> {
    let mut pending: Vec<_> = arguments.iter().cloned().enumerate().rev().collect();
    let mut words = Vec::with_capacity(pending.len());
    let mut files = Files::default();
    while let Some((origin, word)) = pending.pop() {
        let path = word.as_bytes().strip_prefix(b"@").map(OsStr::from_bytes);
        match path.map(|path| files.read(Path::new(path))).transpose()?.flatten() {
            Some(inner) => pending.extend(inner.into_iter().rev().map(|word| (origin, word))),
            None => words.push((origin, word)),
        }
    }
    Ok(words)
}

/// What one command has had read so far.
#[derive(Default)]
pub(super) struct Files {
    count: usize,
    bytes: u64,
}

impl Files {
    /// Reads only regular files: what we read from a pipe would be lost to the compiler.
    pub fn read(&mut self, path: &Path) -> Result<Option<Vec<OsString>>, Error> {
        let Some(file) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else {
            return Ok(None);
        };
        self.count += 1;
        self.bytes += file.len();
        if self.count > MAX_FILES || self.bytes > MAX_BYTES {
            return Err(Error::new(
                format!("cannot read the response file '{}'", path.display()),
                format!(
                    "a command may have {MAX_FILES} of them, of {} MiB in all",
                    MAX_BYTES >> 20
                ),
                "check whether it includes itself",
            ));
        }
        // The compiler will report a file that cannot be read.
        Ok(Some(split(&fs::read(path).unwrap_or_default())))
    }
}

/// What the user should know if `word` is a response file that [`expand`] has left unread.
pub(super) fn note_if_piped(word: &OsStr) -> Option<String> {
    let path = Path::new(OsStr::from_bytes(word.as_bytes().strip_prefix(b"@")?));
    fs::metadata(path).ok().filter(|it| it.file_type().is_fifo())?;
    Some(format!(
        "the response file '{}' is a pipe, which only the compiler can read, so sources named \
         there may get no probes; write it to a regular file",
        path.display()
    ))
}

/// Splits as GCC and Clang do. Unlike in a shell, a backslash escapes within any quotes, `#` starts
/// no comment, and the text need not be UTF-8.
pub(crate) fn split(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).iter().copied();
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    while let Some(byte) = bytes.next() {
        if quote.is_none() && byte.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' => word.extend(bytes.next()),
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => word.push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_escapes_follow_gcc() {
        let words =
            split("\u{feff}-c\r\n'a b.c'\t\"-DX=\\\"y\\\"\" 'it\\'s' #1 '' z\\ ".as_bytes());
        assert_eq!(words, ["-c", "a b.c", "-DX=\"y\"", "it's", "#1", "", "z "]);
    }
}
