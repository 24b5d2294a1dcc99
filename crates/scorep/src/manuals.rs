//! Man pages and shell completions, made from the definitions that the commands parse by.

use std::path::Path;
use std::{fs, io};

use anyhow::{Result, anyhow};
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use scorep_driver::wrapper;

use crate::cli;

/// One row for each command.
pub const COMMANDS: &[fn() -> Command] = &[
    cli::tables::scorep,
    cli::tables::config,
    cli::tables::wrapper,
    cli::run::command,
    cli::preload_init::Arguments::command,
    cli::info::Info::command,
    cli::score::Arguments::command,
    cli::scout::Arguments::command,
    scorep_report_command::Arguments::command,
    cli::recover::Arguments::command,
    scorep_workflow::scalasca::command,
    scorep_workflow::skin::command,
    scorep_workflow::scan::Options::command,
    scorep_workflow::square::Options::command,
    scorep_otf_profiler::Options::command,
    || scorep_otf_profiler::Options::command().name("otf-profiler-mpi"),
    cli::otf2_print::Options::command,
    scorep_cube_tools::algebra::Mean::command,
    scorep_cube_tools::algebra::Merge::command,
    scorep_cube_tools::algebra::Diff::command,
    scorep_cube_tools::info::Arguments::command,
    scorep_cube_tools::stat::Arguments::command,
    scorep_cube_tools::remap::Arguments::command,
    scorep_cube_tools::dump::Arguments::command,
    scorep_cube_tools::calltree::Arguments::command,
];

/// Where each shell looks below `share`; `*` is the command.
const COMPLETIONS: &[(Shell, &str)] = &[
    (Shell::Bash, "bash-completion/completions/*"),
    (Shell::Fish, "fish/vendor_completions.d/*.fish"),
    (Shell::Zsh, "zsh/site-functions/_*"),
];

/// Writes them for all commands below `<prefix>/share`.
pub fn install(prefix: &Path) -> Result<()> {
    let share = prefix.join("share");
    let written = COMMANDS.iter().try_for_each(|command| write_all(command(), &share));
    written.and_then(|()| refer_to_shared_pages(&share)).map_err(|cause| {
        anyhow!(
            "cannot write the manuals to '{}'\n  cause: {cause}\n  \
             help: choose a prefix that you can write to",
            share.display()
        )
    })
}

fn refer_to_shared_pages(share: &Path) -> io::Result<()> {
    let wrappers = wrapper::COMPILERS.iter().chain(wrapper::ARCHIVERS);
    let wrappers = wrappers.map(|name| (format!("scorep-{name}"), wrapper::MAKER));
    let scouts = cli::scout::VARIANTS.map(|name| (name.to_owned(), cli::scout::NAME));
    wrappers.chain(scouts).try_for_each(|(name, page)| {
        write(&share.join(format!("man/man1/{name}.1")), format!(".so man1/{page}.1\n").as_bytes())
    })
}

fn write_all(mut command: Command, share: &Path) -> io::Result<()> {
    let name = command.get_name().to_owned();
    for (shell, place) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(*shell, &mut command, &name, &mut script);
        // For Bash, clap_complete 4.6 spells a name with a `-` in two ways that then fail to match.
        let [wrong, right] = ["__subcmd__", "__"].map(|dash| name.replace('-', dash));
        let script = String::from_utf8_lossy(&script).replace(&wrong, &right);
        write(&share.join(place.replace('*', &name)), script.as_bytes())?;
    }
    write_pages(&command, share)
}

/// A subcommand's page is named like `scorep-info-doctor`.
fn write_pages(command: &Command, share: &Path) -> io::Result<()> {
    let man = Man::new(command.clone()).source(concat!("scorep-rs ", env!("CARGO_PKG_VERSION")));
    let mut page = Vec::new();
    man.render(&mut page)?;
    write(&share.join("man/man1").join(man.get_filename()), &page)?;
    command.get_subcommands().try_for_each(|subcommand| write_pages(subcommand, share))
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, bytes)
}
