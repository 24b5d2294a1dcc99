//! What the runtime says, all of it on standard error.

use std::fmt::Display;
use std::io::Write;
use std::sync::Mutex;

use scorep_model::Remarks;

use crate::containment::{WriteSignalsOff, contain};
use crate::lock;

static REMARKS: Mutex<Remarks> = Mutex::new(Remarks::new());

/// A warning that one rank gives at the end for the whole job. The `name`s that came with the same
/// `text` are listed at the end of its first line.
pub fn remark(text: &str, name: Option<&str>) {
    contain(|| lock(&REMARKS).entry(text.into()).or_default().extend(name.map(String::from)));
}

pub fn take_remarks() -> Remarks {
    std::mem::take(&mut lock(&REMARKS))
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    say(format_args!("error: {message}"));
}

/// Says something that `SCOREP_QUIET` silences.
pub fn inform(message: impl Display) {
    if crate::settings().is_some_and(|settings| !settings.quiet) {
        say(message);
    }
}

pub fn say(message: impl Display) {
    contain(|| {
        let _signals = WriteSignalsOff::new();
        // One write, so that the lines of several ranks do not mix. Nobody could hear of a failure.
        let _ = std::io::stderr().write_all(format!("scorep: {message}\n").as_bytes());
    });
}
