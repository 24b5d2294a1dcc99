//! Puts a profile's regions to a filter as the runtime would.

use cubex::Region;
use scorep_filter::{Filter, Subject, Verdict};

use crate::RegionType::{self, *};
use crate::region_type::paradigm;

pub fn type_is_filterable(region_type: RegionType) -> bool {
    matches!(region_type, Usr | Com | Cuda | Kokkos | Hip | Lib)
}

pub fn is_filterable(region: &Region, region_type: RegionType) -> bool {
    let is_made_up = region.role == "artificial" || region.name == "COLLAPSE";
    type_is_filterable(region_type) && paradigm(region) != "sampling" && !is_made_up
}

pub fn mangled_name(region: &Region) -> &str {
    if region.mangled_name.is_empty() { &region.name } else { &region.mangled_name }
}

pub fn is_dropped(filter: &Filter, region: &Region, region_type: RegionType) -> bool {
    let has_file = match paradigm(region) {
        "compiler" => !region.file.is_empty(),
        _ => matches!(region_type, Usr | Com | Lib),
    };
    let subject = Subject {
        name: &region.name,
        linker_name: Some(mangled_name(region)),
        file: has_file.then_some(&region.file),
    };
    is_filterable(region, region_type) && filter.verdict(&subject) == Verdict::Excluded
}
