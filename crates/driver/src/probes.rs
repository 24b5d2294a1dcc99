//! The ways to make a compiler put a probe at each function's entry and exit.

use serde::{Deserialize, Serialize};

use crate::compiler::Compiler;
use crate::compiler::Family::{self, Clang, CrayFortran, Flang, Gcc, Intel, Nvhpc, Other};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Method {
    Fentry,
    Xray,
    AfterInlining,
    WithoutSystemHeaders,
    EveryFunction,
    NvhpcFunctions,
    CrayFunctions,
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
    /// Appears in the object file if the flags had their effect.
    pub marker: &'static str,
}

/// Best first.
pub(crate) const METHODS: &[Row] = &[
    Row {
        method: Method::Fentry,
        families: &[Gcc],
        portable: false,
        on_link: true,
        // `-fprofile` is `-pg` without gmon.out; `-fipa-icf` would fold equal functions into one.
        flags: &[
            "-fprofile",
            "-mfentry",
            "-minstrument-return=call",
            "-mfentry-name=put_scorep_before_the_link_command",
            "-fno-ipa-icf",
        ],
        marker: "__return__",
    },
    Row {
        method: Method::Xray,
        families: &[Clang],
        portable: false,
        on_link: false,
        // Behind `-Xclang`, the flags do not make Clang link XRay's own runtime.
        flags: &["-Xclang", "-fxray-instrument", "-Xclang", "-fxray-instruction-threshold=1"],
        marker: "xray_instr_map",
    },
    Row {
        method: Method::AfterInlining,
        families: &[Clang, Other],
        portable: true,
        on_link: false,
        flags: &["-finstrument-functions-after-inlining"],
        marker: PORTABLE_HOOK,
    },
    Row {
        method: Method::WithoutSystemHeaders,
        families: &[Gcc],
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
        families: &[Clang, Flang, Intel, Nvhpc, CrayFortran, Other],
        portable: true,
        on_link: false,
        flags: &["-finstrument-functions"],
        marker: PORTABLE_HOOK,
    },
    Row {
        method: Method::NvhpcFunctions,
        families: &[Nvhpc],
        portable: true,
        on_link: false,
        flags: &["-Minstrument=functions"],
        marker: PORTABLE_HOOK,
    },
    Row {
        method: Method::CrayFunctions,
        families: &[CrayFortran],
        portable: true,
        on_link: false,
        flags: &["-hfunc_trace"],
        marker: PORTABLE_HOOK,
    },
];

const PORTABLE_HOOK: &str = "__cyg_profile_func_enter";
pub(crate) const NO_TAIL_CALLS: &str = "-fno-optimize-sibling-calls";

impl Row {
    /// Whether the probes themselves need the symbol that tells a link without `scorep` what to do.
    pub fn names_remedy(&self) -> bool {
        self.method == Method::Fentry
    }

    /// The portable exit hook must not itself become a tail call: it would run in the wrong frame.
    pub fn flags(
        &self,
        compiler: &Compiler,
        keep_tail_calls: bool,
    ) -> impl Iterator<Item = &'static str> + use<> {
        let no_tail_calls = compiler.can_avoid_tail_calls && (self.portable || !keep_tail_calls);
        self.flags.iter().copied().chain(no_tail_calls.then_some(NO_TAIL_CALLS))
    }
}
