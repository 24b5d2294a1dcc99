//! The functions of a unit that have code, and the calls that were inlined into each.

use std::ops::Range;

use gimli::{DebuggingInformationEntry, UnitOffset, UnitRef};

use super::declaration::{file_number, line_number};
use super::live_ranges;
use crate::elf::Reader;
use crate::ranges::RangeMap;

pub struct Functions {
    functions: Vec<Function>,
    by_address: RangeMap<usize>,
}

pub struct Function {
    pub entry: UnitOffset,
    pub ranges: Vec<Range<u64>>,
    /// Only the calls that the function's own text makes.
    pub inlined_calls: Vec<InlinedCall>,
}

pub struct InlinedCall {
    pub ranges: Vec<Range<u64>>,
    /// The file's number and the line.
    pub place: Option<(u64, u32)>,
}

impl Functions {
    pub fn new(unit: UnitRef<Reader>) -> Self {
        let mut functions: Vec<Function> = Vec::new();
        // The depth of each enclosing function or inlined call, and the position of a function.
        let mut enclosing: Vec<(isize, Option<usize>)> = Vec::new();
        let mut entries = unit.entries();
        while let Ok(Some(entry)) = entries.next_dfs() {
            while enclosing.pop_if(|(depth, _)| *depth >= entry.depth()).is_some() {}
            if entry.tag() == gimli::DW_TAG_subprogram {
                let ranges: Vec<_> = live_ranges(unit.die_ranges(entry)).collect();
                let has_code = !ranges.is_empty();
                enclosing.push((entry.depth(), has_code.then_some(functions.len())));
                if has_code {
                    functions.push(Function {
                        entry: entry.offset(),
                        ranges,
                        inlined_calls: vec![],
                    });
                }
            } else if entry.tag() == gimli::DW_TAG_inlined_subroutine {
                if let Some(&(_, Some(caller))) = enclosing.last() {
                    functions[caller].inlined_calls.push(InlinedCall::new(unit, entry));
                }
                enclosing.push((entry.depth(), None));
            }
        }
        let ranges = functions.iter().enumerate().flat_map(|(position, function)| {
            function.ranges.iter().map(move |range| (range.clone(), position))
        });
        Self { by_address: RangeMap::new(ranges.collect()), functions }
    }

    pub fn at(&self, address: u64) -> Option<&Function> {
        self.by_address.at(address).next().map(|&position| &self.functions[position])
    }
}

impl InlinedCall {
    fn new(unit: UnitRef<Reader>, entry: &DebuggingInformationEntry<Reader>) -> Self {
        let file = file_number(entry, gimli::DW_AT_call_file);
        let place = file.zip(line_number(entry, gimli::DW_AT_call_line));
        Self { ranges: live_ranges(unit.die_ranges(entry)).collect(), place }
    }
}
