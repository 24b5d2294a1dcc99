//! References to definitions.

use crate::wire::{Encode, Output};

macro_rules! ids {
    ($($name:ident($number:ty);)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);

        impl $name {
            /// Refers to nothing.
            pub const UNDEFINED: Self = Self(<$number>::MAX);
        }

        impl Encode for $name {
            #[inline(always)]
            fn encode(&self, out: &mut impl Output) {
                self.0.encode(out);
            }
        }
    )*};
}

ids! {
    AttributeRef(u32);
    CallingContextRef(u32);
    CallpathRef(u32);
    CallsiteRef(u32);
    CartDimensionRef(u32);
    CartTopologyRef(u32);
    CommRef(u32);
    GroupRef(u32);
    InterruptGeneratorRef(u32);
    IoFileRef(u32);
    IoHandleRef(u32);
    IoParadigmRef(u8);
    LocationGroupRef(u32);
    LocationRef(u64);
    MetricMemberRef(u32);
    MetricRef(u32);
    ParameterRef(u32);
    RegionRef(u32);
    RmaWinRef(u32);
    SourceCodeLocationRef(u32);
    StringRef(u32);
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
