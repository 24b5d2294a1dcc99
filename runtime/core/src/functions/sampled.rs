//! The regions that the addresses of a stack stand for.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};
use scorep_symbols::SymbolKind;

use super::object::Object;
use super::{origin, table};
use crate::regions::{self, StaticRegion};
use crate::unwinding::ring::Header;
use crate::unwinding::{self, StackFrame};

/// Stands for the callers that a stack did not show.
static UNKNOWN: StaticRegion =
    StaticRegion::new("UNKNOWN", "", Paradigm::Sampling, Role::Artificial);

/// Whose code it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Program,
    /// It is shown, unless it lies between the program and a call that we intercept.
    Runtime,
    /// The same, and it is not shown before the program's first function.
    CLibrary,
    /// Never shown, since the constructs stand for it.
    OpenMp,
    Measurement,
}

/// By the start of a library's file name.
const LIBRARIES: [(Owner, &str); 4] = [
    (Owner::Measurement, "libscorep_"),
    (Owner::OpenMp, "libgomp.so libgomp- libomp.so libiomp5.so"),
    (Owner::CLibrary, "libc.so libc- libpthread.so libpthread- ld-linux ld-2. linux-vdso"),
    (Owner::Runtime, "libmpi libcuda libcupti libnvToolsExt libacchost libaccdevice"),
];

struct Code {
    owner: Owner,
    /// The function and those that are inlined there, each with a hash of its linker name.
    regions: Box<[(RegionId, u64)]>,
    /// The function is a piece that its own start calls.
    is_part: bool,
}

/// One location's memory of addresses.
#[derive(Default)]
pub struct Resolver {
    positions: FxHashMap<usize, usize>,
    codes: Vec<Code>,
    generation: u64,
    stack: Vec<usize>,
}

impl Resolver {
    /// Both lists start with the outermost.
    pub fn resolve(&mut self, header: Header, frames: &[StackFrame], path: &mut Vec<RegionId>) {
        if self.generation != unwinding::generation() {
            *self = Self { generation: unwinding::generation(), ..Self::default() };
        }
        self.stack.clear();
        // The first frame of all is `_start` or `clone`.
        for &frame in frames.iter().skip(header.is_complete.into()) {
            let position = self.position_of(frame);
            self.stack.extend(position);
        }
        let codes = self.stack.iter().map(|&position| &self.codes[position]);
        let tail = codes.clone().rev().take_while(|code| code.owner != Owner::Program);
        let leads_to_us =
            header.weight.is_none() || tail.clone().any(|code| code.owner == Owner::Measurement);
        let shown = codes.take(self.stack.len() - if leads_to_us { tail.count() } else { 0 });
        let is_start_up = |code: &&Code| code.owner == Owner::CLibrary || code.regions.is_empty();

        path.clear();
        path.extend((!header.is_complete).then(|| UNKNOWN.id()));
        let mut caller = 0;
        for code in shown.skip_while(|code| header.is_complete && is_start_up(code)) {
            let is_repeat = code.is_part && code.regions.first().is_some_and(|it| it.1 == caller);
            for &(region, name) in &code.regions[is_repeat.into()..] {
                path.push(region);
                caller = name;
            }
        }
    }

    /// `None` for generated code, and for a library that was loaded a moment ago.
    fn position_of(&mut self, frame: StackFrame) -> Option<usize> {
        self.positions.get(&frame.address).copied().or_else(|| {
            self.codes.push(table::with_object_at(frame.address, |it| describe(it, frame))?);
            self.positions.insert(frame.address, self.codes.len() - 1);
            Some(self.codes.len() - 1)
        })
    }
}

fn describe(object: &Object, frame: StackFrame) -> Code {
    let owner = owner_of(object, frame.address);
    if matches!(owner, Owner::OpenMp | Owner::Measurement) {
        return Code { owner, regions: Box::default(), is_part: false };
    }
    let offset = object.offset_of(frame.address);
    let symbol = object.symbol_at(frame.address);
    // The debug information of the system's libraries would take longer to read than many a run.
    let file = object.file().filter(|_| !object.is_system_library());
    let place = |start| match file {
        Some(_) => Place::Function(object.code_address(start)),
        None => Place::Source(Source::file(object.file_name())),
    };
    let is_cold = || object.file().is_some_and(|file| file.is_cold_piece(offset));
    let function = match symbol {
        Some(symbol) if symbol.kind == SymbolKind::Glue && !is_cold() => None,
        Some(symbol) => Some((Name::Symbol(symbol.name.into()), place(symbol.start))),
        None => {
            let name = object.name_by_offset(object.offset_of(frame.function));
            Some((Name::Given(name), Place::Source(Source::file(object.file_name()))))
        }
    };
    let inlined = file.into_iter().flat_map(|file| file.inlined_at(offset));
    let inlined = inlined.map(|it| (Name::Symbol(it.linker_name), Place::Source(it.source)));
    let define = |(name, place)| {
        let hash = FxBuildHasher.hash_one(&name);
        let region = Region { name, place, paradigm: Paradigm::Sampling, role: Role::Function };
        (regions::define(region), hash)
    };
    let regions = function.into_iter().chain(inlined).map(define).collect();
    Code { owner, regions, is_part: symbol.is_some_and(|it| it.kind == SymbolKind::Part) }
}

fn owner_of(object: &Object, address: usize) -> Owner {
    let is_named = |starts: &str| starts.split(' ').any(|it| object.file_name_starts_with(it));
    let library = LIBRARIES.iter().find(|row| !object.mapping.is_executable() && is_named(row.1));
    if let Some(&(owner, _)) = library {
        return owner;
    } else if object.stubs.contains(&address) {
        return Owner::Measurement;
    }
    let name = object.symbol_at(address).map_or("", |symbol| symbol.name);
    let is_cuda_call =
        name.strip_prefix("cuda").is_some_and(|it| it.starts_with(char::is_uppercase));
    if is_cuda_call || origin::is_runtime_function(name) { Owner::Runtime } else { Owner::Program }
}
