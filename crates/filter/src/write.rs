//! Writing filter files.

use crate::parse::{KEYWORDS, REGIONS_BEGIN, REGIONS_END, is_space};

/// One word of a filter file that matches `name` and nothing else. A line break cannot be written,
/// and becomes `?`.
pub fn escape(name: &str) -> String {
    let mut pattern = String::from(if KEYWORDS.contains(&name) { "\\" } else { "" });
    for c in name.chars() {
        match c {
            // A word that ended in a backslash would swallow the space after it.
            '\\' => pattern += r"[\\]",
            '\n' | '\r' | '\0' => pattern.push('?'),
            // Alone, a backslash and a space would look like a continuation mark.
            _ if is_space(c) && name.len() == c.len_utf8() => pattern.extend(['[', '\\', c, ']']),
            _ if is_space(c) || "*?[]#".contains(c) => pattern.extend(['\\', c]),
            _ => pattern.push(c),
        }
    }
    pattern
}

/// A filter file that excludes exactly these functions.
pub fn exclusion_text(linker_names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let line = |name: &str| format!("    {}\n", escape(name));
    let lines: String = linker_names.into_iter().map(|name| line(name.as_ref())).collect();
    format!("{REGIONS_BEGIN}\n  EXCLUDE MANGLED\n{lines}{REGIONS_END}\n")
}
