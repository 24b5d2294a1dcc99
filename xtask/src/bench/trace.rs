//! What tracing costs in time and memory, with the writing of the files.

use anyhow::Result;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

const TIMED_VISITS: f64 = 2e7;
const VISITS_FOR_MEMORY: f64 = 1e8;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("visits.c")?;
    for program in &mut programs {
        program.arguments = vec![TIMED_VISITS.to_string()];
        program.settings.push(("SCOREP_THROTTLE", "off".into()));
        program.settings.push(("SCOREP_ENABLE_TRACING", "true".into()));
    }
    programs[0].arguments.push("clock".to_owned());
    let per_visit = |program: &Program| Ok(program.run(&[])?.seconds * 1e9 / TIMED_VISITS);
    let time = Figure {
        title: "a visit with profile and trace, the whole run included, against two rdtsc",
        unit: "ns",
        comparison: Comparison::Ratio,
        target: 2.5,
        series: interleave(5, &programs, per_visit)?,
    };

    programs.retain(|program| matches!(program.tool, Tool::Plain | Tool::Ours(_)));
    programs.iter_mut().for_each(|it| it.arguments = vec![VISITS_FOR_MEMORY.to_string()]);
    let memory = Figure {
        title: "peak resident memory while tracing 100 million visits",
        unit: "MB",
        comparison: Comparison::None,
        target: 64.0,
        series: interleave(1, &programs, Program::peak_megabytes)?,
    };
    Ok(vec![time, memory])
}
