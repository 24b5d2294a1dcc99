//! Regions: the functions, library calls and constructs that a program enters and leaves.

use std::ffi::OsString;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// An index into [`crate::Part::regions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RegionId(pub u32);

impl RegionId {
    /// The program itself, which is the root of every call tree.
    pub const PROGRAM: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region {
    pub name: Name,
    pub place: Place,
    pub paradigm: Paradigm,
    pub role: Role,
}

/// What is known of a region's name before anyone demangles or reads debug information.
///
/// Stored parts hold the position of a variant: add new ones at the end.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Name {
    /// Shown as it is.
    Given(String),
    /// A function's linker name, without clone suffixes.
    Symbol(String),
    /// A directive such as `!$omp parallel`, shown with ` @file:line` appended. OpenACC's have no blank.
    Construct(String),
    /// A function that is fully named: `name` is shown as it is.
    Function { name: String, linker_name: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    Source(Source),
    /// The first instruction of a function, still to be looked up.
    Function(CodeAddress),
    /// An instruction within a function, still to be looked up.
    Instruction(CodeAddress),
}

/// A file, or a label such as `MPI`. Empty when unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub file: String,
    pub first_line: Option<u32>,
    pub last_line: Option<u32>,
}

impl Source {
    /// A file or label with no line numbers.
    pub fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }
}

/// An address that means the same in every process.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodeAddress {
    pub binary: Arc<Binary>,
    /// The address as the ELF file states it, before the loader moved it.
    pub offset: u64,
}

/// An executable or shared library.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binary {
    pub path: OsString,
    /// Empty when the linker wrote none.
    pub build_id: Vec<u8>,
}

/// Stored parts hold the position of a variant: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Paradigm {
    Measurement,
    User,
    Compiler,
    Mpi,
    OpenMp,
    Pthread,
    Cuda,
    OpenAcc,
    Kokkos,
    Memory,
    Io,
    /// A function that unwinding has found.
    Sampling,
}

/// Stored parts hold the position of a variant: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Unknown,
    Artificial,
    Function,
    Parallel,
    PointToPoint,
    Barrier,
    OneToAll,
    AllToOne,
    AllToAll,
    OtherCollective,
    Rma,
    Atomic,
    FileIo,
    FileIoMetadata,
    Allocate,
    Deallocate,
    Wrapper,
    Kernel,
    DataTransfer,
    ImplicitBarrier,
    ThreadCreate,
    ThreadWait,
    Loop,
    Sections,
    Workshare,
    Single,
    SingleBlock,
    Master,
    Critical,
    CriticalBlock,
    Ordered,
    OrderedBlock,
    Task,
    UntiedTask,
    TaskCreate,
    TaskWait,
    User,
    Dynamic,
    DynamicFunction,
    DynamicLoop,
    Phase,
    DynamicPhase,
    DynamicLoopPhase,
    Reallocate,
}
