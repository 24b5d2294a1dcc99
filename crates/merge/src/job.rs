//! The steps of a merge in order. Every rank takes the same ones.

use std::path::Path;

use scorep_model::{Alone, Transport};

use crate::error::Stopped;
use crate::profile::Tiling;
use crate::regions::{JobRegions, RegionIds, unify_regions};
use crate::{Error, Parts, Summary, profile, trace};

/// A job whose ranks have agreed on their regions.
///
/// Rank 0 writes the shared files, and learns why a step failed. The others fail only when their
/// own transport does. After a failed step, all can still take the next.
pub struct Merge<'a> {
    pub(crate) parts: &'a dyn Parts,
    pub(crate) transport: &'a mut dyn Transport,
    /// On rank 0 only.
    pub(crate) regions: Option<JobRegions>,
    pub(crate) region_ids: RegionIds,
    /// Why the parts do not cover a whole run, if they do not.
    pub(crate) partial: Option<String>,
    pub(crate) tiling: Tiling,
}

impl<'a> Merge<'a> {
    /// Gives `None` where rank 0 fails.
    pub fn begin(
        parts: &'a dyn Parts,
        transport: &'a mut dyn Transport,
    ) -> Result<Option<Self>, Error> {
        let unified = Stopped::unless_called_off(unify_regions(parts, transport).map(Some))?;
        Ok(unified.map(|(regions, region_ids)| Self {
            parts,
            transport,
            regions,
            region_ids,
            partial: None,
            tiling: Tiling::DEFAULT,
        }))
    }

    /// On rank 0 only.
    pub fn summary(&self) -> Option<&Summary> {
        self.regions.as_ref().map(|regions| &regions.summary)
    }

    pub fn write_profile(&mut self, path: &Path) -> Result<(), Error> {
        Stopped::unless_called_off(profile::write(self, path))
    }

    /// Completes the archive whose event files are in place.
    pub fn write_trace(&mut self, anchor: &Path) -> Result<(), Error> {
        Stopped::unless_called_off(trace::write(self, anchor))
    }
}

/// A whole merge into a profile, for a caller that has all the parts.
pub fn write_parts(parts: &dyn Parts, path: &Path) -> Result<(), Error> {
    Merge::begin(parts, &mut Alone)?.map_or(Ok(()), |mut merge| merge.write_profile(path))
}
