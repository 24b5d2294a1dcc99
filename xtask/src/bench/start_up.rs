//! The time and memory of a whole run that does nothing but start and write its results.

use anyhow::Result;

use super::lab::{Lab, Program, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let programs = lab.build("small.c")?;
    let milliseconds = interleave(15, &programs, |program| Ok(program.run(&[])?.seconds * 1e3))?;
    let megabytes = interleave(3, &programs, Program::peak_megabytes)?;

    let figure = |title, unit, target, series| Figure {
        title,
        unit,
        comparison: Comparison::None,
        target,
        series,
    };
    Ok(vec![
        figure("the whole run of a small serial program", "ms", 20.0, milliseconds),
        figure("its peak resident memory", "MB", 10.0, megabytes),
    ])
}
