//! The files that say how a run was measured.

use std::path::Path;
use std::{fs, io};

use scorep_config::Settings;

use crate::session;

pub fn write(directory: &Path, settings: &Settings) -> io::Result<()> {
    fs::write(directory.join("MANIFEST.md"), manifest(settings))?;
    fs::write(directory.join("scorep.cfg"), settings.to_cfg())?;
    if let Some(selective) = session::selective() {
        fs::write(directory.join("scorep.selective"), &selective.text)?;
    }
    session::filter_text().map_or(Ok(()), |text| fs::write(directory.join("scorep.filter"), text))
}

fn manifest(settings: &Settings) -> String {
    let profile = super::Experiment::profile_name(settings);
    let files = [
        (true, "MANIFEST.md", "this list"),
        (true, "scorep.cfg", "every setting of the run, as shell assignments"),
        (settings.filtering_file.is_some(), "scorep.filter", "a copy of the filter"),
        (
            settings.selective_config_file.is_some(),
            "scorep.selective",
            "a copy of the choice of visits",
        ),
        (settings.enable_profiling, &profile, "the call-path profile, once the run has ended"),
        (
            settings.enable_tracing,
            "traces.otf2",
            "the file to open the trace by, once the run has ended",
        ),
        (settings.enable_tracing, "traces.def", "the trace's definitions"),
        (settings.enable_tracing, "traces/", "the trace's events, by thread"),
        (
            settings.records_anything() && settings.throttle,
            "throttled.filter",
            "a filter for the functions that were throttled, if any",
        ),
        (
            settings.records_anything(),
            "unfinished/",
            "until a normal end, what `scorep-recover` makes the results from",
        ),
    ];
    let mut text = String::from(
        "# Experiment\n\nscorep-rs made this directory for one run of a program.\n\n## Files\n\n",
    );
    for (_, name, content) in files.into_iter().filter(|&(is_expected, ..)| is_expected) {
        text += &format!("- `{name}`: {content}\n");
    }
    text += "\n## Variables that were set\n\n";
    let explicit = settings.explicit();
    if explicit.is_empty() {
        text += "None.\n";
    }
    for (name, value) in explicit {
        text += &format!("    {name}={}\n", value.replace('\n', "\n    "));
    }
    text
}
