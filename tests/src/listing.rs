//! The two `otf2-print` commands, as judges of traces and of each other.

use std::path::Path;
use std::process::Command;

/// The OTF2 library's own command, which must be on the `PATH`.
pub fn their_print() -> Command {
    let mut command = crate::time_limited("otf2-print");
    // Ours prints dates in UTC.
    command.env("TZ", "UTC0").env_remove("OTF2_PRINT_BUILTIN");
    command
}

/// Our command, kept from handing over.
pub fn our_print() -> Command {
    let mut command = crate::time_limited(crate::installation().path("otf2-print"));
    command.env("OTF2_PRINT_BUILTIN", "1");
    command
}

/// The output of a command that must succeed without a word on standard error.
#[track_caller]
pub fn quiet_output(command: &mut Command) -> String {
    let output = command.output().expect("the command starts");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && errors.is_empty(),
        "{command:?}: {}\n{errors}",
        output.status
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Checks that both commands print the same, and returns it.
#[track_caller]
pub fn printed_by_both(options: &[&str], anchor: &Path) -> String {
    let ours = quiet_output(our_print().args(options).arg(anchor));
    let theirs = quiet_output(their_print().args(options).arg(anchor));
    // OTF2 3.0 has no name for this role.
    let theirs = theirs.replace("Role: INVALID <40>", "Role: KERNEL");
    for (number, (ours, theirs)) in (1..).zip(ours.lines().zip(theirs.lines())) {
        assert_eq!(ours, theirs, "line {number} of {options:?} {anchor:?}");
    }
    assert_eq!(ours.len(), theirs.len(), "the length of {options:?} {anchor:?}");
    ours
}
