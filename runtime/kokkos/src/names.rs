//! From Kokkos' labels to regions.

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

use scorep_core::{Memo, functions, regions};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum Kind {
    Kernel,
    User,
    #[expect(dead_code, reason = "the value comes from C")]
    Copy,
}

/// Only Kokkos makes values of this type, from a string that lasts for the call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Label(*const c_char);

impl Kind {
    pub fn is_recorded(self) -> bool {
        crate::records(["regions", "user", "memcpy"][self as usize])
    }

    /// `None` if a filter excludes it. Call it within [`scorep_core::contain`].
    pub fn region(self, label: Label) -> Option<RegionId> {
        static KNOWN: LazyLock<[Memo<Option<RegionId>>; 3]> = LazyLock::new(Default::default);
        // SAFETY: Kokkos passes the text of a `std::string`.
        let label = unsafe { CStr::from_ptr(label.0) }.to_string_lossy();
        KNOWN[self as usize].get(&label, || self.define(&label))
    }

    fn define(self, label: &str) -> Option<RegionId> {
        let label = if label.is_empty() { "<unnamed Kokkos region>" } else { label };
        let (paradigm, role, types) = match self {
            Self::Kernel => (Paradigm::Kokkos, Role::Parallel, demangle_types(label)),
            Self::User => (Paradigm::User, Role::Function, None),
            Self::Copy => (Paradigm::Kokkos, Role::DataTransfer, None),
        };
        let is_excluded =
            functions::excludes_region(types.as_deref().unwrap_or(label), Some(label));
        let name = match types {
            Some(name) => Name::Function { name, linker_name: label.into() },
            None => Name::Given(label.into()),
        };
        let place = Place::Source(Source::file("KOKKOS"));
        (!is_excluded).then(|| regions::define(Region { name, place, paradigm, role }))
    }
}

/// A kernel without a label gets the mangled type of its functor, and that of its tag after a `/`.
fn demangle_types(label: &str) -> Option<String> {
    let demangle = |name: &str| {
        // Labels such as `f` and `1D` are valid types too, but hardly meant so.
        let is_class = name.len() > 2 && matches!(name.as_bytes()[0], b'1'..=b'9' | b'N' | b'Z');
        let shown = is_class.then(|| scorep_symbols::display_name(&format!("_ZTS{name}"), None))?;
        shown.strip_prefix("typeinfo name for ").map(str::to_owned)
    };
    Some(label.split('/').map(demangle).collect::<Option<Vec<_>>>()?.join("/"))
}
