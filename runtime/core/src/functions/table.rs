//! The process-wide table of loaded objects and of their functions that have run.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use scorep_filter::{Subject, Verdict};
use scorep_loader::Counts;
use scorep_model::{CodeAddress, Name, Paradigm, Place, Region, RegionId, Role};
use scorep_symbols::SymbolKind;

use super::function::{Function, Probe, State};
use super::object::{Instrumentation, Mapping, Object};
use super::selection::Selection;
use super::{origin, patch, portable};
use crate::containment::CancellationOff;
use crate::log::Muted;
use crate::{arch, construct, contain, location, lock, regions, session};

struct Entry {
    object: Object,
    /// By the address that their entry probe reports.
    functions: BTreeMap<usize, &'static Function>,
    /// The regions that point into the object.
    regions: Vec<RegionId>,
}

struct Table {
    /// By start address. While an object is in here and the lock is held, its code is mapped.
    objects: BTreeMap<usize, Entry>,
    /// The loader's, when `objects` last matched its list.
    counts: Option<Counts>,
    throttled: Vec<RegionId>,
    /// Once the executable has said goodbye, libraries are no longer unmapped.
    is_exiting: bool,
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    objects: BTreeMap::new(),
    counts: None,
    throttled: Vec::new(),
    is_exiting: false,
});

impl Table {
    /// Locks the table, which then knows all loaded objects. It is not for a batch.
    fn up_to_date() -> MutexGuard<'static, Self> {
        let counts = Some(Counts::current());
        let table = lock(&TABLE);
        if table.counts == counts {
            return table;
        }
        // A thread that holds the loader's lock may be waiting for ours.
        drop(table);
        let mappings = Mapping::all();
        let mut table = lock(&TABLE);
        table.update(mappings);
        table.counts = counts;
        table
    }

    fn entry_at(&mut self, address: usize) -> Option<&mut Entry> {
        let (_, entry) = self.objects.range_mut(..=address).next_back()?;
        entry.object.mapping.addresses.contains(&address).then_some(entry)
    }

    /// Objects without probes come and go unannounced.
    fn update(&mut self, mappings: Vec<Mapping>) {
        let loaded: BTreeMap<_, _> =
            mappings.into_iter().map(|mapping| (mapping.addresses.start, mapping)).collect();
        self.objects.retain(|start, entry| {
            !entry.object.stubs.is_empty() || loaded.get(start) == Some(&entry.object.mapping)
        });
        for (start, mapping) in loaded {
            self.objects.entry(start).or_insert_with(|| Entry::new(Object::new(mapping)));
        }
    }
}

impl Entry {
    fn new(object: Object) -> Self {
        Self { object, functions: BTreeMap::new(), regions: Vec::new() }
    }

    fn define(&mut self, region: Region) -> RegionId {
        let id = regions::define(region);
        self.regions.push(id);
        id
    }

    fn describe(&mut self, site: usize, probe: Probe) -> Function {
        let object = &self.object;
        let symbol = object.symbol_at(site);
        let offset = symbol.as_ref().map_or(object.offset_of(site), |symbol| symbol.start);
        let (name, verdict) = match symbol.as_ref().zip(object.file()) {
            // Unwinding finds the functions instead.
            _ if crate::unwinding::is_on() => (None, Verdict::Excluded),
            Some((symbol, _)) if symbol.kind == SymbolKind::Glue => (None, Verdict::Excluded),
            Some((symbol, file)) => {
                (Some(Name::Symbol(symbol.name.into())), object.selection.verdict(symbol, file))
            }
            None => {
                let name = object.name_by_offset(offset);
                let verdict = object.selection.verdict_on(&Subject {
                    name: &name,
                    linker_name: None,
                    file: None,
                });
                (Some(Name::Given(name)), verdict)
            }
        };
        let may_throttle = session::settings().is_some_and(|settings| settings.throttle);
        let state = match verdict {
            Verdict::Excluded => State::Off,
            Verdict::Included if may_throttle => State::Throttleable,
            Verdict::Included | Verdict::Requested => State::Pinned,
        };
        let mut function = Function::new(site, probe, state);
        function.stubs = object.stubs.clone();
        if probe == Probe::Patchable {
            // SAFETY: the site is from a probe, and its object is in the table.
            function.stack_bias = unsafe { arch::entry_stack_bias(site) };
        }
        if let Some(symbol) = symbol {
            function.is_part = symbol.kind == SymbolKind::Part;
            function.end = Some(object.address_of(symbol.start + symbol.size));
            function.linker_name = Some(symbol.name.into());
        }
        if let Some(name) = name.filter(|_| state != State::Off) {
            let place = Place::Function(object.code_address(offset));
            function.region = self.define(Region {
                name,
                place,
                paradigm: Paradigm::Compiler,
                role: Role::Function,
            });
        }
        function
    }

