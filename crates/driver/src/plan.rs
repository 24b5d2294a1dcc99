//! Decides what to add to a compiler command.

use std::env::consts::ARCH;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::arguments::{self, Arguments, Stage};
use crate::attachment::Carrier;
use crate::compiler::{self, Compiler, Family};
use crate::options::Options;
use crate::{Error, Invocation, Paradigm, filter, link, nvcc, probes};

/// For those who put `scorep` before a program, as they would `perf` or `time`.
const WHERE_SCOREP_GOES: &str = "scorep goes before a compiler, as in make CC='scorep gcc'; \
                                 to measure a program without a rebuild, use scorep-run";

/// The one command to run in place of the user's.
#[derive(Debug)]
pub struct Plan {
    pub command: Invocation,
    /// What the user should know even without `-v`.
    pub notes: Vec<String>,
    /// How the command was derived.
    pub findings: Vec<String>,
    /// The words that the command gained, as a host compiler spells them.
    pub added: Vec<OsString>,
    /// Whether they were respelled for nvcc.
    pub is_nvcc: bool,
}

impl Plan {
    pub fn unchanged(command: Invocation, reason: &str) -> Self {
        Self { findings: vec![format!("left as it is: {reason}")], ..Self::new(command) }
    }

    fn new(command: Invocation) -> Self {
        Self { command, notes: Vec::new(), findings: Vec::new(), added: Vec::new(), is_nvcc: false }
    }
}

/// Instruments `command` for the runtime below `prefix`.
pub fn plan(options: &Options, command: &Invocation, prefix: &Path) -> Result<Plan, Error> {
    let (mut start, words) = compiler::split(command);
    let name = start.arguments.last().unwrap_or(&start.program).clone();
    let mut arguments = arguments::parse_for(&name, words)?;
    if words.is_empty() {
        let name = name.display();
        arguments.notes.push(format!("'{name}' has nothing to compile; {WHERE_SCOREP_GOES}"));
    }
    if !is_instrumented(&arguments) {
        return Ok(uninstrumented(options, command, arguments, prefix));
    }
    let mut plan = Plan { notes: options.notes.clone(), ..Plan::new(command.clone()) };
    plan.notes.extend_from_slice(&arguments.notes);

    let first = start.arguments.len();
    start.arguments.extend_from_slice(&arguments.selectors);
    let compiler = compiler::identify(&start)?;
    plan.is_nvcc = compiler.nvcc_toolkit.is_some();
    if plan.is_nvcc && !nvcc::is_named(&name) {
        arguments = arguments::parse_nvcc(words)?;
        if !is_instrumented(&arguments) {
            return Ok(uninstrumented(options, command, arguments, prefix));
        }
    }
    if plan.is_nvcc {
        arguments.paradigms.insert(Paradigm::Cuda);
    }
    check_supported(&name, &compiler, &arguments)?;
    if compiler.family == Family::Other && compiler.methods.is_empty() && !options.no_probes {
        let name = name.display();
        plan.notes.push(format!("'{name}' does not seem to be a compiler; {WHERE_SCOREP_GOES}"));
    }
    plan.findings.push(format!("last step: {:?}", arguments.stage));
    plan.findings.push(format!("compiler family: {:?}", compiler.family));

    // Where two flags disagree the later one wins: defaults go before the user's, demands after.
    let (mut before, mut after) = (Vec::new(), Vec::new());
    if arguments.has_source && !arguments.has_debug_level {
        before.extend(compiler.family.line_table_flags().iter().map(OsString::from));
    }
    let headers = if arguments.may_include { user_api_flags(options, prefix) } else { Vec::new() };
    let carrier = Carrier::choose(&compiler, &arguments);
    if let Some(row) = choose_probes(options, &name, &compiler, &arguments)? {
        plan.findings.push(format!("probes: {:?}", row.method));
        after.extend(row.flags(&compiler, options.keep_tail_calls).map(OsString::from));
        if let Some(carrier) = carrier.filter(|_| !row.names_remedy()) {
            after.extend(carrier.link_check(prefix));
        }
    }
    if !options.filters.is_empty() {
        let texts = filter::read(&options.filters)?;
        if arguments.stage == Stage::Link {
            before.extend(filter::link_flags(&texts)?);
        } else if let Some(carrier) = carrier {
            after.extend(filter::compile_flags(&texts, carrier)?);
        }
    }
    if arguments.stage == Stage::Link {
        let paradigms = link::paradigms(options, &name, &compiler, &arguments);
        plan.findings.extend(paradigms.iter().map(|row| format!("paradigm: {}", row.name)));
        plan.notes.extend(paradigms.iter().filter(|row| row.adapter.is_none()).map(|row| {
            format!("this build does not record {}; {} silences this note", row.name, row.off)
        }));
        if paradigms.iter().any(|row| row.paradigm == Paradigm::Cuda) {
            before.extend(toolkit_record(&mut plan, &compiler, &arguments));
        }
        before.extend(link::inputs(prefix, paradigms.iter().filter_map(|row| row.adapter)));
        after.extend(link::flags(prefix)?);
    }

    plan.added = [&before[..], &after, &headers].concat();
    if plan.is_nvcc {
        // nvcc compiles a stub whenever it links, and Clang would warn of our linker flags there.
        if compiler.family == Family::Clang && arguments.stage == Stage::Link {
            before.push("-Qunused-arguments".into());
        }
        (before, after) = (nvcc::for_host(&before)?, nvcc::in_order(&after)?);
    }

    // As they are, since nvcc's pass for the device needs them too.
    after.extend(headers);

    let end = arguments.end_of_flags.unwrap_or(words.len());
    let (begin, end) = (first + arguments.glued.min(end), first + end);
    plan.command.arguments.splice(end..end, after);
    plan.command.arguments.splice(begin..begin, before);
    Ok(plan)
}

