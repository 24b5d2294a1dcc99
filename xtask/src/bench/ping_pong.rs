//! What the MPI adapter adds to the shortest message.

use anyhow::Result;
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
    let latency = |it: &Program| Ok(it.run(&["mpirun", "-n", "2"])?.stdout.trim().parse()?);
    Ok(vec![Figure {
        title: "a message of one byte between two ranks, with a profile",
        unit: "ns",
        comparison: Comparison::Difference,
        target: 90.0,
        series: interleave(7, &programs, latency)?,
    }])
}
