//! A region together with parameters. It has an id like a region's, which only call trees see.

use std::sync::{LazyLock, Mutex};

use scorep_model::{Parameter, RegionId};

use crate::interner::Interner;
use crate::lock;

const MARK: u32 = 1 << 31;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    pub region: RegionId,
    pub parameters: Vec<Parameter>,
    /// Counts the visits of a dynamic region from 1.
    pub instance: Option<u32>,
}

static TABLE: LazyLock<Mutex<Interner<Variant>>> = LazyLock::new(Mutex::default);

impl Variant {
    pub fn define(self) -> RegionId {
        RegionId(lock(&TABLE).number(self) | MARK)
    }
}

pub fn define(region: RegionId, parameters: Vec<Parameter>) -> RegionId {
    Variant { region, parameters, instance: None }.define()
}

/// A plain region has no parameters.
pub fn resolve(id: RegionId) -> Variant {
    match id.0 & MARK {
        0 => Variant { region: id, parameters: Vec::new(), instance: None },
        _ => lock(&TABLE).items[(id.0 & !MARK) as usize].clone(),
    }
}

pub fn plain(id: RegionId) -> RegionId {
    match id.0 & MARK {
        0 => id,
        _ => lock(&TABLE).items[(id.0 & !MARK) as usize].region,
    }
}
