//! A function's name, file and line. A clone or a method leaves them to the entry that it refers
//! to, which after link-time optimisation is in another unit.

use gimli::{AttributeValue, DebuggingInformationEntry, DwAt, UnitOffset};

use super::UnitView;
use crate::elf::Reader;

type Entry = DebuggingInformationEntry<Reader>;

/// Real chains have three or four links; a damaged file may have a cycle.
const REFERENCE_LIMIT: usize = 16;

#[derive(Default)]
pub struct Declaration<'a> {
    pub name: Option<String>,
    pub linker_name: Option<String>,
    pub file: Option<&'a str>,
    pub line: Option<u32>,
    pub is_program: bool,
}

impl<'a> Declaration<'a> {
    pub(super) fn of(unit: UnitView<'a>, offset: UnitOffset) -> Self {
        let read =
            |(unit, offset): (UnitView<'a>, _)| Some((unit, unit.entries().entry(offset).ok()?));
        let chain = std::iter::successors(read((unit, offset)), |(unit, entry)| {
            read(origin(*unit, entry)?)
        });
        chain.take(REFERENCE_LIMIT).fold(Self::default(), |found, (unit, entry)| Self {
            name: found.name.or_else(|| text(unit, &entry, gimli::DW_AT_name)),
            linker_name: (found.linker_name)
                .or_else(|| text(unit, &entry, gimli::DW_AT_linkage_name))
                .or_else(|| text(unit, &entry, gimli::DW_AT_MIPS_linkage_name)),
            file: (found.file)
                .or_else(|| unit.files().get(file_number(&entry, gimli::DW_AT_decl_file)?)),
            line: found.line.or_else(|| line_number(&entry, gimli::DW_AT_decl_line)),
            is_program: found.is_program || entry.has_attr(gimli::DW_AT_main_subprogram),
        })
    }
}

fn origin<'a>(unit: UnitView<'a>, entry: &Entry) -> Option<(UnitView<'a>, UnitOffset)> {
    let reference = (entry.attr_value(gimli::DW_AT_abstract_origin))
        .or_else(|| entry.attr_value(gimli::DW_AT_specification))?;
    match reference {
        AttributeValue::UnitRef(offset) => Some((unit, offset)),
        // In a split unit, the offset would count from the start of another file.
        AttributeValue::DebugInfoRef(offset) if unit.skeleton().dwo_id.is_none() => {
            unit.info.unit_holding(unit.owner, offset)
        }
        AttributeValue::DebugInfoRefSup(offset) => {
            unit.info.unit_holding(unit.info.supplement.as_ref()?, offset)
        }
        _ => None,
    }
}

fn text(unit: UnitView, entry: &Entry, attribute: DwAt) -> Option<String> {
    let name = unit.entries().attr_string(entry.attr_value(attribute)?).ok()?;
    Some(String::from_utf8_lossy(&name).into_owned())
}

pub fn file_number(entry: &Entry, attribute: DwAt) -> Option<u64> {
    entry.attr_value_raw(attribute)?.udata_value()
}

pub fn line_number(entry: &Entry, attribute: DwAt) -> Option<u32> {
    entry.attr_value(attribute)?.udata_value()?.try_into().ok().filter(|line| *line != 0)
}
