//! User regions: their definitions, and entering and leaving them.

use scorep_core::{CallerStack, Thread, functions, regions, remark};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

use crate::catalogue::Catalogue;
use crate::prepare;
use crate::text::Text;

const UNNAMED: &str = "<unnamed user region>";

/// What a `SCOREP_User_RegionHandle` points at.
pub struct UserRegion {
    /// `None` if a filter excludes it.
    id: Option<RegionId>,
    name: Box<[u8]>,
    file: Box<[u8]>,
    line: u32,
    kind: u32,
}

pub type Handle = Option<&'static UserRegion>;

/// C's regions by handle, which differ by their place in the source.
static BY_PLACE: Catalogue<UserRegion> = Catalogue::new();
/// Those by name, and all of Fortran's.
static BY_NAME: Catalogue<UserRegion> = Catalogue::new();

impl UserRegion {
    fn new(name: Text, kind: u32, file: Text, line: u32) -> Self {
        let shown = Some(name.decoded()).filter(|name| !name.is_empty());
        let (shown, path) = (shown.unwrap_or_else(|| UNNAMED.into()), file.decoded());
        let id = (!functions::excludes_user_region(&shown, &path)).then(|| {
            let first_line = Some(line).filter(|&line| line != 0 && !path.is_empty());
            regions::define(Region {
                name: Name::Given(shown),
                place: Place::Source(Source { file: path, first_line, last_line: None }),
                paradigm: Paradigm::User,
                role: Role::Function,
            })
        });
        Self { id, name: name.bytes().into(), file: file.bytes().into(), line, kind }
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_region_at(name: Text, kind: u32, file: Text, line: u32) -> Handle {
    let is_wanted = |it: &UserRegion| {
        (it.line, it.kind) == (line, kind) && *it.name == *name.bytes() && *it.file == *file.bytes()
    };
    BY_PLACE.get((name.bytes(), line), is_wanted, || Some(UserRegion::new(name, kind, file, line)))
}

fn named(name: Text, make: impl FnOnce() -> Option<UserRegion>) -> Handle {
    BY_NAME.get(name.bytes(), |it| *it.name == *name.bytes(), make)
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_region_named(name: Text, kind: u32, file: Text, line: u32) -> Handle {
    named(name, || Some(UserRegion::new(name, kind, file, line)))
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_enter(handle: Handle, stack: CallerStack) {
    let Some(region) = handle else {
        prepare(|| remark("a user region was entered before its handle was defined", None));
        return;
    };
    if let Some(id) = region.id
        && let Some(thread) = Thread::current()
    {
        thread.begin_range(id, stack);
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_end(handle: Handle, stack: CallerStack) {
    if let Some(id) = handle.and_then(|region| region.id)
        && let Some(thread) = Thread::current()
    {
        thread.end_range(id, stack);
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_end_named(name: Text, stack: CallerStack) {
    let unknown = || {
        remark("regions were ended that were not open", Some(&name.decoded()));
        None
    };
    scorep_user_end(named(name, unknown), stack);
}
