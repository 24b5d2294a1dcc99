//! User regions: their definitions, and entering and leaving them.

use scorep_core::marks::{self, Mark};
use scorep_core::{CallerStack, Thread, functions, regions, remark};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

use crate::catalogue::Catalogue;
use crate::prepare;
use crate::selection::Selection;
use crate::text::Text;

const UNNAMED: &str = "<unnamed user region>";

/// The bits of a `SCOREP_User_RegionType`.
const FUNCTION: u32 = 1;
const LOOP: u32 = 2;
const DYNAMIC: u32 = 4;
const PHASE: u32 = 8;

fn role(kind: u32) -> Role {
    let [function, is_loop, dynamic, phase] =
        [FUNCTION, LOOP, DYNAMIC, PHASE].map(|it| kind & it != 0);
    match (phase, dynamic) {
        (true, true) if is_loop => Role::DynamicLoopPhase,
        (true, true) => Role::DynamicPhase,
        (true, false) => Role::Phase,
        (false, true) if is_loop => Role::DynamicLoop,
        (false, true) if function => Role::DynamicFunction,
        (false, true) => Role::Dynamic,
        (false, false) if is_loop => Role::Loop,
        (false, false) if function => Role::Function,
        (false, false) => Role::User,
    }
}

/// What a `SCOREP_User_RegionHandle` points at.
pub struct UserRegion {
    /// `None` if a filter excludes it.
    id: Option<RegionId>,
    selection: Option<&'static Selection>,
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
        let selection = Selection::of(&shown);
        let id = (!functions::excludes_user_region(&shown, &path)).then(|| {
            let first_line = Some(line).filter(|&line| line != 0 && !path.is_empty());
            regions::define(Region {
                name: Name::Given(shown),
                place: Place::Source(Source { file: path, first_line, last_line: None }),
                paradigm: Paradigm::User,
                role: role(kind),
            })
        });
        Self { id, selection, name: name.bytes().into(), file: file.bytes().into(), line, kind }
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
extern "C" fn scorep_user_set_group(handle: Handle, group: Text) {
    if let Some(id) = handle.and_then(|region| region.id).filter(|_| !group.bytes().is_empty()) {
        prepare(|| marks::label(|labels| labels.groups.insert(id, group.decoded())));
    }
}

#[inline(always)]
fn begin(handle: Handle, stack: CallerStack, record: impl FnOnce(Thread, RegionId, &UserRegion)) {
    let Some(region) = handle else { return remark_undefined() };
    if let Some(id) = region.id
        && let Some(thread) = Thread::current()
    {
        region.selection.iter().for_each(|selection| selection.before_entry(thread, stack));
        record(thread, id, region);
    }
}

#[cold]
#[inline(never)]
fn remark_undefined() {
    prepare(|| remark("a user region was entered before its handle was defined", None));
}

#[inline(always)]
fn end(handle: Handle, stack: CallerStack, record: impl FnOnce(Thread, RegionId)) {
    if let Some(&UserRegion { id: Some(id), selection, .. }) = handle
        && let Some(thread) = Thread::current()
    {
        record(thread, id);
        selection.iter().for_each(|selection| selection.after_end(thread, stack));
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_enter(handle: Handle, stack: CallerStack) {
    begin(handle, stack, |thread, id, region| {
        thread.begin_user_range(id, region.kind & DYNAMIC != 0, stack);
    });
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_end(handle: Handle, stack: CallerStack) {
    end(handle, stack, |thread, id| thread.end_range(id, stack));
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_mark_rewind(handle: Handle, stack: CallerStack) {
    begin(handle, stack, |thread, id, _| thread.mark(Mark::RewindPoint(id), stack));
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_check_rewind(handle: Handle, discard: bool, stack: CallerStack) {
    end(handle, stack, |thread, point| thread.mark(Mark::RewindCheck { point, discard }, stack));
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_end_named(name: Text, stack: CallerStack) {
    let unknown = || {
        remark(scorep_core::NOT_OPEN, Some(&name.decoded()));
        None
    };
    scorep_user_end(named(name, unknown), stack);
}
