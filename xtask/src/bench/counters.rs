//! The cost of a visit with counters, against the system calls that read them.

use anyhow::Result;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let figure = |(title, variable, names): (_, _, &str)| {
        let mut programs = lab.build("counted.c")?;
        programs.retain(|program| program.tool != Tool::Uftrace);
        for program in &mut programs {
            program.settings.extend([("SCOREP_THROTTLE", "off".into()), (variable, names.into())]);
        }
        programs[0].arguments = vec![names.to_owned()];
        let series = interleave(7, &programs, Program::printed_number)?;
        Ok(Figure { title, unit: "ns", comparison: Comparison::Ratio, target: 2.0, series })
    };
    [
        ("a visit with ru_utime, against two getrusage", "SCOREP_METRIC_RUSAGE", "ru_utime"),
        ("a visit with task-clock, against two reads of it", "SCOREP_METRIC_PERF", "task-clock"),
    ]
    .into_iter()
    .map(figure)
    .collect()
}
