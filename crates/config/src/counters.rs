//! The lists of counters, taken apart.

use crate::Settings;

/// The counters that the settings ask for.
pub struct Counters<'a> {
    pub per_thread: CounterNames<'a>,
    pub per_process: CounterNames<'a>,
    pub plugins: Vec<&'a str>,
}

/// Each list is in the user's order, without repeats.
pub struct CounterNames<'a> {
    pub papi: Vec<&'a str>,
    pub perf: Vec<&'a str>,
    pub rusage: Vec<&'a str>,
}

impl Counters<'_> {
    pub fn is_empty(&self) -> bool {
        let lists =
            [&self.per_thread, &self.per_process].map(|it| [&it.papi, &it.perf, &it.rusage]);
        self.plugins.is_empty() && lists.as_flattened().iter().all(|list| list.is_empty())
    }
}

impl Settings {
    pub fn counters(&self) -> Counters<'_> {
        let names = |papi, perf, rusage| CounterNames {
            papi: split(papi, &self.metric_papi_sep),
            perf: split(perf, &self.metric_perf_sep),
            rusage: split(rusage, &self.metric_rusage_sep),
        };
        Counters {
            per_thread: names(&self.metric_papi, &self.metric_perf, &self.metric_rusage),
            per_process: names(
                &self.metric_papi_per_process,
                &self.metric_perf_per_process,
                &self.metric_rusage_per_process,
            ),
            plugins: split(&self.metric_plugins, &self.metric_plugins_sep),
        }
    }

    /// The variable that lists a plug-in's events, and these.
    pub fn plugin_events(&self, plugin: &str) -> (String, Vec<String>) {
        let variable = format!("SCOREP_METRIC_{}", plugin.to_ascii_uppercase());
        let list = self.unknown.get(&variable).map(|it| it.to_string_lossy()).unwrap_or_default();
        let events = split(&list, &self.metric_plugins_sep).into_iter().map(String::from).collect();
        (variable, events)
    }
}

fn split<'a>(list: &'a str, separators: &str) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    let names = list.split(|letter| separators.contains(letter)).map(str::trim);
    names.filter(|name| !name.is_empty() && seen.insert(*name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_lose_blanks_and_repeats_and_heed_their_separators() {
        let settings = Settings::from_variables([
            ("SCOREP_METRIC_PERF", " cycles,\tfaults,,cycles\r"),
            ("SCOREP_METRIC_PAPI_PER_PROCESS", "a:b=1,2;c"),
            ("SCOREP_METRIC_PAPI_SEP", ";"),
            ("SCOREP_METRIC_MY_METER", "x,y z"),
            ("SCOREP_METRIC_PLUGINS_SEP", " "),
        ])
        .unwrap();
        assert_eq!(settings.counters().per_thread.perf, ["cycles", "faults"]);
        assert_eq!(settings.counters().per_process.papi, ["a:b=1,2", "c"]);
        assert_eq!(settings.plugin_events("my_Meter").1, ["x,y", "z"]);
        assert!(!settings.counters().is_empty() && Settings::default().counters().is_empty());
    }
}
