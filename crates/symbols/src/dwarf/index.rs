//! Finds the entries of a unit by the addresses of their code.

use std::ops::Range;

use gimli::{DebuggingInformationEntry, DwTag, UnitOffset, UnitRef};

use super::live_ranges;
use crate::elf::Reader;
use crate::ranges::RangeMap;

pub type Index = RangeMap<UnitOffset>;

/// Of the entries with this tag.
pub fn build(unit: UnitRef<Reader>, tag: DwTag) -> Index {
    let mut found = Vec::new();
    // What precedes any damage is still of use.
    _ = collect(unit, tag, &mut found);
    RangeMap::new(found)
}

/// Parses no attribute but the addresses: a unit is mostly types and variables.
fn collect(
    unit: UnitRef<Reader>,
    tag: DwTag,
    found: &mut Vec<(Range<u64>, UnitOffset)>,
) -> gimli::Result<()> {
    let mut entries = unit.entries_raw(None)?;
    let mut addresses = DebuggingInformationEntry::default();
    while !entries.is_empty() {
        let offset = entries.next_offset();
        let Some(layout) = entries.read_abbreviation()? else { continue };
        if layout.tag() != tag {
            entries.skip_attributes(layout.attributes())?;
            continue;
        }
        addresses.attrs.clear();
        for &attribute in layout.attributes() {
            match attribute.name() {
                gimli::DW_AT_low_pc | gimli::DW_AT_high_pc | gimli::DW_AT_ranges => {
                    addresses.attrs.push(entries.read_attribute(attribute)?);
                }
                _ => entries.skip_attributes(&[attribute])?,
            }
        }
        found.extend(live_ranges(unit.die_ranges(&addresses)).map(|range| (range, offset)));
    }
    Ok(())
}
