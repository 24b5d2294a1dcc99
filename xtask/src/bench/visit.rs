//! The cost of one recorded visit, against the two clock readings that it cannot do without.

use anyhow::Result;

use super::lab::{Lab, Program, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("calls.c")?;
    programs.iter_mut().for_each(|it| it.settings.push(("SCOREP_THROTTLE", "off".into())));
    let figure = |(title, shape): (_, &str)| {
        for program in &mut programs {
            program.arguments = vec![shape.to_owned()];
        }
        programs[0].arguments = vec!["clock".to_owned()];
        let series = interleave(7, &programs, Program::printed_number)?;
        Ok(Figure { title, unit: "ns", comparison: Comparison::Ratio, target: 1.8, series })
    };
    [
        ("a timed visit with throttling off, against two rdtsc in the plain build", "flat"),
        ("the same when every other visit holds the next", "nested"),
    ]
    .into_iter()
    .map(figure)
    .collect()
}
