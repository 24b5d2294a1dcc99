//! Proposes a filter that drops the regions that fill a trace and tell little.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use scorep_filter::{escape, printable};

use super::{RegionScore, Score, percent};
use crate::RegionType::{self, Com, Usr};
use crate::text::with_commas;

const MEBIBYTE: f64 = (1 << 20) as f64;

/// Which regions a generated filter drops.
#[derive(Clone, Debug, PartialEq)]
pub enum Criteria {
    /// Every one that can be filtered.
    All,
    /// Those that meet all of these.
    Limits {
        types: &'static [RegionType],
        least_buffer_percent: f64,
        least_buffer_mebibytes: f64,
        least_visits: f64,
        most_microseconds: f64,
    },
}

impl FromStr for Criteria {
    type Err = String;

    /// Takes `all`, or a list such as `bufferpercent=5,type=both`, which may be empty.
    fn from_str(list: &str) -> Result<Self, String> {
        let list = list.to_ascii_lowercase();
        if list.trim() == "all" {
            return Ok(Self::All);
        }
        let mut types: &[RegionType] = &[Usr];
        let (mut least_buffer_percent, mut least_buffer_mebibytes) = (1.0, 0.0);
        let (mut least_visits, mut most_microseconds) = (0.0, 1.0);
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (key, value) = item.split_once('=').unwrap_or((item, ""));
            let number = |limit: f64, range: &str| {
                let number = value.trim().parse().ok().filter(|it| (0.0..=limit).contains(it));
                number.ok_or_else(|| format!("in '{item}', the value must be a number {range}"))
            };
            let any_number = || number(f64::MAX, "of 0 or more");
            match (key.trim(), value.trim()) {
                ("bufferpercent", _) => least_buffer_percent = number(100.0, "from 0 to 100")?,
                ("bufferabsolute", _) => least_buffer_mebibytes = any_number()?,
                ("visits", _) => least_visits = any_number()?,
                ("timepervisit", _) => most_microseconds = any_number()?,
                ("type", "usr") => types = &[Usr],
                ("type", "com") => types = &[Com],
                ("type", "both") => types = &[Usr, Com],
                ("type", _) => {
                    return Err(format!("in '{item}', the type must be usr, com or both"));
                }
                _ => {
                    return Err(format!(
                        "'{item}' is not a criterion; give 'all', or any of bufferpercent=, \
                         bufferabsolute=, visits=, timepervisit= and type="
                    ));
                }
            }
        }
        Ok(Self::Limits {
            types,
            least_buffer_percent,
            least_buffer_mebibytes,
            least_visits,
            most_microseconds,
        })
    }
}

impl Criteria {
    fn selects(&self, scored: &RegionScore, buffer_percent: f64) -> bool {
        let figures = scored.figures;
        match *self {
            Self::All => true,
            Self::Limits {
                types,
                least_buffer_percent,
                least_buffer_mebibytes,
                least_visits,
                most_microseconds,
            } => {
                let is_large = buffer_percent >= least_buffer_percent
                    && figures.max_buffer as f64 >= least_buffer_mebibytes * MEBIBYTE
                    && figures.visits as f64 >= least_visits;
                // A throttled function's figures say only where counting stopped.
                (is_large || scored.region.is_throttled())
                    && types.contains(&scored.region_type)
                    && figures.microseconds_per_visit() <= most_microseconds
            }
        }
    }
}

pub struct GeneratedFilter {
    pub file_name: &'static str,
    pub text: String,
    pub region_count: usize,
}

impl GeneratedFilter {
    /// Regions that the score's own filter drops come last.
    pub fn new(score: &Score, criteria: &Criteria) -> Self {
        let all = score.unfiltered.all;
        let share = |it: &RegionScore| percent(it.figures.max_buffer as f64, all.max_buffer as f64);
        let mut chosen: Vec<_> = (score.regions.iter())
            .filter(|it| it.is_dropped || it.is_filterable && criteria.selects(it, share(it)))
            .collect();
        chosen.sort_by_key(|it| (it.is_dropped, Reverse(it.figures.max_buffer), &it.region.name));

        let mut text = String::from(
            "# Proposed by scorep-score -g. Delete the regions that you want to measure.\n\
             SCOREP_REGION_NAMES_BEGIN\n  EXCLUDE\n",
        );
        for scored in &chosen {
            let RegionScore { region, region_type, figures, .. } = scored;
            text += &format!(
                "    # type={} max_buf={} ({:.1}%) visits={} time={:.2}s ({:.1}%) \
                 time/visit={:.2}us{}\n    # name='{}' file='{}'\n    MANGLED {}\n",
                region_type.name(),
                with_commas(figures.max_buffer),
                share(scored),
                with_commas(figures.visits),
                figures.seconds,
                percent(figures.seconds, all.seconds),
                figures.microseconds_per_visit(),
                if region.is_throttled() { " (throttled: lower bounds)" } else { "" },
                printable(&region.name),
                printable(&region.file),
                escape(scored.mangled_name()),
            );
        }
        text += "SCOREP_REGION_NAMES_END\n";
        let file_name =
            if *criteria == Criteria::All { "max_scorep.filter" } else { "initial_scorep.filter" };
        Self { file_name, text, region_count: chosen.len() }
    }

    /// A file that is in the way is renamed, and its new path returned.
    pub fn save(&self, directory: &Path) -> io::Result<Option<PathBuf>> {
        let path = directory.join(self.file_name);
        let is_taken = |path: &Path| path.symlink_metadata().is_ok();
        let stamped = format!("{}_{}", self.file_name, jiff::Zoned::now().strftime("%Y%m%d_%H%M"));
        let numbered = (2..).map(|number| format!("{stamped}_{number}"));
        let backup = std::iter::once(stamped.clone())
            .chain(numbered)
            .map(|name| directory.join(name))
            .find(|backup| !is_taken(backup))
            .filter(|_| is_taken(&path));
        if let Some(backup) = &backup {
            fs::rename(&path, backup)?;
        }
        fs::write(path, &self.text)?;
        Ok(backup)
    }
}
