//! What is written and said once the results are there.

use std::fs::File;
use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::path::Path;

use rustc_hash::FxBuildHasher;
use scorep_config::Settings;
use scorep_merge::Summary;
use scorep_model::{Ending, Remarks};

use crate::messages;

/// A generated filter may hold thousands of patterns for functions that a run never calls.
const LISTED_NAMES: usize = 10;

pub fn conclude(
    profile: Option<&Path>,
    trace: Option<&Path>,
    summary: &Summary,
    settings: &Settings,
) {
    let Some(result) = profile.or(trace) else { return };
    if !summary.throttled.is_empty() {
        write_throttled_filter(&result.with_file_name("throttled.filter"), summary);
    }
    if !summary.unmatched_patterns.is_empty() {
        let patterns = list(summary.unmatched_patterns.iter());
        messages::warn(format_args!("filter patterns that matched nothing{patterns}"));
    }
    warn_of(&summary.remarks);
    if let Some(depth) = summary.collapsed_depth.filter(|_| profile.is_some()) {
        messages::warn(format_args!(
            "calls nested deeper than {} are folded into COLLAPSE\n  cause: the call stack reached a depth of {depth}\n  \
             help: set SCOREP_PROFILING_MAX_CALLPATH_DEPTH={depth} to keep them apart",
            settings.profiling_max_callpath_depth
        ));
    }
    let mut line = format!("results in {}", shown(result));
    if let Some(name) = profile.and(trace).and_then(Path::file_name) {
        line += &format!(" and {}", name.display());
    }
    match summary.throttled.len() {
        0 => {}
        1 => line += "; 1 function throttled (see throttled.filter)",
        count => line += &format!("; {count} functions throttled (see throttled.filter)"),
    }
    if summary.dropped_events != 0 {
        line += &format!("; {} events of signal handlers lost", summary.dropped_events);
    }
    let experiment = shown(result.parent().unwrap_or(result));
    messages::inform(format_args!(
        "{line}; next: scorep-report {}",
        shell_words::quote(&experiment)
    ));
}

/// After the merge the ranks cannot agree on who speaks. So each text goes to the rank that first
/// makes a file for it, or to the first rank if no file can be made.
pub fn warn_once_a_job(mut remarks: Remarks, experiment: &Path, is_first_rank: bool) {
    remarks.retain(|text, _| {
        let claim = format!(".warned-{:x}", FxBuildHasher.hash_one(text));
        File::create_new(experiment.join(claim)).map_or_else(
            |error| is_first_rank && error.kind() != ErrorKind::AlreadyExists,
            |_| true,
        )
    });
    warn_of(&remarks);
}

fn warn_of(remarks: &Remarks) {
    for (text, names) in remarks.iter().filter(|(text, _)| !crate::counters::has_said(text)) {
        let (first_line, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
        messages::warn(format_args!("{first_line}{}{rest}", list(names.iter())));
    }
}

pub fn announce_partial(experiment: &Path, rank: Option<u32>, ending: &Ending) {
    let who = rank.map_or("the program".into(), |rank| format!("rank {rank}"));
    let shown = shown(experiment);
    let word = shell_words::quote(&shown);
    messages::inform(format_args!(
        "{who} {ending}; partial results in {shown}; next: scorep-recover {word}"
    ));
}

fn shown(path: &Path) -> String {
    let working_directory = std::env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(working_directory).ok().filter(|it| *it != Path::new(""));
    relative.unwrap_or(path).to_string_lossy().into()
}

fn write_throttled_filter(path: &Path, summary: &Summary) {
    let rules = scorep_filter::exclusion_text(
        summary.throttled.iter().map(|function| &function.linker_name),
    );
    let text = format!(
        "# The functions that this run throttled. As SCOREP_FILTERING_FILE, it leaves them out from the start.\n{rules}"
    );
    if let Err(cause) = std::fs::write(path, text) {
        messages::warn(format_args!("cannot write '{}'\n  cause: {cause}", path.display()));
    }
}

/// What follows a sentence: nothing, or a colon and the first few names.
fn list<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let count = names.len();
    let listed: Vec<_> = names.take(LISTED_NAMES).map(|name| format!("'{name}'")).collect();
    match count - listed.len() {
        _ if count == 0 => String::new(),
        0 => format!(": {}", listed.join(", ")),
        more => format!(": {} and {more} more", listed.join(", ")),
    }
}
