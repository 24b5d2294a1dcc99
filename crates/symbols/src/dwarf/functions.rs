//! A function's code, and the calls that were inlined into it.

use std::ops::Range;

use gimli::{DebuggingInformationEntry, UnitOffset, UnitRef};

use super::declaration::{file_number, line_number};
use super::live_ranges;
use crate::elf::Reader;

/// A function, or an inlined copy of one.
pub struct Function {
    pub entry: UnitOffset,
    pub ranges: Vec<Range<u64>>,
    /// Only the calls that the function's own text makes.
    pub inlined_calls: Vec<InlinedCall>,
}

pub struct InlinedCall {
    pub entry: UnitOffset,
    pub ranges: Vec<Range<u64>>,
    /// The file's number and the line.
    pub place: Option<(u64, u32)>,
}

impl Function {
    pub fn read(unit: UnitRef<Reader>, offset: UnitOffset) -> Option<Self> {
        let mut entries = unit.entries_at_offset(offset).ok()?;
        let root = entries.next_dfs().ok()??;
        let (root_depth, ranges) = (root.depth(), live_ranges(unit.die_ranges(root)).collect());
        let mut inlined_calls = Vec::new();
        // Whatever is deeper than this belongs to an inlined call or a nested function.
        let mut own_depth = isize::MAX;
        while let Ok(Some(entry)) = entries.next_dfs()
            && entry.depth() > root_depth
        {
            if entry.depth() > own_depth {
                continue;
            }
            let is_call = entry.tag() == gimli::DW_TAG_inlined_subroutine;
            if is_call {
                inlined_calls.push(InlinedCall::new(unit, entry));
            }
            let is_foreign = is_call || entry.tag() == gimli::DW_TAG_subprogram;
            own_depth = if is_foreign { entry.depth() } else { isize::MAX };
        }
        Some(Self { entry: offset, ranges, inlined_calls })
    }
}

impl InlinedCall {
    fn new(unit: UnitRef<Reader>, entry: &DebuggingInformationEntry<Reader>) -> Self {
        let file = file_number(entry, gimli::DW_AT_call_file);
        let place = file.zip(line_number(entry, gimli::DW_AT_call_line));
        Self { entry: entry.offset(), ranges: live_ranges(unit.die_ranges(entry)).collect(), place }
    }
}
