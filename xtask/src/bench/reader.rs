//! How fast our OTF2 reader is beside the OTF2 library's, on one thread.

use std::time::Instant;

use anyhow::{Context, Result};
use xtask::install::Installation;
use xtask::process;

use super::lab::{Lab, Series, Tool};
use super::report::{Comparison, Figure};

const VISITS: f64 = 1e7;
const ROUNDS: usize = 5;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // The compiler makes no difference to the trace.
    if lab.compiler.c != "gcc" {
        return Ok(Vec::new());
    }
    let mut program = lab.build("visits.c")?.swap_remove(1);
    program.arguments = vec![VISITS.to_string()];
    program.settings.push(("SCOREP_THROTTLE", "off".into()));
    program.settings.push(("SCOREP_ENABLE_TRACING", "true".into()));
    let anchor = program.run_and_keep()?.join("traces.otf2");

    let theirs = which::which("otf2-print").context("this needs the OTF2 library's otf2-print")?;
    let ours = Installation::optimised()?.path("otf2-print");
    let mut all = [(Tool::Plain, theirs), (program.tool, ours)]
        .map(|(tool, command)| (command, Series { tool, values: Vec::new() }));
    for _ in 0..ROUNDS {
        for (command, series) in &mut all {
            let mut command = process::isolated(command);
            let start = Instant::now();
            process::read(command.arg("--silent").arg(&anchor).env("OTF2_PRINT_BUILTIN", "1"))?;
            series.values.push(start.elapsed().as_secs_f64() * 1e9 / (2.0 * VISITS));
        }
    }
    Ok(vec![Figure {
        title: "reading an event with otf2-print --silent; plain is the OTF2 library's",
        unit: "ns",
        comparison: Comparison::Ratio,
        target: 0.33,
        series: all.map(|(_, series)| series).into(),
    }])
}
