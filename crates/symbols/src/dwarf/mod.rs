//! Files and lines from DWARF. Each compilation unit is read when an address first falls in it.

mod declaration;
mod functions;
mod index;
mod inlined;
mod lines;
mod split;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gimli::{DebugInfoOffset, Dwarf, DwarfPackage, RangeIter, UnitOffset, UnitRef};
use scorep_model::Source;

use crate::elf::{Elf, Reader};
use crate::ranges::RangeMap;
use crate::{FunctionSource, debug_file};
use declaration::Declaration;
use functions::Function;
use index::Index;
use lines::{Files, Lines};
use split::SplitUnit;

pub struct DebugInfo {
    main: Units,
    supplement: Option<Units>,
    /// Positions in `main`.
    by_address: RangeMap<usize>,
    binary_path: PathBuf,
    package: OnceLock<Option<DwarfPackage<Reader>>>,
}

/// The units of one file, in the order in which it stores them.
struct Units {
    dwarf: Arc<Dwarf<Reader>>,
    units: Vec<Unit>,
}

struct Unit {
    header: gimli::Unit<Reader>,
    split: OnceLock<Option<Box<SplitUnit>>>,
    files: OnceLock<Files>,
    lines: OnceLock<Lines>,
    functions: OnceLock<Index>,
    inlined: OnceLock<Index>,
}

/// A unit, with all that is needed to read it.
#[derive(Clone, Copy)]
struct UnitView<'a> {
    info: &'a DebugInfo,
    owner: &'a Units,
    unit: &'a Unit,
}

impl DebugInfo {
    /// `None` if `file` has no debug information.
    pub fn load(file: &Elf, binary_path: &Path) -> Option<Self> {
        let mut dwarf = sections(file, |id| Some(id.name()))?;
        dwarf.sup = debug_file::find_supplement(file)
            .and_then(|supplement| sections(&supplement, |id| Some(id.name())))
            .map(Arc::new);
        let supplement = dwarf.sup.clone();
        let main = Units::new(Arc::new(dwarf));
        let ranges = main.units.iter().enumerate().flat_map(|(position, unit)| {
            live_ranges(main.dwarf.unit_ranges(&unit.header)).map(move |range| (range, position))
        });
        let by_address = RangeMap::new(ranges.collect());
        (!main.units.is_empty()).then(|| Self {
            main,
            supplement: supplement.map(Units::new),
            by_address,
            binary_path: binary_path.into(),
            package: OnceLock::new(),
        })
    }

    /// `code` is what the symbol table knows of the function's extent. A Fortran main program
    /// (`is_program`) may have been inlined into that code.
    pub fn function_source(&self, code: Range<u64>, is_program: bool) -> Option<FunctionSource> {
        self.units_at(code.start).find_map(|unit| {
            let function = unit.function_at(code.start);
            let program =
                function.as_ref().filter(|_| is_program).and_then(|it| unit.program_in(it));
            unit.function_source(program.or(function).as_ref(), code.clone())
        })
    }

    pub fn instruction_source(&self, address: u64, is_entry: bool) -> Option<Source> {
        self.units_at(address).find_map(|unit| {
            let rows = unit.lines().at(address);
            let row = if is_entry { rows.first() } else { rows.last() }?;
            let line = (row.line != 0).then_some(row.line);
            let file = unit.files().get(row.file.into())?.to_owned();
            Some(Source { file, first_line: line, last_line: line })
        })
    }

    fn units_at(&self, address: u64) -> impl Iterator<Item = UnitView<'_>> {
        let view =
            |&at: &usize| UnitView { info: self, owner: &self.main, unit: &self.main.units[at] };
        self.by_address.at(address).map(view)
    }

    /// The unit of `owner` that holds `offset`, and the place within it.
    fn unit_holding<'a>(
        &'a self,
        owner: &'a Units,
        offset: DebugInfoOffset,
    ) -> Option<(UnitView<'a>, UnitOffset)> {
        let starts_before = |unit: &Unit| unit.header.header.debug_info_offset() <= Some(offset);
        let unit = &owner.units[owner.units.partition_point(starts_before).checked_sub(1)?];
        Some((UnitView { info: self, owner, unit }, offset.to_unit_offset(&unit.header.header)?))
    }
}

impl Units {
    fn new(dwarf: Arc<Dwarf<Reader>>) -> Self {
        let mut headers = dwarf.units();
        let units = std::iter::from_fn(|| headers.next().ok()?)
            .filter_map(|header| dwarf.unit(header).ok())
            .map(|header| Unit {
                header,
                split: OnceLock::new(),
                files: OnceLock::new(),
                lines: OnceLock::new(),
                functions: OnceLock::new(),
                inlined: OnceLock::new(),
            })
            .collect();
        Self { dwarf, units }
    }
}

