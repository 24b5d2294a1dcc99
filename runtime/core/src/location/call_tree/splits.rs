//! The call paths that parameters and dynamic regions make.

use rustc_hash::FxHashMap;
use scorep_model::{Parameter, RegionId};

use super::{CallTree, NodeId, ROOT};
use crate::marks::{Argument, ParameterName};
use crate::regions::{self, COLLAPSE};
use crate::variants;

/// Of one region under one caller. They also get only half of a tree, so that a parameter with
/// endless values leaves room for the rest of the program.
const MAX_VARIANTS: u32 = 10_000;

#[derive(Clone, Copy)]
pub enum Split {
    Parameter(&'static ParameterName, Argument),
    /// The next visit of a dynamic region.
    Instance,
}

#[derive(Clone, Default)]
pub(super) struct Splits {
    /// By the caller, the variant so far, the parameter's address and the value.
    known: FxHashMap<(NodeId, RegionId, usize, u64), RegionId>,
    /// By the caller and the plain region.
    counts: FxHashMap<(NodeId, RegionId), Counts>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    variants: u32,
    instances: u32,
    is_remarked: bool,
}

impl CallTree {
    /// What the current node stands for, unless it is a folded one.
    pub fn label(&self) -> Option<RegionId> {
        let region = self.nodes[self.current as usize].region;
        (self.current != ROOT && region != COLLAPSE.id()).then_some(region)
    }

    /// Whether the current visit has had a child.
    pub fn has_called(&self) -> bool {
        self.previous != ROOT
    }

    /// What the current visit becomes with `split`, unless it stays where it is.
    pub fn variant(&mut self, split: Split) -> Option<RegionId> {
        let (label, caller) = (self.label()?, self.nodes[self.current as usize].parent);
        let key = match split {
            Split::Parameter(name, argument) => {
                Some((caller, label, std::ptr::from_ref(name) as usize, argument.bits()))
            }
            Split::Instance => None,
        };
        if let Some(&known) = key.and_then(|key| self.splits.known.get(&key)) {
            return Some(known).filter(|&known| known != label);
        }
        let region = variants::plain(label);
        let counts = self.splits.counts.entry((caller, region)).or_default();
        if counts.variants >= MAX_VARIANTS || self.nodes.len() >= self.max_paths / 2 || self.is_full
        {
            if !std::mem::replace(&mut counts.is_remarked, true) {
                let text = "regions have too many parameter values or dynamic visits; \
                            the profile shows the further ones together";
                regions::remark_on(region, text);
            }
            return None;
        }
        counts.variants += 1;
        let mut variant = variants::resolve(label);
        match split {
            Split::Parameter(ParameterName { name, .. }, argument) => {
                let (name, value) = (name.clone(), argument.value());
                match variant.parameters.iter_mut().find(|it| it.name == name) {
                    Some(earlier) => earlier.value = value,
                    None => variant.parameters.push(Parameter { name, value }),
                }
            }
            Split::Instance => {
                counts.instances += 1;
                variant.instance = Some(counts.instances);
            }
        }
        let id = variant.define();
        self.splits.known.extend(key.map(|key| (key, id)));
        Some(id).filter(|&id| id != label)
    }
}
