//! Calling-context records, which stand for enter and leave in a run that unwinds.
//!
//! A sampled function gets no record of its own. It shows in the context of the next one, whose
//! unwind distance is one more than the number of frames that are new since the last.

use otf2::{CallingContextRef, InterruptGeneratorRef};
use rustc_hash::FxHashMap;
use scorep_model::{Definition, DefinitionId, RegionId};

use super::define;
use crate::{Record, regions};

#[derive(Clone, Copy)]
struct Context {
    id: DefinitionId,
    is_sampled: bool,
}

#[derive(Clone, Default)]
pub struct Path {
    open: Vec<Context>,
    /// So many have stayed open since the last record.
    unchanged: usize,
}

#[derive(Clone, Default)]
pub struct Contexts {
    children: FxHashMap<(Option<DefinitionId>, RegionId), Context>,
    pub path: Path,
}

impl Contexts {
    pub fn enter(&mut self, region: RegionId) -> Option<Record<'static>> {
        let parent = self.path.open.last().map(|context| context.id);
        let entered = *self.children.entry((parent, region)).or_insert_with(|| Context {
            id: define(Definition::CallingContext { region, parent }),
            is_sampled: regions::is_sampled(region),
        });
        self.path.open.push(entered);
        let (context, unwind_distance) = (!entered.is_sampled).then(|| self.show())??;
        Some(Record::CallingContextEnter { context, unwind_distance })
    }

    pub fn leave(&mut self) -> Option<Record<'static>> {
        let left = self.path.open.pop()?;
        self.path.unchanged = self.path.unchanged.min(self.path.open.len());
        let context = CallingContextRef(left.id.0);
        (!left.is_sampled).then_some(Record::CallingContextLeave { context })
    }

    /// `None` outside all functions.
    pub fn sample(&mut self, generator: InterruptGeneratorRef) -> Option<Record<'static>> {
        let (context, unwind_distance) = self.show()?;
        Some(Record::CallingContextSample { context, unwind_distance, generator })
    }

    fn show(&mut self) -> Option<(CallingContextRef, u32)> {
        let Path { open, unchanged } = &mut self.path;
        let distance = open.len() - std::mem::replace(unchanged, open.len()) + 1;
        Some((CallingContextRef(open.last()?.id.0), distance as u32))
    }
}
