//! A profile that a test run wrote, checked for what must hold of every profile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cubex::{Definitions, ParameterValue, Region};

use crate::judge;

/// Seconds by which sums of times may differ through rounding.
const ROUNDING: f64 = 1e-9;

pub struct Profile {
    pub definitions: Definitions,
    /// Values by metric name, call node and location.
    metrics: BTreeMap<String, Vec<Vec<f64>>>,
}

impl Profile {
    /// Reads `path`. pycubexr must find the same in it, and its times must be consistent.
    pub fn read(path: &Path) -> Result<Self> {
        let profile =
            Self::load(path).with_context(|| format!("cannot read '{}'", path.display()))?;
        profile.compare(&judge::read(path)?)?;
        for node in profile.nodes() {
            for location in profile.locations() {
                profile.check_times(node, location).with_context(|| {
                    format!(
                        "'{}' on {}",
                        profile.region(node).name,
                        profile.location_name(location)
                    )
                })?;
            }
        }
        Ok(profile)
    }

    /// Reads `path` without the checks, which take a start of Python.
    pub fn load(path: &Path) -> Result<Self> {
        let file = cubex::Profile::open(path)?;
        let definitions = file.definitions().clone();
        let mut metrics = BTreeMap::new();
        for (index, metric) in definitions.metrics.iter().enumerate() {
            let mut rows = file.rows(index)?;
            let mut values = vec![Vec::new(); definitions.call_nodes.len()];
            for (node, row) in values.iter_mut().enumerate() {
                rows.read(node, row)?;
            }
            metrics.insert(metric.unique_name.clone(), values);
        }
        Ok(Self { definitions, metrics })
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.definitions.call_nodes.len()
    }

    pub fn locations(&self) -> std::ops::Range<usize> {
        0..self.definitions.locations.len()
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.nodes().filter(move |&node| self.definitions.call_nodes[node].parent == Some(parent))
    }

    pub fn region(&self, node: usize) -> &Region {
        &self.definitions.regions[self.definitions.call_nodes[node].region]
    }

    /// Such as `n:1,colour:red`, or `none`.
    pub fn parameters(&self, node: usize) -> String {
        let all = self.definitions.call_nodes[node].parameters.iter().map(|it| match &it.value {
            ParameterValue::Number(number) => format!("{}:{number}", it.key),
            ParameterValue::Text(text) => format!("{}:{text}", it.key),
        });
        all.reduce(|all, next| format!("{all},{next}")).unwrap_or("none".into())
    }

    /// The region that a visit of `node` is in the trace: for an instance, its dynamic region.
    pub fn traced_region(&self, node: usize) -> &Region {
        let parent = self.definitions.call_nodes[node].parent;
        self.region(
            parent.filter(|_| self.region(node).name.starts_with("instance=")).unwrap_or(node),
        )
    }

    /// Such as `MPI Rank 1/OMP thread 2`.
    pub fn location_name(&self, location: usize) -> String {
        let location = &self.definitions.locations[location];
        format!("{}/{}", self.definitions.location_groups[location.group].name, location.name)
    }

    /// Zero for a metric that the profile lacks.
    pub fn value(&self, metric: &str, node: usize, location: usize) -> f64 {
        self.metrics.get(metric).map_or(0.0, |values| values[node][location])
    }

    /// The sum over all locations and all call paths that end in `region`.
    pub fn total(&self, metric: &str, region: &str) -> f64 {
        let nodes = self.nodes().filter(|&node| self.region(node).name == region);
        nodes.flat_map(|node| self.locations().map(move |at| self.value(metric, node, at))).sum()
    }

    fn compare(&self, theirs: &judge::Reading) -> Result<()> {
        let regions: Vec<_> = self.nodes().map(|node| self.region(node).name.clone()).collect();
        ensure!(theirs.regions == regions, "pycubexr finds the call nodes {:?}", theirs.regions);
        let locations = self.definitions.locations.iter().map(|location| &location.name);
        ensure!(locations.eq(&theirs.locations), "pycubexr finds {:?}", theirs.locations);
        for metric in self.metrics.keys() {
            for node in self.nodes() {
                for location in self.locations() {
                    let ours = self.value(metric, node, location);
                    let theirs = theirs.metrics.get(metric).map_or(0.0, |all| all[node][location]);
                    ensure!(
                        (ours - theirs).abs() <= ours.abs() * 1e-14,
                        "{metric} of '{}' on {}: we read {ours}, pycubexr {theirs}",
                        self.region(node).name,
                        self.location_name(location),
                    );
                }
            }
        }
        Ok(())
    }

    fn check_times(&self, node: usize, location: usize) -> Result<()> {
        let [visits, time, min, max] = ["visits", "time", "min_time", "max_time"]
            .map(|metric| self.value(metric, node, location));
        let below: f64 = self.children(node).map(|child| self.value("time", child, location)).sum();
        let own = time - below;
        ensure!(own >= -ROUNDING, "its exclusive time is negative: {own} s");
        if visits == 0.0 {
            let is_piece = self.value("interruptions", node, location) != 0.0;
            // A parameter that comes late leaves the time before it behind.
            let nodes = &self.definitions.call_nodes;
            let place = |node: &cubex::CallNode| (node.parent, node.region);
            let is_split = || {
                nodes.iter().any(|it| place(it) == place(&nodes[node]) && !it.parameters.is_empty())
            };
            ensure!(
                own <= ROUNDING || is_piece || is_split(),
                "it has {own} s of its own but no visit"
            );
        } else {
            // The visits that are folded into this node overlap.
            let successive = if self.region(node).name == "COLLAPSE" { 1.0 } else { visits };
            ensure!(
                0.0 <= min
                    && min <= max
                    && max <= time + ROUNDING
                    && min * successive <= time + ROUNDING,
                "{visits} visits of {min} s to {max} s cannot take {time} s"
            );
        }
        Ok(())
    }
}

/// The directories that the glob `scorep-*` finds in `parent`, sorted.
pub fn experiment_directories(parent: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in parent.read_dir()? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("scorep-") {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}

/// The directory that one unnamed run left in `parent`.
pub fn experiment_directory(parent: &Path) -> Result<PathBuf> {
    match experiment_directories(parent)?.as_slice() {
        [only] => Ok(only.clone()),
        found => bail!("expected one experiment directory, found {found:?}"),
    }
}
