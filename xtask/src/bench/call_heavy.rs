//! The run time of C++ that is made of small calls, with default settings and no filter.

use anyhow::{Result, ensure};

use super::application;
use super::lab::{Lab, Program};
use super::report::Figure;

/// Long enough for GNU time, which counts hundredths, to show half a percent.
const SECONDS: f64 = 3.0;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("call_heavy.cpp")?;
    let passes = passes_needed(programs[0].clone())?;
    for program in &mut programs {
        program.arguments = vec![passes.to_string()];
        // Like throttling, this keeps the short calls out, which would fill a gigabyte.
        program.uftrace_options = vec!["--time-filter", "2us"];
    }

    let checksum = programs[0].run(&[])?.stdout;
    application::measure(lab, "virtual calls, qsort and std::map", &programs, |printed| {
        ensure!(printed == checksum, "the result has changed");
        Ok(())
    })
}

fn passes_needed(mut plain: Program) -> Result<f64> {
    const TRIAL_PASSES: f64 = 50.0;
    plain.arguments = vec![TRIAL_PASSES.to_string()];
    Ok((TRIAL_PASSES * SECONDS / plain.run(&[])?.seconds).ceil())
}
