//! Warnings about variables that parse but will not do what the user hopes.

use crate::value::{Kind, Value, truth};
use crate::{PREFIX, Reading, SETTINGS, Support};

/// Variables of the compiler wrappers, the test suite and environment modules begin like this.
const OTHER_OWNERS: &[&str] =
    &["WRAPPER", "TEST_", "ROOT", "HOME", "DIR", "VERSION", "BASE_DIR", "INC", "LIB_", "PATH"];

/// Names that people guess, and that are too far from the right one to be found by spelling.
const GUESSES: &[(&str, &str)] = &[
    ("FILTER", "FILTERING_FILE"),
    ("FILTER_FILE", "FILTERING_FILE"),
    ("EXPERIMENT_DIR", "EXPERIMENT_DIRECTORY"),
    ("TRACING", "ENABLE_TRACING"),
    ("ENABLE_TRACE", "ENABLE_TRACING"),
    ("PROFILING", "ENABLE_PROFILING"),
    ("ENABLE_PROFILE", "ENABLE_PROFILING"),
    ("THROTTLING", "THROTTLE"),
];

fn stem(name: &str) -> Option<String> {
    let name = name.to_ascii_uppercase();
    name.strip_prefix(PREFIX).or(name.strip_prefix("SCORE_P_")).map(str::to_owned)
}

pub fn is_meant_for_us(name: &str) -> bool {
    stem(name).is_some()
}

pub fn unsupported(reading: &Reading) -> Option<String> {
    let Reading { setting, given, value } = reading;
    let (Support::Missing(feature), Some(given)) = (setting.support, given) else { return None };
    let is_default = || setting.kind.parse(setting.default.as_ref()).as_ref() == Ok(value);
    let asks = match value {
        Value::Switch(on) => *on,
        Value::Number(_) | Value::Size(_) | Value::Interval(_) => true,
        Value::Text(_) | Value::Choice(_) => !given.trim().is_empty() && !is_default(),
        Value::Set(set) => !set.is_empty(),
    };
    let (name, given) = (setting.name, given.escape_debug());
    asks.then(|| format!("{name}={given} has no effect: this version does not support {feature}"))
}

pub fn mistyped_name(name: &str) -> Option<String> {
    let typed = stem(name)?;
    if OTHER_OWNERS.iter().any(|start| typed.starts_with(start)) {
        return None;
    }
    let guessed = GUESSES.iter().find(|(guess, _)| *guess == typed).map(|(_, right)| *right);
    let right = guessed.or_else(|| closest(&typed))?;
    Some(format!("{} is not a setting; did you mean {PREFIX}{right}?", name.escape_debug()))
}

/// The known name that is a slip or two away, or has the same words in another order.
fn closest(typed: &str) -> Option<&'static str> {
    let allowed = if typed.len() < 8 { 1 } else { 2 };
    let distance = |known: &str| {
        if sorted_words(known) == sorted_words(typed) {
            0
        } else {
            strsim::osa_distance(known, typed)
        }
    };
    SETTINGS
        .iter()
        .map(|setting| &setting.name[PREFIX.len()..])
        .filter(|known| known.len().abs_diff(typed.len()) <= allowed)
        .map(|known| (distance(known), known))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, known)| known)
}

fn sorted_words(name: &str) -> Vec<&str> {
    let mut words: Vec<_> = name.split('_').collect();
    words.sort_unstable();
    words
}

/// Any word is a valid truth value, so `ture` would otherwise switch a feature off silently.
pub fn mistyped_switch(reading: &Reading) -> Option<String> {
    let (name, given) = (reading.setting.name, reading.given.as_ref()?);
    (matches!(reading.setting.kind, Kind::Switch) && truth(given).is_none())
        .then(|| format!("{name}={} counts as false; write true or false", given.escape_debug()))
}
