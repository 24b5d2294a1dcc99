//! A region together with parameters. It has an id like a region's, which only call trees see.

use std::sync::{LazyLock, Mutex};

use scorep_model::{Parameter, RegionId};

use crate::interner::Interner;
use crate::lock;

const MARK: u32 = 1 << 31;

type Variant = (RegionId, Vec<Parameter>);

static TABLE: LazyLock<Mutex<Interner<Variant>>> = LazyLock::new(Mutex::default);

pub fn define(region: RegionId, parameters: Vec<Parameter>) -> RegionId {
    RegionId(lock(&TABLE).number((region, parameters)) | MARK)
}

/// A plain region has no parameters.
pub fn resolve(id: RegionId) -> Variant {
    match id.0 & MARK {
        0 => (id, Vec::new()),
        _ => lock(&TABLE).items[(id.0 & !MARK) as usize].clone(),
    }
}