    /// A function's entry precedes its returns, both in the code and in time.
    fn owner_of_return(&self, site: usize) -> Option<&'static Function> {
        let (_, &function) = self.functions.range(..=site).next_back()?;
        let is_within =
            function.end.is_none_or(|end| site < end) && !self.object.stubs.contains(&site);
        is_within.then_some(function)
    }

    fn switch_entry_off(&self, function: &Function) {
        match function.probe {
            // SAFETY: the site is from a probe of this object, which is in the table.
            Probe::Patchable => unsafe { patch::switch_off(function.site, &function.stubs) },
            Probe::Portable => portable::ignore_entries(function.site),
        }
    }
}

/// The function whose entry probe reports `site`.
pub fn at_entry(site: usize, probe: Probe) -> &'static Function {
    let mut table = lock(&TABLE);
    let Some(entry) = table.entry_at(site) else {
        return Box::leak(Box::new(Function::new(site, probe, State::Off)));
    };
    if let Some(function) = entry.functions.get(&site) {
        return function;
    }
    let function = Box::leak(Box::new(entry.describe(site, probe)));
    entry.functions.insert(site, function);
    if !function.is_recorded() {
        entry.switch_entry_off(function);
    }
    function
}

pub fn throttle(function: &'static Function) {
    let mut table = lock(&TABLE);
    let is_loaded = |entry: &&mut Entry| {
        entry.functions.get(&function.site).is_some_and(|&known| std::ptr::eq(known, function))
    };
    if let Some(entry) = table.entry_at(function.site).filter(is_loaded)
        && function.advance(State::Throttleable, State::Closing)
    {
        entry.switch_entry_off(function);
        table.throttled.push(function.region);
    }
}

pub fn owner_of_return(site: usize) -> Option<&'static Function> {
    lock(&TABLE).entry_at(site)?.owner_of_return(site)
}

pub fn switch_return_off_if_unneeded(site: usize) {
    let mut table = lock(&TABLE);
    let Some(entry) = table.entry_at(site) else { return };
    let owner = entry.owner_of_return(site);
    // A thunk has a return probe and no entry.
    let is_glue =
        || entry.object.symbol_at(site).is_some_and(|symbol| symbol.kind == SymbolKind::Glue);
    if !owner.map_or_else(is_glue, |owner| owner.is(State::Off)) {
        return;
    }
    match owner {
        Some(owner) if owner.probe == Probe::Portable && owner.site == site => {
            portable::ignore_returns_too(site)
        }
        // SAFETY: the site is from a probe of this object, which is in the table.
        _ => unsafe { patch::switch_off(site, &entry.object.stubs) },
    }
}

/// Defines the region that `describe` makes of a code address. It is not for a batch.
pub fn define_region_at(
    address: usize,
    describe: impl FnOnce(Option<CodeAddress>) -> Region,
) -> RegionId {
    let mut table = Table::up_to_date();
    match table.entry_at(address) {
        Some(entry) => {
            entry.define(describe(Some(entry.object.code_address(entry.object.offset_of(address)))))
        }
        None => regions::define(describe(None)),
    }
}

