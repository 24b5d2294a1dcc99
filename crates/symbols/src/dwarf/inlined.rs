//! The chain of inlined calls at an address.

use scorep_model::Source;

use super::declaration::Declaration;
use super::{DebugInfo, index};
use crate::linker_name::classify;
use crate::{InlinedFunction, SymbolKind};

impl DebugInfo {
    pub fn inlined_at(&self, address: u64) -> Vec<InlinedFunction> {
        let Some(unit) = self.units_at(address).next() else { return Vec::new() };
        let build = || index::build(unit.entries(), gimli::DW_TAG_inlined_subroutine);
        let mut calls: Vec<_> = unit.unit.inlined.get_or_init(build).at(address).copied().collect();
        // An entry precedes those within it.
        calls.sort_unstable();
        calls.dedup();
        let declared = calls.into_iter().map(|call| Declaration::of(unit, call));
        // The symbol of a Fortran program stands for it, also where it is inlined into `main`.
        let function = |it: Declaration| {
            let file = it.file.unwrap_or_default().into();
            let source = Source { file, first_line: it.line, last_line: None };
            Some(InlinedFunction { linker_name: it.linker_name.or(it.name)?, source })
        };
        let is_real = |it: &InlinedFunction| classify(&it.linker_name).1 != SymbolKind::Glue;
        declared.filter(|it| !it.is_program).filter_map(function).filter(is_real).collect()
    }
}
