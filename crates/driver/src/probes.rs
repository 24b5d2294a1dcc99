//! The ways to make a compiler put a probe at each function's entry and exit.

use serde::{Deserialize, Serialize};

use crate::compiler::Family;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Method {
    Fentry,
    Xray,
    AfterInlining,
    WithoutSystemHeaders,
    EveryFunction,
}

#[derive(Debug, Hash)]
pub(crate) struct Row {
    pub method: Method,
    pub families: &'static [Family],
    /// Calls the `__cyg_profile_func_*` hooks, which work on any processor and patch no code.
    pub portable: bool,
    /// Link-time optimisation drops the probes unless the link has the flags too.
    pub on_link: bool,
    flags: &'static [&'static str],
    /// Appears in the assembly code if the flags had their effect.
    pub marker: &'static str,
}

/// Best first.
pub(crate) const METHODS: &[Row] = &[
    Row {
        method: Method::Fentry,
        families: &[Family::Gcc],
        portable: false,
        on_link: true,
        // `-fprofile` is `-pg` without gmon.out; `-fipa-icf` would fold equal functions into one.
        flags: &["-fprofile", "-mfentry", "-minstrument-return=call", "-fno-ipa-icf"],
        marker: "__return__",
    },
    Row {
        method: Method::Xray,
        families: &[Family::Clang],
        portable: false,
        on_link: false,
        // Behind `-Xclang`, the flags do not make Clang link XRay's own runtime.
        flags: &["-Xclang", "-fxray-instrument", "-Xclang", "-fxray-instruction-threshold=1"],
        marker: "xray_instr_map",
    },
    Row {
        method: Method::AfterInlining,
        families: &[Family::Clang, Family::Other],
        portable: true,
        on_link: false,
        flags: &["-finstrument-functions-after-inlining"],
        marker: PORTABLE_HOOK,
    },
    Row {
        method: Method::WithoutSystemHeaders,
        families: &[Family::Gcc],
        portable: true,
        on_link: false,
        flags: &[
            "-finstrument-functions",
            "-finstrument-functions-exclude-file-list=/usr/include/,/include/c++/,/lib/gcc/",
            "-fno-ipa-icf",
        ],
        marker: PORTABLE_HOOK,
    },
    Row {
        method: Method::EveryFunction,
        families: &[Family::Clang, Family::Other],
        portable: true,
        on_link: false,
        flags: &["-finstrument-functions"],
        marker: PORTABLE_HOOK,
    },
];

const PORTABLE_HOOK: &str = "__cyg_profile_func_enter";

impl Row {
    /// The portable exit hook must not itself become a tail call: it would run in the wrong frame.
    pub fn flags(&self, keep_tail_calls: bool) -> impl Iterator<Item = &'static str> {
        let no_tail_calls = self.portable || !keep_tail_calls;
        self.flags.iter().copied().chain(no_tail_calls.then_some("-fno-optimize-sibling-calls"))
    }
}
