//! The run time of C++ that is made of small calls, with default settings and no filter.

use anyhow::{Result, ensure};

use super::lab::{Lab, Program, interleave};
use super::report::{Comparison, Figure};

/// The plain run is to last a second or more, with some room for noise.
const SECONDS: f64 = 1.2;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("call_heavy.cpp")?;
    let passes = passes_needed(programs[0].clone())?;
    for program in &mut programs {
        program.arguments = vec![passes.to_string()];
        // Like throttling, this keeps the short calls out, which would fill a gigabyte.
        program.uftrace_options = vec!["--time-filter", "2us"];
    }

    let checksum = programs[0].run(&[])?.stdout;
    let series = interleave(7, &programs, |program| {
        let run = program.run(&[])?;
        ensure!(run.stdout == checksum, "{} changed the result", program.tool.name());
        Ok(run.seconds)
    })?;
    let title = "virtual calls, qsort and std::map, with default settings and no filter";
    Ok(vec![Figure { title, unit: "s", comparison: Comparison::Ratio, target: 1.05, series }])
}

fn passes_needed(mut plain: Program) -> Result<f64> {
    const TRIAL_PASSES: f64 = 50.0;
    plain.arguments = vec![TRIAL_PASSES.to_string()];
    Ok((TRIAL_PASSES * SECONDS / plain.run(&[])?.seconds).ceil())
}
