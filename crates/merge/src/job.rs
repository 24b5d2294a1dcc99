//! The steps of a merge in order. Every rank takes the same ones.

use std::path::Path;
use std::slice;

use scorep_model::{Part, Transport};

use crate::error::Stopped;
use crate::regions::{JobRegions, RegionMap, unify_regions};
use crate::{Error, Summary, profile, trace};

/// A job whose ranks have agreed on their regions.
///
/// Rank 0 writes the shared files, and learns why a step failed. The others fail only when their
/// own transport does. After a failed step, all can still take the next.
pub struct Merge<'a> {
    pub(crate) parts: &'a [Part],
    pub(crate) transport: &'a mut dyn Transport,
    /// On rank 0 only.
    pub(crate) regions: Option<JobRegions>,
    /// One per part.
    pub(crate) region_maps: Vec<RegionMap>,
    /// Why the parts do not cover a whole run, if they do not.
    pub(crate) partial: Option<String>,
}

impl<'a> Merge<'a> {
    /// `parts` are those of one process or of several, by rank. Gives `None` where rank 0 fails.
    pub fn begin(
        parts: &'a [Part],
        transport: &'a mut dyn Transport,
    ) -> Result<Option<Self>, Error> {
        let unified = Stopped::unless_called_off(unify_regions(parts, transport).map(Some))?;
        Ok(unified.map(|(regions, region_maps)| Self {
            parts,
            transport,
            regions,
            region_maps,
            partial: None,
        }))
    }

    /// On rank 0 only.
    pub fn summary(&self) -> Option<&Summary> {
        self.regions.as_ref().map(|regions| &regions.summary)
    }

    pub fn write_profile(&mut self, path: &Path) -> Result<(), Error> {
        Stopped::unless_called_off(profile::write(self, path, profile::BLOCK_VALUES))
    }

    /// Completes the archive whose event files are in place.
    pub fn write_trace(&mut self, anchor: &Path) -> Result<(), Error> {
        Stopped::unless_called_off(trace::write(self, anchor))
    }
}

/// A whole merge into a profile. Rank 0 gets the summary.
pub fn write_profile(
    part: &Part,
    transport: &mut dyn Transport,
    path: &Path,
) -> Result<Option<Summary>, Error> {
    write_parts(slice::from_ref(part), transport, path)
}

/// Like [`write_profile`] for a caller that holds the parts of several processes, by rank.
pub fn write_parts(
    parts: &[Part],
    transport: &mut dyn Transport,
    path: &Path,
) -> Result<Option<Summary>, Error> {
    write_in_blocks(parts, transport, path, profile::BLOCK_VALUES)
}

pub(crate) fn write_in_blocks(
    parts: &[Part],
    transport: &mut dyn Transport,
    path: &Path,
    block_values: usize,
) -> Result<Option<Summary>, Error> {
    let Some(mut merge) = Merge::begin(parts, transport)? else { return Ok(None) };
    Stopped::unless_called_off(profile::write(&mut merge, path, block_values))?;
    Ok(merge.regions.map(|regions| regions.summary))
}
