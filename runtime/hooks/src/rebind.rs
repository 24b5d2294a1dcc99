//! Keeps the slots of all loaded objects pointed at the hooks.

use std::ffi::CStr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{LazyLock, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use scorep_core::lock;
use scorep_loader::{Counts, Object, Place, Slot};

use crate::{Hook, callers};

/// Our own calls, and the loader's, go straight to the real functions.
const UNTOUCHED: [&str; 5] =
    ["libscorep_measurement", "libscorep_adapter_", "libscorep_run", "ld-linux", "linux-vdso"];

#[derive(Clone, Copy)]
struct Redirection {
    real: usize,
    replacement: usize,
}

#[derive(Default)]
struct State {
    redirections: FxHashMap<&'static CStr, Redirection>,
    /// The first addresses of the objects that are done.
    done: FxHashSet<usize>,
    /// How many objects had been unloaded by then.
    unloads: u64,
    has_started: bool,
}

/// Taken only while the loader's list is locked, or alone.
static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);
/// How many objects had been loaded at the last update.
static LOADS: AtomicU64 = AtomicU64::new(0);

/// A function that the executable defines is left alone, since its own calls could not be seen.
pub fn add(hooks: &[&'static Hook], vital: Option<&CStr>) -> Result<(), String> {
    let replacements: FxHashMap<_, _> =
        hooks.iter().map(|it| (it.symbol(), it.replacement)).collect();
    let (mut executable, mut found) = (None, FxHashMap::default());
    Object::find(|object| {
        let executable = executable.get_or_insert_with(|| object.addresses());
        if !object.addresses().contains(&hooks[0].replacement) {
            return None;
        }
        for slot in object.slots().filter(|slot| slot.is_jump_slot) {
            let real = slot.target();
            if let Some((&symbol, &replacement)) = replacements.get_key_value(slot.symbol)
                && real != 0
                && !executable.contains(&real)
            {
                found.insert(symbol, Redirection { real, replacement });
            }
        }
        Some(())
    });
    if let Some(symbol) = vital.filter(|symbol| !found.contains_key(symbol)) {
        return Err(format!(
            "the executable defines '{}' itself\n  help: link the library that it comes from dynamically",
            symbol.to_string_lossy()
        ));
    }
    let mut state = lock(&STATE);
    state.redirections.extend(found);
    state.done.clear();
    LOADS.store(0, Relaxed);
    Ok(())
}

pub fn is_current() -> bool {
    // Whoever sees the count must also see the redirected slots.
    Counts::current().loads == LOADS.load(Acquire)
}

pub fn update() {
    loop {
        let loads = Counts::current().loads;
        wait_for_loader();
        let (mut libraries, mut is_overtaken) = (Vec::new(), false);
        Object::find(|object| {
            is_overtaken = object.counts.loads != loads;
            if is_overtaken {
                return Some(());
            }
            libraries.push(callers::Loaded::new(&object));
            lock(&STATE).visit(&object);
            None
        });
        if !is_overtaken {
            let mut state = lock(&STATE);
            state.has_started = true;
            // Another thread may have finished a later update.
            if LOADS.fetch_max(loads, Release) <= loads {
                callers::set_libraries(&libraries);
            }
            return;
        }
    }
}

/// The loader lists an object before it relocates it.
fn wait_for_loader() {
    // No object holds the address, so no symbol is searched.
    Place::of(0);
}

impl State {
    fn visit(&mut self, object: &Object) {
        let unloads = object.counts.unloads;
        if std::mem::replace(&mut self.unloads, unloads) != unloads {
            self.done.clear();
        }
        let name = object.file_name();
        let is_untouched = UNTOUCHED.iter().any(|start| name.starts_with(start.as_bytes()));
        if is_untouched || !self.done.insert(object.addresses().start) {
            return;
        }
        let change = |slot| {
            let Slot { symbol, .. } = &slot;
            let Redirection { real, replacement } = *self.redirections.get(symbol)?;
            self.leads_to(object, &slot, real).then_some((slot, replacement))
        };
        let changes: Vec<_> = object.slots().filter_map(change).collect();
        // SAFETY: `update` has waited for the loader, and each hook calls the slot's function.
        if !unsafe { object.redirect(&changes) } {
            let text = "the system refused to redirect the memory and I/O calls of some libraries";
            scorep_core::remark(text, Some(&String::from_utf8_lossy(name)));
        }
    }

    /// A slot that is bound to anything else stays as it is.
    fn leads_to(&self, object: &Object, slot: &Slot, real: usize) -> bool {
        let target = slot.target();
        let is_unbound = slot.is_jump_slot
            && object.addresses().contains(&target)
            && slot.own_definition != Some(target);
        // With `RTLD_DEEPBIND`, a library that comes later prefers its own definition.
        let may_prefer_own = self.has_started && slot.own_definition.is_some_and(|own| own != real);
        target == real || is_unbound && !may_prefer_own
    }
}
