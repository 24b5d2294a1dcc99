//! The file of `SCOREP_SELECTIVE_CONFIG_FILE`: which visits of which user regions are recorded.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const MAX_BYTES: u64 = 16 << 20;

#[derive(Debug, Default)]
pub struct Selective {
    regions: BTreeMap<String, Visits>,
    /// As the file had it.
    pub text: String,
}

/// Some visits of one region, counted from 0.
#[derive(Debug, Default)]
pub struct Visits {
    /// Sorted, and apart.
    spans: Vec<RangeInclusive<u64>>,
    is_found: AtomicBool,
}

impl Visits {
    pub fn contains(&self, visit: u64) -> bool {
        let next = self.spans.partition_point(|span| *span.end() < visit);
        self.spans.get(next).is_some_and(|span| span.contains(&visit))
    }

    fn tidy(&mut self) {
        self.spans.sort_by_key(|span| *span.start());
        self.spans.dedup_by(|next, kept| {
            let overlaps = next.start() <= kept.end();
            if overlaps {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            overlaps
        });
    }
}

impl Selective {
    /// The error is a whole message.
    pub fn load(path: &Path) -> Result<Self, String> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            format!(
                "cannot read '{}'\n  cause: {cause}\n  \
                 help: set SCOREP_SELECTIVE_CONFIG_FILE to a text file in UTF-8, or unset it",
                path.display()
            )
        };
        let mut text = String::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text))
            .map_err(|cause| unreadable(&cause))?;
        if text.len() as u64 > MAX_BYTES {
            return Err(unreadable(&format_args!("it is larger than {} MiB", MAX_BYTES >> 20)));
        }
        if text.contains('\0') {
            return Err(unreadable(&"it holds zero bytes, as UTF-16 does"));
        }
        Self::parse(text).map_err(|(line, cause)| {
            format!(
                "{}:{line}: cannot tell which visits to record\n  cause: {cause}\n  \
                 help: write a region's name and then visits, as in 'solve 0, 10:19'",
                path.display()
            )
        })
    }

    fn parse(text: String) -> Result<Self, (usize, String)> {
        let mut regions: BTreeMap<String, Visits> = BTreeMap::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let entries = line.split('\r').map(str::trim);
            for entry in entries.filter(|it| !it.is_empty() && !it.starts_with('#')) {
                let (name, spans) = parse_line(entry).map_err(|cause| (number, cause))?;
                regions.entry(name.into()).or_default().spans.extend(spans);
            }
        }
        regions.values_mut().for_each(Visits::tidy);
        Ok(Self { regions, text })
    }

    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    pub fn find(&self, name: &str) -> Option<&Visits> {
        self.regions.get(name).inspect(|visits| visits.is_found.store(true, Relaxed))
    }

    /// The names that [`Self::find`] was never asked for.
    pub fn never_found(&self) -> impl Iterator<Item = &str> {
        let unused = self.regions.iter().filter(|(_, visits)| !visits.is_found.load(Relaxed));
        unused.map(|(name, _)| name.as_str())
    }
}

/// A name may hold blanks, so the visits are taken from the right. Quotes end that search.
fn parse_line(line: &str) -> Result<(&str, Vec<RangeInclusive<u64>>), String> {
    let is_separator = |c: char| c == ',' || c.is_whitespace();
    let (mut name, mut spans) = (line.trim_end_matches(is_separator), Vec::new());
    while let Some((rest, item)) = name.rsplit_once(is_separator)
        && !item.ends_with('"')
        && item.starts_with(|c: char| c.is_ascii_digit() || "-:".contains(c))
    {
        let (first, last) = item.split_once(':').unwrap_or((item, item));
        let (Ok(first), Ok(last)) = (first.parse(), last.parse()) else {
            return Err(format!("'{item}' is neither a number nor two numbers around a colon"));
        };
        if first > last {
            return Err(format!("'{item}' ends before it starts"));
        }
        spans.push(first..=last);
        name = rest.trim_end_matches(is_separator);
    }
    if spans.is_empty() {
        spans.push(0..=u64::MAX);
    }
    Ok((name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name), spans))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_give_names_and_visits() {
        let text = "\u{feff}solve 7,1:2\t2:4\r\n\r\n# none 1\rZähl mal\r\n\"step 2\" 3\r\nsolve 9";
        let selective = Selective::parse(text.into()).unwrap();
        let visits = |name| -> Vec<u64> {
            (0..10).filter(|&visit| selective.find(name).unwrap().contains(visit)).collect()
        };
        assert_eq!(visits("solve"), [1, 2, 3, 4, 7, 9]);
        assert_eq!(visits("step 2"), [3]);
        assert!(selective.never_found().eq(["Zähl mal"]));
        assert_eq!(visits("Zähl mal").len(), 10);
    }

    #[test]
    fn a_bad_item_is_named_with_its_line() {
        for item in ["3:", ":3", "-1", "1-4", "5:2", "1:2:3", "99999999999999999999"] {
            let (line, cause) = Selective::parse(format!("a\nb 1 {item}")).unwrap_err();
            assert!(line == 2 && cause.contains(&format!("'{item}'")), "{cause}");
        }
    }
}
