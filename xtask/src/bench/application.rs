//! Whole programs with default settings and no filter: what they lose, and whether the profile is true.

use std::path::{self, Path};
use std::{fs, thread};

use anyhow::{Context, Result, bail};

use super::lab::{Lab, Program, Series, interleave};
use super::report::{Comparison, Figure};
use super::truth;

const ROUNDS: usize = 7;
const SHARED_CORE_ROUNDS: usize = 3;

/// Programs that the user has built, so our choice of compiler plays no part.
pub fn measure_given(lab: &Lab) -> Result<Vec<Figure>> {
    if lab.compiler.c != "gcc" {
        return Ok(Vec::new());
    } else if lab.applications.is_empty() {
        println!("\napplications: there is no --application, so it is left out.");
    }
    let mut figures = Vec::new();
    for words in &lab.applications {
        let [plain, measured, arguments @ ..] = &words[..] else {
            bail!("--application needs two programs\n  help: give 'PLAIN MEASURED [ARGUMENT...]'");
        };
        let program = |tool, file| -> Result<_> {
            let mut program = Program::new(tool, path::absolute(file)?);
            program.arguments = arguments.to_vec();
            Ok(program)
        };
        let pair = [program(&lab.tools[0], plain)?, program(&lab.tools[1], measured)?];
        let name = Path::new(plain).file_name().context("a program needs a name")?;
        figures.extend(measure(lab, &name.to_string_lossy(), &pair, |_| Ok(()))?);
    }
    Ok(figures)
}

/// `programs` start with the plain build and ours. `check` gets what each timed run printed.
pub fn measure(
    lab: &Lab,
    name: &str,
    programs: &[Program],
    check: impl Fn(&str) -> Result<()>,
) -> Result<Vec<Figure>> {
    let mut traced = programs[..2].to_vec();
    traced[1].settings.push(("SCOREP_ENABLE_TRACING", "true".into()));
    let mut figures = Vec::new();
    for (mode, target, programs) in [("by default", 1.02, programs), ("traced", 1.05, &traced)] {
        let wall = interleave(ROUNDS, programs, |program| {
            let run = program.run(&[])?;
            check(&run.stdout).with_context(|| format!("under {}", program.tool.name()))?;
            Ok(run.seconds)
        })?;
        let cpu = share_a_core(&programs[..2], &lab.directory)?;
        for (clock, series) in [("wall time", wall), ("CPU time on a shared core", cpu)] {
            let title = format!("{name} {mode}, {clock}").leak();
            figures.push(Figure {
                title,
                unit: "s",
                comparison: Comparison::Ratio,
                target,
                series,
            });
        }
    }
    figures.push(truth::measure(name, &programs[0], &programs[1], &lab.directory)?);
    Ok(figures)
}

/// The programs run at once on one core, so even the fastest change in its speed hits all alike.
fn share_a_core(programs: &[Program], scratch: &Path) -> Result<Vec<Series>> {
    let cpu_seconds = |program: &Program| -> Result<f64> {
        let file = scratch.join(program.tool.name()).with_extension("seconds");
        let output = file.to_str().context("the checkout's path is not UTF-8")?;
        program.run(&["taskset", "--cpu-list", "0", "time", "--format=%U %S", "-o", output])?;
        fs::read_to_string(&file)?.split_whitespace().map(|it| Ok(it.parse::<f64>()?)).sum()
    };
    let series = |program: &Program| Series { tool: program.tool.clone(), values: Vec::new() };
    let mut all: Vec<_> = programs.iter().map(series).collect();
    for _ in 0..SHARED_CORE_ROUNDS {
        thread::scope(|scope| {
            let runs: Vec<_> = programs.iter().map(|it| scope.spawn(|| cpu_seconds(it))).collect();
            runs.into_iter().zip(&mut all).try_for_each(|(run, series)| {
                run.join().expect("a run does not panic").map(|it| series.values.push(it))
            })
        })?;
    }
    Ok(all)
}
