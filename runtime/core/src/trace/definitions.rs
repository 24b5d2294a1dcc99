//! What the trace's events refer to, besides regions.

use std::sync::{LazyLock, Mutex};

use otf2::{Attribute, AttributeRef, Value};
use scorep_model::{Definition, DefinitionId};

use crate::interner::Interner;
use crate::lock;

static TABLE: LazyLock<Mutex<Interner<Definition>>> = LazyLock::new(Mutex::default);

/// Gives equal definitions the same id. Call it within [`crate::contain`].
pub fn define(definition: Definition) -> DefinitionId {
    DefinitionId(lock(&TABLE).number(definition))
}

/// Changes what the archive will say of `id`, as when an object gets its name.
pub fn redefine(id: DefinitionId, change: impl FnOnce(&mut Definition)) {
    change(&mut lock(&TABLE).items[id.0 as usize]);
}

pub fn all() -> Vec<Definition> {
    lock(&TABLE).items.clone()
}

pub fn attribute(name: &str, description: &str, value: u64) -> Attribute {
    let id = define(Definition::Attribute { name: name.into(), description: description.into() });
    Attribute { id: AttributeRef(id.0), value: Value::U64(value) }
}
