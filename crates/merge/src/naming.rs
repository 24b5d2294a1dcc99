//! Turns linker names and addresses into what a user reads.

use std::path::Path;

use rustc_hash::FxHashMap;
use scorep_model::{Binary, Name, Paradigm, Place, Region, Role, Source};
use scorep_symbols::{BinaryFile, display_name};

/// The `mod` of an OpenMP construct without debug information.
const NO_CONSTRUCT_FILE: &str = "OMP";

#[derive(Clone, Debug)]
pub struct NamedRegion {
    pub name: String,
    /// Repeats the name when there is no other.
    pub linker_name: String,
    pub source: Source,
    pub paradigm: Paradigm,
    pub role: Role,
}

impl NamedRegion {
    /// Equal for regions that a user takes for one. Constructors share all but the linker name,
    /// and clones all but the last line.
    pub fn identity(&self) -> (&str, &str, Option<u32>, Paradigm, Role) {
        (&self.name, &self.source.file, self.source.first_line, self.paradigm, self.role)
    }
}

/// Names a region now, for a `binary` that may be gone at the end of the run.
///
/// The result refers to no binary, and merges with the same region named at the end.
pub fn resolve(region: &Region, binary: &BinaryFile) -> Region {
    let is_same_build = binary_of(region).is_some_and(|loaded| is_same_build(loaded, binary));
    name(region, is_same_build.then_some(binary)).into()
}

impl From<NamedRegion> for Region {
    fn from(NamedRegion { name, linker_name, source, paradigm, role }: NamedRegion) -> Self {
        let name = Name::Function { name, linker_name };
        Self { name, place: Place::Source(source), paradigm, role }
    }
}

/// Opens each binary once, and one at a time. One that is gone or rebuilt costs only the lines.
pub fn name_all(regions: &[Region]) -> Vec<NamedRegion> {
    let mut by_binary: FxHashMap<Option<&Binary>, Vec<usize>> = FxHashMap::default();
    for (index, region) in regions.iter().enumerate() {
        by_binary.entry(binary_of(region)).or_default().push(index);
    }
    let mut named = Vec::with_capacity(regions.len());
    for (binary, indices) in by_binary {
        let file = binary.and_then(open);
        named
            .extend(indices.into_iter().map(|index| (index, name(&regions[index], file.as_ref()))));
    }
    named.sort_unstable_by_key(|&(index, _)| index);
    named.into_iter().map(|(_, region)| region).collect()
}

pub fn binary_of(region: &Region) -> Option<&Binary> {
    match &region.place {
        Place::Source(_) => None,
        Place::Function(address) | Place::Instruction(address) => Some(&address.binary),
    }
}

/// `None` if the file is gone or is another build.
pub fn open(binary: &Binary) -> Option<BinaryFile> {
    BinaryFile::open(Path::new(&binary.path)).ok().filter(|file| is_same_build(binary, file))
}

fn is_same_build(loaded: &Binary, file: &BinaryFile) -> bool {
    loaded.build_id == file.build_id()
}

fn name(region: &Region, file: Option<&BinaryFile>) -> NamedRegion {
    let (mut source, declared_name) = locate(&region.place, file).unwrap_or_default();
    let (name, linker_name) = match &region.name {
        Name::Given(name) => (name.clone(), None),
        Name::Symbol(symbol) => (display_name(symbol, declared_name.as_deref()), Some(symbol)),
        Name::Function { name, linker_name } => (name.clone(), Some(linker_name)),
        Name::Construct(directive) => (name_construct(directive, region, &mut source), None),
    };
    let linker_name = linker_name.unwrap_or(&name).clone();
    NamedRegion { name, linker_name, source, paradigm: region.paradigm, role: region.role }
}

/// The place in the source and, for a function, the name under which it was declared.
fn locate(place: &Place, file: Option<&BinaryFile>) -> Option<(Source, Option<String>)> {
    match place {
        Place::Source(source) => Some((source.clone(), None)),
        Place::Function(address) => {
            file?.function_source(address.offset).map(|found| (found.source, found.declared_name))
        }
        Place::Instruction(address) => Some((file?.instruction_source(address.offset)?, None)),
    }
}

fn name_construct(directive: &str, region: &Region, source: &mut Source) -> String {
    let (at_sign, no_file) = match region.paradigm {
        Paradigm::OpenAcc => ("@", "OpenACC"),
        _ => (" @", NO_CONSTRUCT_FILE),
    };
    if let Some(line) = source.first_line {
        let base_name = source.file.rsplit('/').next().unwrap_or_default();
        return format!("{directive}{at_sign}{base_name}:{line}");
    }
    *source = Source::file(no_file);
    match &region.place {
        Place::Source(_) => directive.into(),
        Place::Function(at) | Place::Instruction(at) => {
            format!("{directive}{at_sign}{:#x}", at.offset)
        }
    }
}
