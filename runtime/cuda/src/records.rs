//! Reads CUPTI's activity records.

use std::ffi::CStr;

use scorep_core::StaticRegion;
use scorep_core::device::{Direction, Transfer};
use scorep_model::{Paradigm, Role};

use crate::abi::*;

const fn transfer_region(name: &'static str) -> StaticRegion {
    StaticRegion::new(name, "CUDA_TRANSFER", Paradigm::Cuda, Role::DataTransfer)
}

static TO_DEVICE: StaticRegion = transfer_region("COPY HOST TO DEVICE");
static TO_HOST: StaticRegion = transfer_region("COPY DEVICE TO HOST");
static ON_DEVICE: StaticRegion = transfer_region("COPY ON DEVICE");
static BETWEEN_DEVICES: StaticRegion = transfer_region("COPY BETWEEN DEVICES");
static MEMSET: StaticRegion = transfer_region("MEMSET");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StreamId {
    pub context: u32,
    pub device: u32,
    pub stream: u32,
}

#[derive(Clone, Copy)]
pub struct Geometry {
    blocks: u64,
    threads_per_block: u32,
    static_shared: u32,
    dynamic_shared: u32,
    local_per_thread: u32,
    registers: u16,
}

impl Geometry {
    fn of(kernel: &Kernel) -> Self {
        let grid = [kernel.grid_x, kernel.grid_y, kernel.grid_z];
        Self {
            blocks: grid.into_iter().map(u64::from).product(),
            threads_per_block: kernel.block_x * kernel.block_y * kernel.block_z,
            static_shared: kernel.static_shared,
            dynamic_shared: kernel.dynamic_shared,
            local_per_thread: kernel.local_per_thread,
            registers: kernel.registers,
        }
    }

    pub fn parameters(self) -> [(&'static str, u64); 6] {
        [
            ("blocks per grid", self.blocks),
            ("threads per block", self.threads_per_block.into()),
            ("static shared memory", self.static_shared.into()),
            ("dynamic shared memory", self.dynamic_shared.into()),
            ("local memory per thread", self.local_per_thread.into()),
            ("registers per thread", self.registers.into()),
        ]
    }
}

pub enum Work<'a> {
    Kernel(&'a CStr, Geometry),
    Transfer(&'static StaticRegion, Transfer),
}

pub struct Record<'a> {
    pub stream: StreamId,
    /// On CUPTI's clock.
    pub start: u64,
    pub end: u64,
    pub correlation: u32,
    pub work: Work<'a>,
}

impl Record<'_> {
    /// `None` for what is not the GPU's work.
    ///
    /// # Safety
    /// `at` is a record in a buffer that CUPTI has returned, and that outlives the result.
    pub unsafe fn read(at: *const u8) -> Option<Self> {
        macro_rules! record {
            ($raw:ident: $type:ty => $work:expr) => {{
                let $raw = at.cast::<$type>().read_unaligned();
                let stream =
                    StreamId { context: $raw.context, device: $raw.device, stream: $raw.stream };
                let (start, end, correlation) = ($raw.start, $raw.end, $raw.correlation);
                Some(Self { stream, start, end, correlation, work: $work })
            }};
        }
        let moved =
            |(region, direction), bytes| Work::Transfer(region, Transfer { direction, bytes });
        // SAFETY: a record starts with its kind, which tells its type. CUPTI keeps kernels' names.
        unsafe {
            match at.cast::<u32>().read_unaligned() {
                CUPTI_ACTIVITY_KIND_KERNEL | CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL => {
                    record!(kernel: Kernel => {
                        let name = (!kernel.name.is_null()).then(|| CStr::from_ptr(kernel.name));
                        Work::Kernel(name.unwrap_or(c"UNKNOWN KERNEL"), Geometry::of(&kernel))
                    })
                }
                CUPTI_ACTIVITY_KIND_MEMCPY => {
                    record!(copy: Memcpy => moved(copy_kind(copy.direction)?, copy.bytes))
                }
                CUPTI_ACTIVITY_KIND_MEMCPY2 => {
                    record!(copy: PeerCopy => moved((&BETWEEN_DEVICES, Direction::OnDevice), copy.bytes))
                }
                CUPTI_ACTIVITY_KIND_MEMSET => {
                    record!(fill: Memset => moved((&MEMSET, Direction::OnDevice), fill.bytes))
                }
                _ => None,
            }
        }
    }
}

fn copy_kind(kind: u8) -> Option<(&'static StaticRegion, Direction)> {
    Some(match kind.into() {
        CUPTI_ACTIVITY_MEMCPY_KIND_HTOH => return None,
        CUPTI_ACTIVITY_MEMCPY_KIND_HTOD | CUPTI_ACTIVITY_MEMCPY_KIND_HTOA => {
            (&TO_DEVICE, Direction::ToDevice)
        }
        CUPTI_ACTIVITY_MEMCPY_KIND_DTOH | CUPTI_ACTIVITY_MEMCPY_KIND_ATOH => {
            (&TO_HOST, Direction::ToHost)
        }
        CUPTI_ACTIVITY_MEMCPY_KIND_PTOP => (&BETWEEN_DEVICES, Direction::OnDevice),
        _ => (&ON_DEVICE, Direction::OnDevice),
    })
}
