//! `SCOREP_SAMPLING_EVENTS`: what is to trigger a sample, and how often.

use scorep_perf::Event;

const DEFAULT_PERIOD: u64 = 10_000_000;
/// In microseconds.
const DEFAULT_TIMER_PERIOD: u64 = 10_000;
/// In nanoseconds. With less, a thread would do little but take samples.
pub const SHORTEST_CLOCK_PERIOD: u64 = 50_000;
const SHORTEST_HARDWARE_PERIOD: u64 = 10_000;
const SHORTEST_SOFTWARE_PERIOD: u64 = 10;
/// The kernel takes no period with the top bit set.
const LONGEST_PERIOD: u64 = i64::MAX as u64;

#[derive(Clone, Debug)]
pub struct Trigger {
    pub name: String,
    /// `None` for a preset of PAPI that no perf event stands for.
    pub event: Option<Event>,
    /// In nanoseconds for a clock, else in events.
    pub period: u64,
}

impl Trigger {
    pub fn clock(name: &str, period: u64) -> Self {
        Self { name: name.into(), event: Event::named("task-clock"), period }
    }

    pub fn is_clock(&self) -> bool {
        self.event.is_some_and(Event::is_clock)
    }

    pub fn counts_cycles(&self) -> bool {
        let code = |event: Event| (event.attributes().type_, event.attributes().config);
        let is = |name| Event::named(name).map(code) == self.event.map(code);
        is("cycles") || is("ref-cycles")
    }
}

/// `None` for an empty list. Like Score-P, we follow one event, which is the first.
pub fn parse(list: &str, separators: &str) -> Result<Option<Trigger>, String> {
    let items = list.split(|c| separators.contains(c)).map(str::trim).filter(|it| !it.is_empty());
    let triggers = items.map(parse_item).collect::<Result<Vec<_>, _>>().map_err(|cause| {
        format!(
            "cannot use SCOREP_SAMPLING_EVENTS='{}'\n  cause: {cause}\n  help: give an event and a \
             period, such as perf_cycles@5000000, PAPI_TOT_CYC@5000000 or timer@1000 (microseconds)",
            list.escape_debug()
        )
    })?;
    for ignored in triggers.iter().skip(1) {
        let text = "only the first of SCOREP_SAMPLING_EVENTS triggers samples, and not";
        scorep_core::remark(text, Some(&ignored.name));
    }
    Ok(triggers.into_iter().next())
}

fn parse_item(item: &str) -> Result<Trigger, String> {
    let (name, period) =
        item.split_once('@').map_or((item, None), |(a, b)| (a.trim(), Some(b.trim())));
    let number = |text: &str| {
        text.parse()
            .map_err(|_| format!("the period '{}' is not a whole number", text.escape_debug()))
    };
    let period: Option<u64> = period.map(number).transpose()?;
    let with =
        |event| Trigger { name: name.into(), event, period: period.unwrap_or(DEFAULT_PERIOD) };
    let lower_case = name.to_ascii_lowercase();
    let (trigger, unit) = if lower_case == "timer" {
        (Trigger::clock(name, period.unwrap_or(DEFAULT_TIMER_PERIOD).saturating_mul(1000)), 1000)
    } else if lower_case.starts_with("papi_") {
        (with(Event::for_preset(name).map(|(event, _)| event)), 1)
    } else if let Some(event) = lower_case.strip_prefix("perf_").and_then(Event::named) {
        (with(Some(event)), 1)
    } else {
        return Err(format!("'{}' is not a known event", name.escape_debug()));
    };
    let shortest = match trigger.event {
        Some(event) if event.happens_only_in_kernel() => {
            return Err(format!(
                "{name} happens in the kernel, where a sample would interrupt system calls"
            ));
        }
        Some(event) if event.is_clock() => SHORTEST_CLOCK_PERIOD,
        Some(event) if !event.is_hardware() => SHORTEST_SOFTWARE_PERIOD,
        _ => SHORTEST_HARDWARE_PERIOD,
    };
    if !(shortest..=LONGEST_PERIOD).contains(&trigger.period) {
        let (least, most) = (shortest / unit, LONGEST_PERIOD / unit);
        return Err(format!("the period of {name} must be from {least} to {most}"));
    }
    Ok(trigger)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_have_their_periods() {
        for (list, period, is_clock, counts_cycles) in [
            ("perf_cycles@5000000", 5_000_000, false, true),
            (" PERF_Cycles \r", 10_000_000, false, true),
            ("PAPI_TOT_CYC @ 20000", 20_000, false, true),
            ("PAPI_TOT_INS", 10_000_000, false, false),
            ("timer", 10_000_000, true, false),
            (";timer@50;perf_cycles", 50_000, true, false),
            ("perf_cpu-clock@1000000", 1_000_000, true, false),
        ] {
            let trigger = parse(list, ";").unwrap().unwrap();
            let found = (trigger.period, trigger.is_clock(), trigger.counts_cycles());
            assert_eq!(found, (period, is_clock, counts_cycles), "{list}");
        }
        assert!(parse(" , ", ",").unwrap().is_none());
    }

    #[test]
    fn a_bad_item_is_named() {
        for (list, cause) in [
            ("cycles@100000", "'cycles' is not a known event"),
            ("timer,perf_nothing", "'perf_nothing' is not a known event"),
            ("timer@1e3", "the period '1e3' is not a whole number"),
            ("timer@", "the period '' is not"),
            ("timer@49", "must be from 50 to"),
            ("timer@18446744073709551615", "must be from 50 to"),
            ("perf_cycles@0", "must be from 10000 to"),
            ("perf_context-switches@100", "happens in the kernel"),
        ] {
            let message = parse(list, ",").unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
