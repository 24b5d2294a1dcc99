//! The command line of `otf2-print`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use otf2::{Listing, LocationRef};

/// Prints an OTF2 trace: by default its events, in the order of time.
///
/// If another otf2-print is on the PATH, that one runs instead, unless OTF2_PRINT_BUILTIN=1.
#[derive(Parser)]
#[command(name = "otf2-print", version = crate::hand_over::VERSION, args_override_self = true)]
pub struct Options {
    /// Print the anchor file, the global definitions and the events
    #[arg(short = 'A', long)]
    show_all: bool,
    /// Print the global definitions
    #[arg(short = 'G', long)]
    show_global_defs: bool,
    /// Print the anchor file
    #[arg(short = 'I', long)]
    show_info: bool,
    /// Print each location's tables from its own ids to the global ones
    #[arg(short = 'M', long)]
    show_mappings: bool,
    /// Print each location's clock offsets
    #[arg(short = 'C', long)]
    show_clock_offsets: bool,
    /// How to print times
    #[arg(long, value_name = "FORMAT", default_value = "plain")]
    timestamps: Timestamps,
    /// Read only the location with this id
    #[arg(short = 'L', long, value_name = "ID")]
    location: Option<u64>,
    /// Wait for Enter after every N events
    #[arg(short, long, value_name = "N")]
    step: Option<NonZeroU64>,
    /// Print only the events from MIN to MAX, both included, in plain ticks
    #[arg(long, num_args = 2, value_names = ["MIN", "MAX"], action = clap::ArgAction::Set)]
    time: Option<Vec<u64>>,
    /// Read and check all events, but print none
    #[arg(long)]
    silent: bool,
    /// Print the stack below each calling-context event: + newly entered, * still running, ? unknown
    #[arg(long)]
    unwind_calling_context: bool,
    /// Print ids and times as the locations wrote them
    #[arg(long, conflicts_with_all = ["show_mappings", "show_clock_offsets"])]
    no_local_defs: bool,
    /// Has no effect, since every fault is an error; also -Werror
    #[arg(long)]
    warnings_as_errors: bool,
    /// The trace's anchor file, usually traces.otf2
    #[arg(value_name = "ANCHORFILE")]
    pub anchor: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Timestamps {
    /// Ticks of the trace's clock
    Plain,
    /// Ticks since the start of the trace
    Offset,
}

impl Options {
    /// Also takes the two spellings that clap has no way to declare: `-Werror` and `--time=MIN,MAX`.
    pub fn from_command_line() -> Self {
        let mut words = Vec::new();
        for word in std::env::args_os() {
            match word.to_str() {
                Some("-Werror") => words.push("--warnings-as-errors".into()),
                Some(time) if time.starts_with("--time=") => {
                    words.extend(time.split(['=', ',']).map(Into::into));
                }
                _ => words.push(word),
            }
        }
        let options = Self::parse_from(words);
        if let Some([min, max]) = options.time.as_deref()
            && min > max
        {
            let problem = format!("--time: MIN ({min}) is greater than MAX ({max})");
            Self::command().error(ErrorKind::ValueValidation, problem).exit();
        }
        options
    }

    pub fn listing(&self) -> Listing {
        let sections =
            [self.show_info, self.show_global_defs, self.show_mappings, self.show_clock_offsets];
        Listing {
            anchor: self.show_all || self.show_info,
            definitions: self.show_all || self.show_global_defs,
            mappings: self.show_mappings,
            clock_offsets: self.show_clock_offsets,
            events: self.show_all || !sections.contains(&true),
            silent: self.silent,
            location: self.location.map(LocationRef),
            times: self.time.as_ref().map(|bounds| bounds[0]..=bounds[1]),
            step: self.step,
            relative_times: self.timestamps == Timestamps::Offset,
            stacks: self.unwind_calling_context,
            untranslated: self.no_local_defs,
        }
    }
}
