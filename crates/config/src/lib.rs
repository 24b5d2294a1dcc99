//! The `SCOREP_*` run-time settings. Each is one row of [`SETTINGS`], from which parsing, the
//! fields of [`Settings`], `scorep.cfg`, the help text and the manual's page follow. Nothing here
//! calls the C library's allocator.

#![forbid(unsafe_code)]

mod advice;
mod counters;
mod manual;
mod table;
mod value;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

pub use counters::{CounterNames, Counters};
pub use manual::{help, manual};
pub use table::{SETTINGS, Settings};
pub use value::{Kind, Set, truth};

use value::Value;

const PREFIX: &str = "SCOREP_";

/// One environment variable.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
    /// The default, as a user would write it.
    pub default: &'static str,
    pub support: Support,
    pub help: &'static str,
}

/// What this build does with a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Active,
    /// Tuning that changes nothing here, and is accepted silently.
    Inert,
    /// Asks for the named feature, which this build lacks.
    Missing(&'static str),
}

/// A variable whose value does not parse.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {name}='{}'\n  cause: {cause}\n  help: {help}", .value.escape_debug())]
pub struct Error {
    pub name: &'static str,
    value: String,
    cause: String,
    help: String,
}

/// A variable as this process found it.
#[derive(Clone, Debug)]
struct Reading {
    setting: &'static Setting,
    /// The user's text, if the variable is set.
    given: Option<String>,
    value: Value,
}

impl Setting {
    fn read(&'static self, given: Option<OsString>) -> Result<Reading, Error> {
        let text = given.as_deref().unwrap_or(OsStr::new(self.default));
        let value = self.kind.parse(text).map_err(|cause| Error {
            name: self.name,
            value: text.to_string_lossy().into_owned(),
            cause,
            help: format!("give {}; or unset it for '{}'", self.kind.syntax(), self.default),
        })?;
        let given = given.map(|text| text.to_string_lossy().into_owned());
        Ok(Reading { setting: self, given, value })
    }
}

impl Settings {
    pub fn records_anything(&self) -> bool {
        self.enable_profiling || self.enable_tracing
    }

    /// Reads the environment of this process.
    pub fn from_env() -> Result<Self, Error> {
        Self::from_variables(std::env::vars_os())
    }

    /// Reads a whole environment, given as names and values.
    pub fn from_variables(
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Result<Self, Error> {
        let mut ours = BTreeMap::new();
        for (name, value) in variables {
            let name = name.into().to_string_lossy().into_owned();
            if advice::is_meant_for_us(&name) {
                // Of two entries with one name, `getenv` gives the first.
                ours.entry(name).or_insert(value.into());
            }
        }
        let mut settings = Self::from_lookup(|name| ours.remove(name))?;
        settings.unknown = ours;
        Ok(settings)
    }

    /// Asks `lookup` for each known variable by its full name.
    fn from_lookup(mut lookup: impl FnMut(&str) -> Option<OsString>) -> Result<Self, Error> {
        let readings = SETTINGS.iter().map(|setting| setting.read(lookup(setting.name)));
        Ok(Self::from_readings(readings.collect::<Result<_, _>>()?))
    }

    /// The text of `scorep.cfg`: every variable, as it was read, as a shell assignment.
    pub fn to_cfg(&self) -> String {
        let line = |it: &Reading| format!("{}={}\n", it.setting.name, it.value.to_shell());
        self.readings.iter().map(line).collect()
    }

    /// The full names and the values of the variables that were set.
    pub fn explicit(&self) -> Vec<(String, String)> {
        let pair = |it: &Reading| Some((it.setting.name.to_owned(), it.given.clone()?));
        self.readings.iter().filter_map(pair).collect()
    }

    /// One line for each variable that was set to ask for something this build does not do.
    pub fn unsupported(&self) -> Vec<String> {
        self.readings.iter().filter_map(advice::unsupported).collect()
    }

    /// One line for each name or truth value that looks mistyped.
    pub fn near_misses(&self) -> Vec<String> {
        let names = self.unknown.keys().filter_map(|name| advice::mistyped_name(name));
        names.chain(self.readings.iter().filter_map(advice::mistyped_switch)).collect()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::from_lookup(|_| None).expect("the table's defaults parse")
    }
}
