//! The cost of one visit of a user region, against the two clock readings that it needs.

use anyhow::Result;
use xtask::checkout;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // It comes last, so that each tool finds its own header.
    let headers = format!("-idirafter{}", checkout::root().join("runtime/include").display());
    let mut programs = lab.build_marked("user_regions.c", &[&headers])?;
    programs.retain(|program| program.tool != Tool::Uftrace);
    let figure = |(title, shape, target): (_, &str, _)| {
        programs.iter_mut().for_each(|program| program.arguments = vec![shape.to_owned()]);
        programs[0].arguments = vec!["clock".to_owned()];
        let series = interleave(7, &programs, Program::printed_number)?;
        Ok(Figure { title, unit: "ns", comparison: Comparison::Ratio, target, series })
    };
    [
        ("a user region by handle, against two rdtsc in the plain build", "handle", 2.5),
        ("the same when every other visit holds the next", "nested", 2.5),
        ("the same with a fresh handle for every visit", "fresh", 4.0),
    ]
    .into_iter()
    .map(figure)
    .collect()
}
