//! What is left of a function's probes once it is filtered or throttled.

use std::fs;

use anyhow::Result;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut filtered = lab.build("calls.c")?;
    // The other tools do not throttle.
    let mut throttled = filtered.clone();
    throttled.retain(|program| matches!(program.tool, Tool::Plain | Tool::Ours(_)));

    let filter = lab.directory.join("empty.filter");
    fs::write(&filter, "SCOREP_REGION_NAMES_BEGIN EXCLUDE empty SCOREP_REGION_NAMES_END\n")?;
    for program in &mut filtered {
        program.settings.push(("SCOREP_FILTERING_FILE", filter.clone().into()));
        program.settings.push(("SCOREP_THROTTLE", "off".into()));
        program.uftrace_options = vec!["--notrace", "empty"];
    }

    Ok(vec![
        figure("a call of a filtered function", &filtered)?,
        figure("a call of a throttled function", &throttled)?,
    ])
}

fn figure(title: &'static str, programs: &[Program]) -> Result<Figure> {
    let series = interleave(7, programs, Program::printed_number)?;
    Ok(Figure { title, unit: "ns", comparison: Comparison::Difference, target: 0.5, series })
}
