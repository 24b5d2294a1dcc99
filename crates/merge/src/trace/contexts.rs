//! The definitions of a run that unwinds.

use otf2::{
    Base, CallingContextRef, InterruptGeneratorMode, InterruptGeneratorRef, RegionRef,
    SourceCodeLocationRef, definitions,
};
use rustc_hash::FxHashMap;
use scorep_model::{DefinitionId, InterruptGenerator, RegionId};

use super::catalogue::Catalogue;

#[derive(Default)]
pub struct Contexts {
    /// By the index among the entries of all kinds.
    ids: FxHashMap<u32, CallingContextRef>,
    generators: u32,
}

impl Contexts {
    pub fn define(
        &mut self,
        catalogue: &mut Catalogue,
        entry: u32,
        region: RegionId,
        parent: Option<DefinitionId>,
    ) -> CallingContextRef {
        let id = CallingContextRef(self.ids.len() as u32);
        catalogue.add(definitions::CallingContext {
            id,
            region: RegionRef(region.0),
            source: SourceCodeLocationRef::UNDEFINED,
            parent: parent.map_or(CallingContextRef::UNDEFINED, |parent| self.ids[&parent.0]),
        });
        self.ids.insert(entry, id);
        id
    }

    pub fn define_generator(
        &mut self,
        catalogue: &mut Catalogue,
        generator: &InterruptGenerator,
    ) -> InterruptGeneratorRef {
        let (id, name) =
            (InterruptGeneratorRef(self.generators), catalogue.string(&generator.name));
        let (mode, exponent) = match generator.is_clock {
            true => (InterruptGeneratorMode::TIME, -9),
            false => (InterruptGeneratorMode::COUNT, 0),
        };
        let (base, period) = (Base::DECIMAL, generator.period);
        catalogue.add(definitions::InterruptGenerator { id, name, mode, base, exponent, period });
        self.generators += 1;
        id
    }
}
