//! The cost of one recorded visit, against the two clock readings that it cannot do without.

use anyhow::Result;

use super::lab::{Lab, Program, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("calls.c")?;
    programs[0].arguments.push("clock".to_owned());
    for program in &mut programs {
        program.settings.push(("SCOREP_THROTTLE", "off".into()));
    }
    Ok(vec![Figure {
        title: "a timed visit with throttling off, against two rdtsc in the plain build",
        unit: "ns",
        comparison: Comparison::Ratio,
        target: 1.8,
        series: interleave(7, &programs, Program::printed_number)?,
    }])
}
