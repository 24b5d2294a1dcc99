//! The types of values: how each is parsed, described and written back.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

/// Each unit is 1024 times the one before it.
const UNITS: [&str; 7] = ["", "K", "M", "G", "T", "P", "E"];
/// With their milliseconds, longest first.
const TIME_UNITS: [(&str, u64); 4] = [("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];

/// The type of a variable.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Switch,
    Number,
    Size,
    /// A duration, or `off`.
    Interval,
    Text,
    Path,
    /// One of several options. Each is its name, then any other spellings, split by `|`.
    Choice(&'static [&'static str]),
    /// Any of the `members`. A shorthand pairs spellings, split by `|`, with the members meant.
    Set {
        members: &'static str,
        shorthands: &'static [(&'static str, &'static str)],
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Switch(bool),
    Number(u64),
    Size(u64),
    /// In milliseconds; 0 is `off`.
    Interval(u64),
    Text(OsString),
    Choice(&'static str),
    Set(Set),
}

/// The chosen members of a set, in lower case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Set(Vec<&'static str>);

impl Set {
    pub fn contains(&self, member: &str) -> bool {
        self.0.contains(&member)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Kind {
    /// The value, or the reason why `text` is none.
    pub(crate) fn parse(self, text: &OsStr) -> Result<Value, String> {
        let word = text.to_string_lossy().trim().to_ascii_lowercase();
        Ok(match self {
            Self::Switch => Value::Switch(truth(&word) == Some(true)),
            Self::Number => Value::Number(number(&word)?),
            Self::Size => Value::Size(size(&word)?),
            Self::Interval => Value::Interval(interval(&word)?),
            Self::Text | Self::Path => Value::Text(text.to_owned()),
            Self::Choice(options) => {
                let option = options.iter().find(|spellings| spells(spellings, &word));
                Value::Choice(first_spelling(option.ok_or("there is no such option")?))
            }
            Self::Set { members, shorthands } => Value::Set(set(&word, members, shorthands)?),
        })
    }

    /// What a user may write.
    pub fn syntax(self) -> String {
        match self {
            Self::Switch => "true or false".into(),
            Self::Number => "a whole number".into(),
            Self::Size => "a size such as 500MB or 2G".into(),
            Self::Interval => "a duration such as 30s or 10m, or off".into(),
            Self::Text => "text".into(),
            Self::Path => "a path".into(),
            Self::Choice(options) => format!("one of {}", options.join(", ").replace('|', ", ")),
            Self::Set { members, shorthands } => {
                let shorthands = shorthands.iter().flat_map(|(spellings, _)| spellings.split('|'));
                let names: Vec<_> = members.split(' ').chain(shorthands).collect();
                format!("none, or any of {}", names.join(", "))
            }
        }
    }
}

fn spells(spellings: &str, word: &str) -> bool {
    spellings.split('|').any(|spelling| spelling == word)
}

fn first_spelling(spellings: &str) -> &str {
    spellings.split_once('|').map_or(spellings, |(first, _)| first)
}

/// `None` for a word that is neither clearly true nor clearly false.
pub fn truth(text: &str) -> Option<bool> {
    let word = text.trim().to_ascii_lowercase();
    match word.as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" | "" => Some(false),
        _ => word.parse::<i128>().ok().map(|number| number != 0),
    }
}

fn number(word: &str) -> Result<u64, &'static str> {
    if word.is_empty() {
        Err("the number is missing")
    } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
        word.parse().map_err(|_| "the number is too large")
    } else {
        Err("the number must be digits only, with no sign, fraction or separator")
    }
}

fn number_and_unit(word: &str) -> Result<(u64, &str), &'static str> {
    let (digits, unit) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    Ok((number(digits.trim_end())?, unit))
}

