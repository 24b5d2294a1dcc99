//! The table, written out for people.

use crate::{Kind, SETTINGS, Setting, Support};

/// Every variable as plain text, for a terminal.
pub fn help() -> String {
    let entry = |setting: &Setting| {
        let Setting { name, kind, default, support, help } = setting;
        let note = match support {
            Support::Active => "",
            Support::Inert => " Has no effect.",
            Support::Missing(_) => " Not supported by this version.",
        };
        format!("{name}\n  {help}{note}\n  Value: {}\n  Default: '{default}'\n", kind.syntax())
    };
    SETTINGS.iter().map(entry).collect::<Vec<_>>().join("\n")
}

/// The text of `docs/settings.md`.
pub fn manual() -> String {
    include_str!("manual.md")
        .replace("{active}\n", &table(|support| support == Support::Active))
        .replace("{missing}\n", &table(|support| matches!(support, Support::Missing(_))))
        .replace("{inert}\n", &table(|support| support == Support::Inert))
}

fn table(wanted: impl Fn(Support) -> bool) -> String {
    let rows: String = SETTINGS.iter().filter(|setting| wanted(setting.support)).map(row).collect();
    format!("| Variable | Value | Default | Meaning |\n| --- | --- | --- | --- |\n{rows}")
}

fn row(setting: &Setting) -> String {
    let Setting { name, kind, default, help, .. } = setting;
    let mut meaning = help.to_string();
    if let Kind::Set { members, shorthands } = kind {
        for (spellings, meant) in shorthands.iter().filter(|(_, meant)| meant != members) {
            meaning += &format!(" `{}` means `{meant}`.", spellings.replace('|', "` or `"));
        }
    }
    let default = if default.is_empty() { "empty".into() } else { format!("`{default}`") };
    format!("| `{name}` | {} | {default} | {meaning} |\n", kind.syntax())
}
