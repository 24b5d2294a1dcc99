//! Runs a command, and both shows and keeps its output.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::Result;
use shared_child::SharedChild;
use shared_child::unix::SharedChildExt;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::note;
use crate::commands;

/// Without `errors`, standard error is merged into standard output. Returns the status as a shell
/// would give it.
///
/// A command that is told to end must be able to save its results, which a broken pipe would
/// prevent. So `SIGINT`, which a terminal sends to all, is outlived, and `SIGTERM` is passed on.
pub fn run(mut command: Command, output: &File, errors: Option<&File>) -> Result<u8> {
    let (output_pipe, writer) = io::pipe()?;
    command.stderr(writer.try_clone()?).stdout(writer);
    let (error_pipe, writer) = io::pipe()?;
    if errors.is_some() {
        command.stderr(writer);
    }
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let spawned = SharedChild::spawn(&mut command);
    let child = spawned.map_err(|cause| commands::cannot_run(&command, cause))?;
    // It holds the writing ends of the pipes.
    drop(command);

    let watch = signals.handle();
    let status = thread::scope(|scope| {
        scope.spawn(|| {
            for signal in signals.forever().filter(|&signal| signal == SIGTERM) {
                _ = child.send_signal(signal);
            }
        });
        if let Some(errors) = errors {
            scope.spawn(move || copy(error_pipe, io::stderr(), errors));
        }
        copy(output_pipe, io::stdout(), output);
        let status = child.wait();
        watch.close();
        status
    });
    Ok(as_number(status?))
}

/// Whether `SIGINT` and `SIGTERM` end this process. Once [`run`] has caught them they would be
/// ignored for good, unless this restores their effect.
pub struct Stoppable(Arc<AtomicBool>);

impl Stoppable {
    pub fn new() -> io::Result<Self> {
        let flag = Arc::new(AtomicBool::new(true));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&flag))?;
        }
        Ok(Self(flag))
    }

    pub fn except_in<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.store(false, Ordering::SeqCst);
        let outcome = work();
        self.0.store(true, Ordering::SeqCst);
        outcome
    }
}

/// Reads to the end whatever happens to either copy, so that the program is never held up.
fn copy(mut pipe: impl Read, mut screen: impl Write, mut log: &File) {
    let mut buffer = vec![0; 1 << 16];
    let mut logged = Ok(());
    loop {
        let bytes = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(count) => &buffer[..count],
        };
        _ = screen.write_all(bytes).and_then(|()| screen.flush());
        logged = logged.and_then(|()| log.write_all(bytes));
    }
    if let Err(cause) = logged {
        note(format_args!("Warning: the log is incomplete: {cause}"));
    }
}

fn as_number(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}
