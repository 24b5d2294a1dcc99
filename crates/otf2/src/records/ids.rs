//! References to definitions.

use crate::MappingType;
use crate::read::{Translate, Translation};
use crate::wire::stored_as_content;

macro_rules! ids {
    ($($name:ident($number:ty) $($mapping:ident)?;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);

        impl $name {
            /// Refers to nothing.
            pub const UNDEFINED: Self = Self(<$number>::MAX);
        }

        stored_as_content!($name);

        impl From<$name> for u64 {
            fn from(id: $name) -> u64 {
                id.0.into()
            }
        }

        impl Translate for $name {
            $(#[inline(always)]
            fn translate(&mut self, translation: &mut Translation) {
                self.0 = translation.id(MappingType::$mapping, self.0.into()) as $number;
            })?
        }
    )*};
}

// The last word names the table by which readers translate a location's own ids.
ids! {
    AttributeRef(u32) ATTRIBUTE;
    CallingContextRef(u32) CALLING_CONTEXT;
    CallpathRef(u32);
    CallsiteRef(u32);
    CartDimensionRef(u32);
    CartTopologyRef(u32);
    CommRef(u32) COMM;
    GroupRef(u32) GROUP;
    InterruptGeneratorRef(u32) INTERRUPT_GENERATOR;
    IoFileRef(u32) IO_FILE;
    IoHandleRef(u32) IO_HANDLE;
    IoParadigmRef(u8);
    LocationGroupRef(u32) LOCATION_GROUP;
    LocationRef(u64) LOCATION;
    MetricMemberRef(u32);
    MetricRef(u32) METRIC;
    ParameterRef(u32) PARAMETER;
    RegionRef(u32) REGION;
    RmaWinRef(u32) RMA_WIN;
    SourceCodeLocationRef(u32) SOURCE_CODE_LOCATION;
    StringRef(u32) STRING;
    SystemTreeNodeRef(u32);
}

/// The root of a collective operation that has none.
pub const NO_ROOT: u32 = u32::MAX;
/// On an inter-communicator: this process is the root (`MPI_ROOT`).
pub const ROOT_IS_SELF: u32 = u32::MAX - 1;
/// On an inter-communicator: another process of this group is the root (`MPI_PROC_NULL`).
pub const ROOT_IN_THIS_GROUP: u32 = u32::MAX - 2;
/// The status of a program that is not known to have one.
pub const NO_EXIT_STATUS: i64 = i64::MIN;
