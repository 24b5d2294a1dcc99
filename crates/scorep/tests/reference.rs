//! Makes `docs/commands.md` from the definitions that the commands parse by, and keeps it current.

use std::path::Path;
use std::{env, fs};

use clap::{Arg, Command};

const UPDATE: &str = "`UPDATE_EXPECT=1 cargo test -p scorep --test reference`";

/// The start of a command's name, and the page that explains it. The first that fits counts.
const PAGES: &[(&str, &str)] = &[
    ("scorep-config", "query-tools.md#scorep-config"),
    ("scorep-info", "query-tools.md#scorep-info"),
    ("scorep-wrapper", "build-systems.md#wrappers"),
    ("scorep-run", "scorep-run.md"),
    ("scorep-preload-init", "scorep-run.md#scorep-preload-init"),
    ("scorep-score", "scorep-score.md"),
    ("scorep-report", "report.md"),
    ("scorep-recover", "crashes.md#scorep-recover"),
    ("scorep", "driver.md"),
    ("scout", "scout.md"),
    ("scalasca", "scalasca.md"),
    ("skin", "scalasca.md#skin"),
    ("scan", "scalasca.md#scan"),
    ("square", "scalasca.md#square"),
    ("otf-profiler", "otf-profiler.md"),
    ("otf2-print", "trace.md#otf2-print"),
    ("cube_", "cube-commands.md"),
];

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/commands.md");
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, reference()).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap();
    assert!(stored == reference(), "docs/commands.md is stale: run {UPDATE}");
}

fn reference() -> String {
    let mut commands: Vec<_> = scorep::manuals::COMMANDS.iter().map(|make| make()).collect();
    commands.iter_mut().for_each(Command::build);
    let links = commands.iter().map(|command| format!("[`{0}`](#{0})", command.get_name()));
    let mut text = format!(
        "# Commands\n\n<!-- Made from the commands' definitions by {UPDATE}. -->\n\n\
         Every command also has `--help` and a man page. [Settings](settings.md) has the \
         variables.\n\n{}\n",
        links.collect::<Vec<_>>().join(",\n")
    );
    for command in &mut commands {
        let name = command.get_name();
        let (_, page) = PAGES.iter().find(|(start, _)| name.starts_with(start)).expect(name);
        text += &format!("\n## {name}\n\n{} [More]({page}).\n", about(command));
        text += &details(command);
        for subcommand in command.get_subcommands_mut().filter(|it| it.get_name() != "help") {
            let name = subcommand.get_bin_name().unwrap();
            text += &format!("\n### {name}\n\n{}\n", about(subcommand));
            text += &details(subcommand);
        }
    }
    text
}

fn about(command: &Command) -> String {
    sentences(&command.get_long_about().or(command.get_about()).unwrap().to_string())
}

/// The usage, a table of the arguments, and what the help says after them.
fn details(command: &mut Command) -> String {
    let usage =
        command.render_usage().to_string().replace("Usage: ", "").replace("\n       ", "\n");
    let mut text = format!("\n```text\n{usage}\n```\n");
    let is_shown = |it: &&Arg| !it.is_hide_set() && it.get_long() != Some("help");
    let rows: String = command.get_arguments().filter(is_shown).map(rows).collect();
    if !rows.is_empty() {
        text += &format!("\n| Argument | Meaning |\n| --- | --- |\n{rows}");
    }
    // The man page of `scorep` goes on with the variables, which have their own page here.
    let closing = command.get_after_help().or(command.get_after_long_help());
    if let Some(closing) = closing.filter(|_| command.get_name() != "scorep") {
        let lines: Vec<_> =
            closing.to_string().lines().map(|it| it.trim_end().to_owned()).collect();
        text += &format!("\n```text\n{}\n```\n", lines.join("\n"));
    }
    text
}

/// One row, or one for each value if only the values are explained.
fn rows(argument: &Arg) -> String {
    let row = |spelling: &str, meaning: &str| {
        format!("| `{}` | {} |\n", spelling.replace('|', "\\|"), meaning.replace('|', "\\|"))
    };
    let values = argument.get_possible_values();
    let values: Vec<_> = values.iter().filter(|value| !value.is_hide_set()).collect();
    let Some(help) = argument.get_long_help().or(argument.get_help()) else {
        let rows = values.iter().map(|value| {
            let spelling = format!("--{}={}", argument.get_long().unwrap(), value.get_name());
            row(&spelling, &sentences(&value.get_help().unwrap().to_string()))
        });
        return rows.collect();
    };

    let mut meaning = sentences(&help.to_string());
    if argument.get_action().takes_values() {
        let names: Vec<_> = values.iter().map(|value| format!("`{}`", value.get_name())).collect();
        if !names.is_empty() {
            meaning += &format!(" Values: {}.", names.join(", "));
        }
        if let [default] = argument.get_default_values() {
            meaning += &format!(" Default: `{}`.", default.display());
        }
    }
    // clap shows the long name alone where there are both.
    let short = argument.get_long().and(argument.get_short()).map(|it| format!("-{it}, "));
    row(&format!("{}{argument}", short.unwrap_or_default()), &meaning)
}

/// Help text as one line of Markdown, each paragraph ending in a full stop.
fn sentences(help: &str) -> String {
    let paragraphs = help.split("\n\n").map(|it| it.trim().trim_end_matches('.').to_owned() + ".");
    let line = paragraphs.collect::<Vec<_>>().join(" ").replace('\n', " ");
    let is_code = [false, true].into_iter().cycle();
    let parts = line.split('`').zip(is_code).map(|(part, is_code)| {
        if is_code { part.to_owned() } else { part.replace('<', "\\<").replace('$', "\\$") }
    });
    parts.collect::<Vec<_>>().join("`")
}
