//! What the MPI adapter adds to the shortest message.

use anyhow::{Context, Result};
use xtask::mpi::LAUNCH_ANYWHERE;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // No function probe is involved, so one compiler will do.
    if lab.compiler.c != "gcc" || !super::is_installed("mpicc") {
        return Ok(Vec::new());
    }
    let mut programs = lab.build_with("mpicc", "ping_pong.c")?;
    programs.retain(|program| program.tool != Tool::Uftrace);
    let as_root = LAUNCH_ANYWHERE.iter().filter(|(name, _)| name.contains("ROOT"));
    for program in &mut programs {
        program.settings.extend(as_root.clone().map(|&(name, value)| (name, value.into())));
    }
    let number = |it: &Program| Ok(it.run(&["mpirun", "-n", "2"])?.stdout.trim().parse()?);
    let mut clock = programs[0].clone();
    clock.arguments = vec!["clock".into()];
    programs.push(clock);
    let mut series = interleave(9, &programs, number)?;
    let floor = series.pop().context("the clock has a series")?;
    let plain = series.remove(0);
    for tool in &mut series {
        tool.values.iter_mut().zip(&plain.values).for_each(|(value, plain)| *value -= plain);
    }
    series.insert(0, floor);
    Ok(vec![Figure {
        title: "what a profile adds to a message of one byte between two ranks, against two rdtsc",
        unit: "ns",
        comparison: Comparison::Ratio,
        target: 4.0,
        series,
    }])
}
