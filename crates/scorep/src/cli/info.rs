//! The command line of `scorep-info`.

use std::path::PathBuf;

use clap::{Args, Parser};

/// Describe and check this installation
#[derive(Parser)]
#[command(name = "scorep-info", disable_help_subcommand = true)]
pub enum Info {
    /// Show what this build supports, and the compilers on this host
    ConfigSummary,
    /// List the SCOREP_* variables that a measured program reads
    ConfigVars(Variables),
    /// Build and run a tiny program with each compiler and MPI, and say what works
    Doctor {
        /// Try only these; by default, all of the usual names on PATH
        #[arg(value_name = "COMPILER")]
        compilers: Vec<String>,
    },
    /// Write the man pages and shell completions below a prefix
    InstallManuals {
        /// Such as ~/.local
        prefix: PathBuf,
    },
    /// List the features of Score-P that this build lacks
    OpenIssues,
    /// Show the licence
    License,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Variables {
    /// Describe them, as is the default
    #[arg(long)]
    pub full: bool,
    /// Print their current values as shell assignments
    #[arg(long)]
    pub values: bool,
    /// Describe them, and the syntax of values, in Markdown
    #[arg(long)]
    pub doxygen: bool,
}
