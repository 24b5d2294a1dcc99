//! What a parallel region and a task cost, and whether threads slow each other's visits.

use anyhow::Result;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

const ROUNDS: usize = 7;

fn time(program: &Program, subject: &str, threads: u32) -> Result<f64> {
    let mut program = program.clone();
    program.arguments = vec![subject.to_owned(), threads.to_string()];
    program.settings.push(("SCOREP_THROTTLE", "off".into()));
    program.settings.push(("OMP_PROC_BIND", "spread".into()));
    program.printed_number()
}

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build_with_flags(lab.compiler.c, "openmp.c", &["-fopenmp"])?;
    // It knows nothing of OpenMP.
    programs.retain(|program| program.tool != Tool::Uftrace);
    let added = |title, subject, threads, target| -> Result<Figure> {
        let series = interleave(ROUNDS, &programs, |program| time(program, subject, threads))?;
        Ok(Figure { title, unit: "ns", comparison: Comparison::Difference, target, series })
    };
    let scaling = |program: &Program| Ok(time(program, "visit", 2)? / time(program, "visit", 1)?);
    Ok(vec![
        added("an empty parallel region on two threads", "region", 2, 250.0)?,
        added("creating and running an empty task on one thread", "task", 1, 150.0)?,
        added("the same on each of two threads at once", "task", 2, 150.0)?,
        Figure {
            title: "a visit on each of two threads, over one on a single thread",
            unit: "x",
            comparison: Comparison::None,
            target: 1.1,
            series: interleave(ROUNDS, &programs, scaling)?,
        },
    ])
}
