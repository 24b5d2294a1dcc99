//! The time and memory of a whole run that does nothing but start and write its results.

use std::fs;

use anyhow::{Context, Result};

use super::lab::{Lab, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let programs = lab.build("small.c")?;
    let milliseconds = interleave(15, &programs, |program| Ok(program.run(&[])?.seconds * 1e3))?;
    // A child's peak starts from its parent's, so the parent must be smaller than we are.
    let megabytes = interleave(3, &programs, |program| {
        program.run(&["time", "--format=%M", "--output=peak"]).context("this needs GNU time")?;
        let kibibytes: f64 = fs::read_to_string(lab.directory.join("peak"))?.trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    })?;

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
