//! Shows how far a trace analysis is, once it has taken long enough to make the user wonder.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// A bar on standard error, if that is a terminal. It is gone when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    start: Instant,
    stage: Mutex<&'static str>,
    names_stages: bool,
}

impl Progress {
    /// With `names_stages`, it also prints a line for each stage.
    pub fn new(names_stages: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:26} [{wide_bar}] {percent:>3}%");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, start: Instant::now(), stage: Mutex::new(""), names_stages }
    }
}

impl scorep_waits::Visitor for Progress {
    fn progress(&self, stage: &'static str, done: u64, total: u64) {
        let (Ok(mut current), elapsed) = (self.stage.lock(), self.start.elapsed()) else { return };
        if std::mem::replace(&mut *current, stage) != stage && self.names_stages {
            self.bar.suspend(|| eprintln!("{:8.3} s  {stage}", elapsed.as_secs_f64()));
        }
        if elapsed > PATIENCE {
            self.bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
            self.bar.set_message(stage);
        }
    }
}