impl<'a> UnitView<'a> {
    /// The part that is in the binary, which always has the line table.
    fn skeleton(self) -> UnitRef<'a, Reader> {
        self.unit.header.unit_ref(&self.owner.dwarf)
    }

    /// The part that describes functions, which `-gsplit-dwarf` moves to another file.
    fn entries(self) -> UnitRef<'a, Reader> {
        let split = self.unit.split.get_or_init(|| SplitUnit::find(self).map(Box::new));
        split.as_ref().map_or(self.skeleton(), |split| split.unit_ref())
    }

    fn files(self) -> &'a Files {
        self.unit.files.get_or_init(|| Files::new(self.skeleton()))
    }

    fn lines(self) -> &'a Lines {
        self.unit.lines.get_or_init(|| Lines::new(self.skeleton()))
    }

    fn function_at(self, address: u64) -> Option<Function> {
        let build = || index::build(self.entries(), gimli::DW_TAG_subprogram);
        Function::read(self.entries(), *self.unit.functions.get_or_init(build).at(address).next()?)
    }

    fn program_in(self, main: &Function) -> Option<Function> {
        let mut calls = main.inlined_calls.iter().map(|call| call.entry);
        Function::read(self.entries(), calls.find(|&call| Declaration::of(self, call).is_program)?)
    }

    /// Clang's `-gline-tables-only` describes few functions and declares none. Then the first row
    /// of the line table, which opens the function, stands in for the declaration.
    fn function_source(
        self,
        function: Option<&Function>,
        code: Range<u64>,
    ) -> Option<FunctionSource> {
        let declared = function.map(|it| Declaration::of(self, it.entry)).unwrap_or_default();
        let (file, first_line) = declared.file.zip(declared.line).or_else(|| {
            let row = self.lines().at(code.start).first()?;
            Some((self.files().get(row.file.into())?, row.line))
        })?;
        let last_line = self.last_line(file, function, code).max(first_line);
        let known = |line| (first_line != 0).then_some(line);
        let source = Source {
            file: file.into(),
            first_line: known(first_line),
            last_line: known(last_line),
        };
        Some(FunctionSource { source, declared_name: declared.name })
    }

    /// The highest line of `file` that has code of the function's own, or calls inlined code.
    fn last_line(self, file: &str, function: Option<&Function>, code: Range<u64>) -> u32 {
        let ranges = function.map_or(std::slice::from_ref(&code), |it| &it.ranges);
        let calls = function.map_or(&[][..], |it| &it.inlined_calls);
        let inlined = calls.iter().flat_map(|call| &call.ranges).map(|range| (range.clone(), ()));
        let inlined = RangeMap::new(inlined.collect());
        let own_rows = (ranges.iter().flat_map(|range| self.lines().within(range)))
            .filter(|row| inlined.at(row.address).next().is_none())
            .map(|row| (u64::from(row.file), row.line));
        own_rows
            .chain(calls.iter().filter_map(|call| call.place))
            .filter(|(index, _)| self.files().get(*index) == Some(file))
            .map(|(_, line)| line)
            .max()
            .unwrap_or(0)
    }
}

/// Leaves out the sections that only describe variables, types and macros, so that they are not
/// decompressed.
fn sections(
    file: &Elf,
    name_of: fn(gimli::SectionId) -> Option<&'static str>,
) -> Option<Dwarf<Reader>> {
    use gimli::SectionId::{
        DebugAranges, DebugLoc, DebugLocLists, DebugMacinfo, DebugMacro, DebugNames, DebugTypes,
    };
    let unused =
        [DebugAranges, DebugLoc, DebugLocLists, DebugMacinfo, DebugMacro, DebugNames, DebugTypes];
    Dwarf::load(|id| Ok::<_, ()>(file.section(name_of(id).filter(|_| !unused.contains(&id))))).ok()
}

/// Linkers leave the ranges of code that they discarded at address zero.
fn live_ranges(ranges: gimli::Result<RangeIter<Reader>>) -> impl Iterator<Item = Range<u64>> {
    let mut ranges = ranges.ok();
    std::iter::from_fn(move || ranges.as_mut()?.next().ok()?)
        .map(|range| range.begin..range.end)
        .filter(|range| range.start != 0 && !range.is_empty())
}