fn interval(word: &str) -> Result<u64, &'static str> {
    if !word.is_empty() && truth(word) == Some(false) {
        return Ok(0);
    }
    let (count, unit) = number_and_unit(word)?;
    let unit = if unit.is_empty() { "s" } else { unit };
    let known = TIME_UNITS.iter().find(|(name, _)| *name == unit);
    let (_, milliseconds) = known.ok_or("the unit must be ms, s, m or h")?;
    count.checked_mul(*milliseconds).ok_or("the duration is too long")
}

fn size(word: &str) -> Result<u64, &'static str> {
    let (count, unit) = number_and_unit(word)?;
    let unit = unit.strip_suffix('b').unwrap_or(unit);
    let power = UNITS.iter().position(|known| known.eq_ignore_ascii_case(unit));
    let power = power.ok_or("the unit must be K, M, G, T, P or E, with or without B")?;
    count.checked_mul(1 << (10 * power)).ok_or("the size is too large")
}

fn set(text: &str, members: &'static str, shorthands: &[(&str, &str)]) -> Result<Set, String> {
    if matches!(text, "no" | "none") {
        return Ok(Set::default());
    }
    let mut chosen: Vec<_> = members.split(' ').map(|member| (member, false)).collect();
    let words = text.split(|c: char| c.is_whitespace() || ",:;".contains(c));
    for word in words.filter(|word| !word.is_empty()) {
        let (name, wanted) = word.strip_prefix('~').map_or((word, true), |name| (name, false));
        let shorthand = shorthands.iter().find(|(spellings, _)| spells(spellings, name));
        for meant in shorthand.map_or(name, |(_, meant)| meant).split(' ') {
            let slot = chosen.iter_mut().find(|(member, _)| *member == meant);
            slot.ok_or_else(|| format!("'{}' is not a known name", name.escape_debug()))?.1 =
                wanted;
        }
    }
    Ok(Set(chosen.into_iter().filter_map(|(member, wanted)| wanted.then_some(member)).collect()))
}

impl Value {
    /// One shell word that parses back to this value.
    pub fn to_shell(&self) -> String {
        match self {
            Self::Switch(on) => on.to_string(),
            Self::Number(number) | Self::Size(number @ 0) => number.to_string(),
            Self::Size(bytes) => {
                let power = bytes.trailing_zeros() as usize / 10;
                format!("{}{}", bytes >> (10 * power), UNITS[power])
            }
            Self::Interval(0) => "off".into(),
            Self::Interval(milliseconds) => {
                let whole = TIME_UNITS.into_iter().find(|(_, length)| milliseconds % length == 0);
                let (unit, length) = whole.unwrap_or(("ms", 1));
                format!("{}{unit}", milliseconds / length)
            }
            Self::Text(text) => quote(text),
            Self::Choice(option) => format!("'{option}'"),
            Self::Set(set) => format!("'{}'", set.0.join("','")),
        }
    }
}

/// Always in single quotes, as readers of `scorep.cfg` expect. Bytes that are not UTF-8 go through
/// `printf`, so that the file stays text.
fn quote(text: &OsStr) -> String {
    let mut word = String::from("'");
    for chunk in text.as_bytes().utf8_chunks() {
        word += &chunk.valid().replace('\'', r"'\''");
        for byte in chunk.invalid() {
            word += &format!(r#"'"$(printf '\{byte:o}')"'"#);
        }
    }
    word + "'"
}

/// The Rust type of a field of `Settings`. `None` if the row's kind does not give that type.
pub trait Field: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! fields {
    ($($type:ty: $pattern:pat => $field:expr;)*) => {$(
        impl Field for $type {
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    $pattern => Some($field),
                    _ => None,
                }
            }
        }
    )*};
}

fields! {
    bool: Value::Switch(on) => *on;
    u64: Value::Number(number) | Value::Size(number) => *number;
    Option<Duration>: Value::Interval(length) => (*length != 0).then(|| Duration::from_millis(*length));
    String: Value::Text(text) => text.to_string_lossy().into_owned();
    Option<PathBuf>: Value::Text(text) => (!text.is_empty()).then(|| text.into());
    &'static str: Value::Choice(option) => *option;
    Set: Value::Set(set) => set.clone();
}
