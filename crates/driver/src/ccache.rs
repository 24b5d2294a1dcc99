//! Keeps a ccache that stands before `scorep` or a wrapper from serving the wrong object.
//!
//! It sees neither the wrappers' variables, nor a filter's text, nor the real compiler. But it
//! hashes what the preprocessor prints, and it asks the preprocessor every time if an included file
//! mentions the time of day.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use crate::options::Options;
use crate::{Error, Invocation, bypass, compiler, filter, wrapper};

/// Whether `command` is ccache's own call of the preprocessor, whose output it only hashes.
pub fn is_asking(command: &Invocation) -> bool {
    let parent = || fs::read_link(format!("/proc/{}/exe", std::os::unix::process::parent_id()));
    command.arguments.iter().any(|word| word == "-E")
        && env::var_os(bypass::NESTED).is_none()
        && parent().is_ok_and(|program| program.ends_with("ccache"))
}

/// Makes ccache ask again next time. Returns a line for standard error that differs whenever the
/// object would; `options` are `None` for the plain compiler.
pub fn answer(
    command: &mut Invocation,
    options: Option<&Options>,
    prefix: &Path,
) -> Result<String, Error> {
    command.arguments.extend(["-include".into(), prefix.join("share/scorep/ccache.h").into()]);
    let mut hasher = DefaultHasher::new();
    compiler::fingerprint(&command.program).hash(&mut hasher);
    if let Some(options) = options {
        (format!("{options:?}"), env::var_os(wrapper::COMPILER_FLAGS)).hash(&mut hasher);
        filter::read(&options.filters)?.hash(&mut hasher);
        // `scorep` may be new although the wrapper, which ccache watches, is not.
        env::current_exe().ok().map(|own| compiler::fingerprint(own.as_ref())).hash(&mut hasher);
    }
    Ok(format!("scorep: settings {:016x}", hasher.finish()))
}