/// Whether the run's filter, or one built into a loaded object, excludes the function `name` by a
/// pattern that starts with `prefix`. Call it within [`contain`].
pub fn excludes_library_call(prefix: &str, name: &str) -> bool {
    let excludes = |entry: &Entry| entry.object.selection.excludes_library_call(prefix, name);
    session::filter().is_some_and(|filter| filter.excludes_library_call(prefix, name))
        || lock(&TABLE).objects.values().any(excludes)
}

/// Whether a filter excludes an adapter's region by name. Call it within [`contain`].
pub fn excludes_region(name: &str, linker_name: Option<&str>) -> bool {
    excludes(&Subject { name, linker_name, file: None })
}

/// Like [`excludes_region`], with the rules for files too.
pub fn excludes_user_region(name: &str, file: &str) -> bool {
    excludes(&Subject { name, linker_name: None, file: Some(file) })
}

fn excludes(subject: &Subject) -> bool {
    let excludes = |selection: &Selection| selection.verdict_on(subject) == Verdict::Excluded;
    let table = lock(&TABLE);
    let selections = table.objects.values().map(|entry| &entry.object.selection);
    excludes(&Selection::default()) || selections.filter(|it| it.has_built_in()).any(excludes)
}

/// Learns of the objects without probes. It is not for a batch.
pub fn note_loaded_objects() {
    update_objects();
    announce_objects();
}

/// The same, without telling the listener.
pub fn update_objects() {
    contain(|| {
        drop(Table::up_to_date());
        origin::forget_all();
    });
}

static ON_NEW_OBJECTS: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();

/// Has `listener` called once measurement has started, and whenever an object announces itself.
pub fn on_new_objects(listener: fn()) {
    ON_NEW_OBJECTS.get_or_init(|| listener);
}

pub fn announce_objects() {
    ON_NEW_OBJECTS.get().filter(|_| session::is_running()).inspect(|listener| listener());
}

pub fn with_object_at<R>(address: usize, work: impl FnOnce(&Object) -> R) -> Option<R> {
    lock(&TABLE).entry_at(address).map(|entry| work(&entry.object))
}

pub fn throttled_regions() -> Vec<RegionId> {
    lock(&TABLE).throttled.clone()
}

/// Learns of an instrumented object, from its constructor. Tells whether it is to be measured.
pub fn register_object(instrumentation: Instrumentation) -> bool {
    announce_objects();
    let _muted = Muted::new();
    let _cancellation = CancellationOff::new();
    let register = || {
        let mut object = Object::new(Mapping::holding(instrumentation.stubs.start)?);
        // Opened now: by its first batch, a rebuild may have put another file at its path.
        let file = object.file();
        object.selection = Selection::new(instrumentation.filters, file);
        object.stubs = instrumentation.stubs;
        let mut table = Table::up_to_date();
        table.objects.insert(object.mapping.addresses.start, Entry::new(object));
        origin::forget_all();
        Some(())
    };
    session::is_running() && contain(register).flatten().is_some()
}

/// Notes what the addresses of the object at `address` meant, before it goes and others take them.
pub fn unregister_object(address: usize) {
    let _muted = Muted::new();
    let _cancellation = CancellationOff::new();
    let unregister = || {
        let addresses = {
            let mut table = lock(&TABLE);
            let mapping = table.entry_at(address)?.object.mapping.clone();
            table.is_exiting |= mapping.is_executable();
            (!table.is_exiting).then_some(mapping.addresses)?
        };
        for location in location::all() {
            location.lock().forget_code(&addresses);
        }
        let mut table = lock(&TABLE);
        let entry = table.objects.remove(&addresses.start)?;
        table.counts = None;
        construct::forget(&addresses);
        portable::forget(&addresses);
        origin::forget_all();
        drop(table);
        // Another file may have taken the path by the end of the run.
        let file = entry.object.file()?;
        for &id in &entry.regions {
            regions::refine(id, scorep_merge::resolve(&regions::get(id), file));
        }
        Some(())
    };
    if session::is_running() {
        contain(unregister);
    }
}
