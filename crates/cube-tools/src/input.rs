//! A profile that a command reads.

use std::path::{Path, PathBuf};

use cubex::{Definitions, Profile, ReadError};
use scorep_analysis::CallTree;
use scorep_analysis::values::{Number, Totals, Values};
use scorep_filter::printable;

use crate::error::quoted;
use crate::metrics::why_unreadable;
use crate::text::some_of;
use crate::{Console, Error};

pub struct Input {
    pub path: PathBuf,
    pub profile: Profile,
    pub tree: CallTree,
    late_parts: usize,
}

impl Input {
    /// `path` may lack its `.cubex`, or be an experiment directory. An unfinished run is recovered
    /// first, and late parts are added.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let completed = with_extension(path);
        let path = match path {
            _ if path.is_dir() => path.join("profile.cubex"),
            _ if !path.exists() && completed.exists() => completed,
            _ => path.to_owned(),
        };
        let opened =
            scorep_merge::open_profile(&path).map_err(|cause| Error::read(&path, cause))?;
        let tree = CallTree::new(opened.profile.definitions());
        Ok(Self { path, profile: opened.profile, tree, late_parts: opened.late_parts })
    }

    pub(crate) fn open_with_notes(path: &Path, console: &mut Console) -> Result<Self, Error> {
        Self::open(path).inspect(|input| input.notes().iter().for_each(|it| console.note(it)))
    }

    /// What a user must know to read its numbers rightly.
    pub fn notes(&self) -> Vec<String> {
        let (all, path) = (self.definitions(), quoted(&self.path));
        let mut notes = Vec::new();
        if let Some(reason) = all.attribute(cubex::PARTIAL_ATTRIBUTE) {
            notes.push(format!("{path} is partial: {}", printable(reason)));
        }
        if self.late_parts > 0 {
            let ranks = self.late_parts;
            notes.push(format!("{path} includes what {ranks} rank(s) did after MPI_Finalize"));
        }
        let throttled = all.regions.iter().filter(|it| it.is_throttled()).map(|it| &it.name);
        let throttled = some_of(throttled);
        if !throttled.is_empty() {
            notes.push(format!("in {path}, visits are lower bounds for the throttled {throttled}"));
        }
        notes
    }

    pub fn definitions(&self) -> &Definitions {
        self.profile.definitions()
    }

    pub(crate) fn unreadable(&self, cause: ReadError) -> Error {
        Error::read(&self.path, cause)
    }

    /// The index of a metric whose values can be read.
    pub(crate) fn metric(&self, name: &str) -> Result<usize, Error> {
        let (all, path) = (self.definitions(), quoted(&self.path));
        let Some(metric) = all.find_metric(name) else {
            let names = some_of(all.metrics.iter().map(|metric| &metric.unique_name));
            return Err(Error::refused(
                format!("{path} has no metric '{name}'"),
                format!("it has {names}; cube_info -l lists all, and cube_remap2 adds more"),
            ));
        };
        match why_unreadable(&all.metrics[metric]) {
            None => Ok(metric),
            Some(reason) => Err(Error::refused(
                format!("the metric '{name}' of {path} {reason}"),
                "use CubeLib for this metric; its cube_remap2 -c -d turns formulas into values",
            )),
        }
    }

    /// The indices of all metrics whose values can be read, and a note on the others.
    pub(crate) fn readable_metrics(&self) -> (Vec<usize>, Option<String>) {
        let metrics = &self.definitions().metrics;
        let (readable, others): (Vec<_>, Vec<_>) =
            (0..metrics.len()).partition(|&at| why_unreadable(&metrics[at]).is_none());
        let names = some_of(others.iter().map(|&at| &metrics[at].unique_name));
        let note = format!("left out, being formulas or of unsupported types: {names}");
        (readable, (!others.is_empty()).then_some(note))
    }

    pub(crate) fn values<T: Number>(&self, metric: usize) -> Result<Values<'_, T>, Error> {
        Values::new(&self.profile, &self.tree, metric).map_err(|cause| self.unreadable(cause))
    }

    pub(crate) fn totals(&self, metric: usize) -> Result<Totals, Error> {
        Totals::new(&self.profile, &self.tree, metric).map_err(|cause| self.unreadable(cause))
    }
}

/// Adds `.cubex` unless the name ends in it.
pub(crate) fn with_extension(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    if path.extension() != Some("cubex".as_ref()) {
        name.push(".cubex");
    }
    name.into()
}
