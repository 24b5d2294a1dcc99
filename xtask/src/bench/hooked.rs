//! What memory and I/O recording add to a call of the C library, when they are off and on.

use anyhow::Result;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("library_calls.c")?;
    programs.retain(|program| program.tool != Tool::Uftrace);
    let figure = |(title, calls, variable, target): (_, &str, Option<_>, _)| {
        let mut programs = programs.clone();
        for program in &mut programs {
            program.arguments = vec![calls.to_owned()];
            program.settings.extend(variable.map(|name| (name, "true".into())));
        }
        let series = interleave(7, &programs, Program::printed_number)?;
        Ok(Figure { title, unit: "ns", comparison: Comparison::Difference, target, series })
    };
    [
        ("a malloc or free while memory recording is off", "memory", None, 2.0),
        ("a buffered fwrite while I/O recording is off", "io", None, 2.0),
        ("a recorded malloc or free", "memory", Some("SCOREP_MEMORY_RECORDING"), 300.0),
        ("a recorded fwrite", "io", Some("SCOREP_IO_POSIX"), 300.0),
    ]
    .into_iter()
    .map(figure)
    .collect()
}
