//! The speed and the memory of the trace analysis.

use std::fs;
use std::path::Path;

use anyhow::Result;
use xtask::install::Installation;

use super::halo_trace;
use super::lab::{Cost, Lab, Series, Tool};
use super::report::{Comparison, Figure};

const SHORT: u64 = 10_000_000;
const ROUNDS: usize = 3;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // No compiler is involved.
    if lab.compiler.c != "gcc" {
        return Ok(Vec::new());
    }
    let scout = Installation::optimised()?.path("scout");
    let [short, long] = ["short", "long"].map(|name| lab.directory.join(name).join("traces.otf2"));
    halo_trace::write(&short, SHORT)?;
    let events = halo_trace::write(&long, 10 * SHORT)? as f64;

    let run = |anchor: &Path, flags: &[&str]| {
        let arguments: Vec<_> = flags.iter().map(Path::new).chain([anchor]).collect();
        Cost::of(&scout, &arguments, &lab.directory).map(|(cost, _)| cost)
    };
    let [mut per_event, mut growth, mut megabytes] = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        per_event.push(run(&long, &["--single-pass", "--threads=1"])?.seconds * 1e9 / events);
        let (short, long) = (run(&short, &[])?, run(&long, &[])?);
        growth.push(long.seconds / short.seconds);
        megabytes.push(long.megabytes);
    }
    fs::remove_dir_all(lab.directory.join("long"))?;

    let figure = |title, unit, target, values| Figure {
        title,
        unit,
        comparison: Comparison::None,
        target,
        series: vec![Series { tool: Tool::Ours(scout.clone()), values }],
    };
    Ok(vec![
        figure("finding wait states on one core, per event", "ns", 100.0, per_event),
        figure(
            "the whole analysis of 100 million events over that of 10 million",
            "x",
            11.0,
            growth,
        ),
        figure("its peak resident memory", "MB", 1000.0, megabytes),
    ])
}
