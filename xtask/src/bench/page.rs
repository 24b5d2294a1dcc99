//! The size and the speed of the report's page for a long trace.

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xtask::browser::Browser;
use xtask::install::Installation;
use xtask::process;

use super::halo_trace;
use super::lab::{Lab, Series, Tool};
use super::report::{Comparison, Figure};

const EVENTS: u64 = 100_000_000;
const ROUNDS: usize = 5;

/// Zooms in 16 times and out again, and gives the milliseconds of the slowest frame. Reading a
/// pixel makes the browser finish the drawing.
const SLOWEST_REDRAW: &str = r#"(async () => {
  const canvas = document.getElementById("timeline");
  const frame = (job) => new Promise((done) => requestAnimationFrame(() => done(job())));
  let slowest = 0;
  for (const key of "+".repeat(16) + "-".repeat(16)) {
    const start = frame(() => performance.now());
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const end = frame(() => canvas.getContext("2d").getImageData(0, 0, 1, 1) && performance.now());
    slowest = Math.max(slowest, (await end) - (await start));
  }
  return slowest;
})()"#;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // No compiler is involved.
    if lab.compiler.c != "gcc" {
        return Ok(Vec::new());
    }
    let command = Installation::optimised()?.path("scorep-report");
    let (trace, page) = (lab.directory.join("long"), lab.directory.join("report.html"));
    halo_trace::write(&trace.join("traces.otf2"), EVENTS)?;
    process::read(process::isolated(&command).arg(&trace).arg("--html").arg(&page))?;
    fs::remove_dir_all(trace)?;

    let mut browser = Browser::start()?;
    let [mut opening, mut redraw] = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        let start = Instant::now();
        browser.open(&page, "view=timeline")?;
        opening.push(start.elapsed().as_secs_f64());
        ensure!(browser.complaints.is_empty(), "the page has errors: {:?}", browser.complaints);
        redraw.push(browser.evaluate(SLOWEST_REDRAW)?.as_f64().context("no time was taken")?);
        // The measurement's own reading of pixels draws a warning.
        browser.complaints.clear();
    }
    let figure = |title, unit, target, values| Figure {
        title,
        unit,
        comparison: Comparison::None,
        target,
        series: vec![Series { tool: Tool::Ours(command.clone()), values }],
    };
    let megabytes = page.metadata()?.len() as f64 / 1e6;
    Ok(vec![
        figure("the page for 100 million events", "MB", 20.0, vec![megabytes]),
        figure("opening it on the timeline", "s", 2.0, opening),
        figure("its slowest redraw while zooming", "ms", 50.0, redraw),
    ])
}
