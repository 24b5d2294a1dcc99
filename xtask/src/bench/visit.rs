//! The cost of one recorded visit, against the two clock readings that it cannot do without.

use anyhow::Result;

use super::lab::{Lab, Program, interleave};
use super::report::{Comparison, Figure};

/// The title, the argument of `calls.c`, and the target.
const SHAPES: [(&str, &str, f64); 3] = [
    ("a timed visit with throttling off, against two rdtsc in the plain build", "flat", 1.4),
    ("the same when every other visit holds the next", "nested", 1.4),
    ("the same on 10,000 call paths, whose callers have 200 callees", "wide", 2.0),
];

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("calls.c")?;
    programs.iter_mut().for_each(|it| it.settings.push(("SCOREP_THROTTLE", "off".into())));
    let figure = |(title, shape, target): (_, &str, _)| {
        for program in &mut programs {
            program.arguments = vec![shape.to_owned()];
        }
        programs[0].arguments = vec!["clock".to_owned()];
        let series = interleave(15, &programs, Program::printed_number)?;
        Ok(Figure { title, unit: "ns", comparison: Comparison::Ratio, target, series })
    };
    SHAPES.into_iter().map(figure).collect()
}
