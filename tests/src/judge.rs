//! pycubexr as the outside judge of our profiles, in one process that serves a whole suite.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

/// What pycubexr finds in a profile.
#[derive(Deserialize)]
pub struct Reading {
    /// The region name of each call node.
    pub regions: Vec<String>,
    pub locations: Vec<String>,
    /// Values by metric name, call node and location. Metrics without data are absent.
    pub metrics: BTreeMap<String, Vec<Vec<f64>>>,
    warnings: Vec<String>,
}

pub fn read(profile: &Path) -> Result<Reading> {
    let reading = read_despite_warnings(profile)?;
    ensure!(reading.warnings.is_empty(), "pycubexr warns of {profile:?}: {:?}", reading.warnings);
    Ok(reading)
}

/// For files that others wrote.
pub fn read_despite_warnings(profile: &Path) -> Result<Reading> {
    static JUDGE: LazyLock<Mutex<Judge>> = LazyLock::new(|| Mutex::new(Judge::start()));
    let answer = JUDGE.lock().expect("asking never panics").ask(profile)?;
    serde_json::from_str::<Result<Reading, String>>(&answer)
        .context("tests/judge.py gave no answer")?
        .map_err(|error| anyhow!("pycubexr cannot read '{}':\n{error}", profile.display()))
}

/// Ends by itself when our end of its input closes.
struct Judge {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Judge {
    fn start() -> Self {
        let mut process = crate::python()
            .arg(xtask::checkout::root().join("tests/judge.py"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Python starts");
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Self { process, answers }
    }

    fn ask(&mut self, profile: &Path) -> Result<String> {
        writeln!(self.process.stdin.as_mut().expect("it is piped"), "{}", profile.display())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        Ok(answer)
    }
}
