//! From NVTX's messages and domains to regions.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::sync::LazyLock;

use scorep_core::{Memo, Thread, contain, functions, regions};
use scorep_model::{Paradigm, RegionId, Role};

/// The default domain's regions have this for a file.
const FILE: &str = "NVTX";
const UNNAMED: &str = "<unnamed NVTX range>";

/// Something that the program passes for a name. Only NVTX makes values of these types, from
/// arguments that are as its documentation demands.
pub trait Message: Copy {
    fn text(&self) -> Option<Cow<'_, str>>;
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Narrow(*const c_char);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Wide(*const u32);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Attributes(*const EventAttributes);

/// `nvtxEventAttributes_t`.
#[repr(C)]
struct EventAttributes {
    version: u16,
    size: u16,
    category_colour_and_payload: [u32; 7],
    message_type: i32,
    message: *const c_void,
}

impl Message for Narrow {
    fn text(&self) -> Option<Cow<'_, str>> {
        // SAFETY: it is a C string for the time of the call.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy())
    }
}

impl Message for Wide {
    fn text(&self) -> Option<Cow<'_, str>> {
        // SAFETY: it is a wide C string for the time of the call.
        let units = (!self.0.is_null())
            .then(|| unsafe { std::slice::from_raw_parts(self.0, libc::wcslen(self.0.cast())) })?;
        let decode = |&unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER);
        Some(units.iter().map(decode).collect())
    }
}

impl Message for Attributes {
    fn text(&self) -> Option<Cow<'_, str>> {
        const ASCII: i32 = 1;
        const UNICODE: i32 = 2;
        const REGISTERED: i32 = 3;
        // SAFETY: the structure has the size that it states, and a message of the type that it
        // states. A registered one is from `register`.
        unsafe {
            if self.0.is_null() || usize::from((*self.0).size) < size_of::<EventAttributes>() {
                return None;
            }
            let message = &raw const (*self.0).message;
            match (*self.0).message_type {
                ASCII => (*message.cast::<Narrow>()).text(),
                UNICODE => (*message.cast::<Wide>()).text(),
                REGISTERED => message.cast::<Option<&String>>().read().map(Cow::from),
                _ => None,
            }
        }
    }
}

pub struct NamedDomain {
    file: String,
    /// `None` for names that a filter excludes.
    regions: Memo<Option<RegionId>>,
}

/// `nvtxDomainHandle_t`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Domain(Option<&'static NamedDomain>);

impl PartialEq for Domain {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(std::ptr::from_ref) == other.0.map(std::ptr::from_ref)
    }
}

impl Domain {
    pub const DEFAULT: Self = Self(None);

    /// `None` if a filter excludes it. Call it within [`contain`].
    pub fn region(self, message: impl Message) -> Option<RegionId> {
        static DEFAULT: LazyLock<NamedDomain> =
            LazyLock::new(|| NamedDomain { file: FILE.into(), regions: Memo::default() });
        let domain = self.0.unwrap_or_else(|| &DEFAULT);
        let text = message.text();
        let name = text.as_deref().filter(|name| !name.is_empty()).unwrap_or(UNNAMED);
        domain.regions.get(name, || {
            let describe = || regions::labelled(name, &domain.file, Paradigm::User, Role::Function);
            (!functions::excludes_region(name, None)).then(|| regions::define(describe()))
        })
    }
}

/// Equal names give the same handle, which stays valid.
fn intern<T>(
    table: &Memo<&'static T>,
    name: impl Message,
    make: impl FnOnce(&str) -> T,
) -> Option<&'static T> {
    // A forked child is not measured, and may have inherited a taken lock.
    Thread::current()?;
    contain(|| name.text().map(|name| table.get(&name, || Box::leak(Box::new(make(&name))))))?
}

pub extern "C" fn create_domain<M: Message>(name: M) -> Domain {
    static DOMAINS: LazyLock<Memo<&NamedDomain>> = LazyLock::new(Memo::default);
    let make =
        |name: &str| NamedDomain { file: format!("{FILE}:{name}"), regions: Memo::default() };
    Domain(intern(&DOMAINS, name, make))
}

pub extern "C" fn register<M: Message>(_: Domain, text: M) -> Option<&'static String> {
    static STRINGS: LazyLock<Memo<&String>> = LazyLock::new(Memo::default);
    intern(&STRINGS, text, str::to_owned)
}