/// A source that is only preprocessed must still find the headers, and see the same macros.
fn uninstrumented(
    options: &Options,
    command: &Invocation,
    arguments: Arguments,
    prefix: &Path,
) -> Plan {
    let mut plan = Plan::unchanged(command.clone(), "nothing to instrument");
    if arguments.stage == Stage::Preprocess && arguments.has_source && arguments.may_include {
        plan.findings = vec![format!("last step: {:?}", arguments.stage)];
        plan.added = user_api_flags(options, prefix);
        let words = compiler::split(command).1.len();
        let end = command.arguments.len() - words + arguments.end_of_flags.unwrap_or(words);
        plan.command.arguments.splice(end..end, plan.added.clone());
    }
    Plan { notes: arguments.notes, ..plan }
}

/// Sources include the headers also when the macros are to vanish.
fn user_api_flags(options: &Options, prefix: &Path) -> Vec<OsString> {
    let search = |name| [OsStr::new("-I"), prefix.join(name).as_os_str()].join(OsStr::new(""));
    let is_enabled = options.paradigms.get(&Paradigm::User) == Some(&true);
    let enable = is_enabled.then(|| "-DSCOREP_USER_ENABLE".into());
    ["include", "include/scorep"].map(search).into_iter().chain(enable).collect()
}

/// Without the record, the program still finds CUPTI by other means.
fn toolkit_record(plan: &mut Plan, compiler: &Compiler, arguments: &Arguments) -> Vec<OsString> {
    let Some(root) = link::toolkit::find(compiler, arguments) else { return Vec::new() };
    plan.findings.push(format!("CUDA toolkit: {}", root.display()));
    link::toolkit::flags(&root).unwrap_or_else(|cause| {
        plan.notes.push(format!(
            "cannot record the CUDA toolkit in the program: {cause}; set XDG_DATA_HOME to a \
             writable directory, or CUDA_HOME when the program runs"
        ));
        Vec::new()
    })
}

fn is_instrumented(arguments: &Arguments) -> bool {
    match arguments.stage {
        Stage::Preprocess => false,
        Stage::Compile => arguments.has_source,
        Stage::PartialLink | Stage::Link => true,
    }
}

fn check_supported(name: &OsStr, compiler: &Compiler, arguments: &Arguments) -> Result<(), Error> {
    if let Some(flag) = arguments.static_flag.as_ref().filter(|_| arguments.stage == Stage::Link) {
        return Err(Error::new(
            format!("cannot instrument a program linked with '{}'", flag.display()),
            "the runtime is a shared library, and intercepts calls through the dynamic loader",
            "remove the flag; -static-libgcc, -static-libstdc++ and -Wl,-Bstatic still work",
        ));
    }
    if compiler.links_statically && arguments.stage == Stage::Link && !arguments.dynamic {
        return Err(Error::new(
            format!("cannot instrument what '{}' links", name.display()),
            "it links statically, and the runtime is a shared library",
            "make it link dynamically; on a Cray, set CRAYPE_LINK_TYPE=dynamic",
        ));
    }
    let cause = format!("the runtime is built for 64-bit {ARCH} programs");
    if let Some(flag) = &arguments.foreign_abi_flag {
        let what = format!("cannot instrument code built with '{}'", flag.display());
        return Err(Error::new(what, cause, "remove the flag, or build this part without scorep"));
    }
    // Rust calls `powerpc64` what compilers call `powerpc64le`.
    match compiler.architecture.as_ref().filter(|target| !target.starts_with(ARCH)) {
        Some(target) => Err(Error::new(
            format!("cannot instrument the {target} code of '{}'", name.display()),
            cause,
            "build with a scorep installed on the target machine",
        )),
        None => Ok(()),
    }
}

fn choose_probes(
    options: &Options,
    name: &OsStr,
    compiler: &Compiler,
    arguments: &Arguments,
) -> Result<Option<&'static probes::Row>, Error> {
    if options.no_probes {
        return Ok(None);
    }
    // GCC writes its probe calls in AT&T syntax whatever `-masm` says.
    let portable_only = options.portable_probes || arguments.intel_syntax;
    let best = probes::METHODS
        .iter()
        .find(|row| compiler.methods.contains(&row.method) && (row.portable || !portable_only));
    if !arguments.has_source {
        return Ok(best.filter(|row| row.on_link));
    }
    best.map(Some).ok_or_else(|| {
        Error::new(
            format!("'{}' generates no function probes that scorep can use", name.display()),
            &compiler.refusal,
            "check that it works alone; 'scorep --nocompiler' measures all but the functions",
        )
    })
}
