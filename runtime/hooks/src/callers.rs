//! On whose behalf a hooked function is called.

use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use scorep_core::functions::CallSite;
use scorep_core::{Thread, contain};
use scorep_loader::Object;

/// How the file names start of the libraries that work for themselves: the system's, ours, and the
/// runtimes that have adapters, with what those may load by `dlopen`.
const RUNTIMES: &str = "libc.so libc-2 ld-linux libpthread libdl. libdl-2 librt. librt-2 libnss_ \
    libresolv libgcc_s libasan libtsan liblsan libubsan libclang_rt vgpreload libscorep_measurement \
    libscorep_adapter_ libpapi libpfm libgomp libomp libiomp libarcher libcuda libcupti libnvidia- \
    libnvToolsExt libnvperf libacchost libaccdev libmpi libopen-pal libopen-rte libmca_ mca_ libpmi \
    pmix_mca_ libompi libevent_ libhwloc hwloc_ libucp. libucs. libucm. libuct libucx libucc libhcoll \
    libfabric libpsm libinfinipath libibverbs librdmacm libmlx libefa libcxi libxpmem libnl- libudev \
    libnuma libpciaccess libOpenCL libltdl libmunge libslurm libpals";
const FORTRAN_RUNTIMES: &str = "libgfortran libflang libFortranRuntime libifcore libnvf libpgf";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The executable or an instrumented library.
    Program,
    Library,
    FortranRuntime,
}

/// In the order of their addresses.
static LIBRARIES: RwLock<Vec<(Range<usize>, Origin)>> = RwLock::new(Vec::new());

/// What is kept of a loaded object.
pub(crate) struct Loaded {
    name: Vec<u8>,
    addresses: Range<usize>,
    needed: Vec<Vec<u8>>,
}

impl Loaded {
    pub fn new(object: &Object) -> Self {
        let needed = object.needed().map(Vec::from).collect();
        Self { name: object.file_name().into(), addresses: object.addresses(), needed }
    }

    fn is_in(&self, list: &str) -> bool {
        list.split(' ').any(|start| self.name.starts_with(start.as_bytes()))
    }
}

/// A library works for the program unless it is a runtime, or only runtimes lead to it.
pub(crate) fn set_libraries(all: &[Loaded]) {
    let needed: FxHashSet<_> = all.iter().flat_map(|object| &object.needed).collect();
    let (dependencies, mut pending): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| needed.contains(&it.name));
    let mut unreached: FxHashMap<_, _> =
        dependencies.into_iter().map(|it| (&it.name, it)).collect();
    let mut libraries = Vec::new();
    while let Some(object) = pending.pop() {
        if object.is_in(RUNTIMES) {
            continue;
        }
        pending.extend(object.needed.iter().filter_map(|name| unreached.remove(name)));
        // The core tells the executable's functions apart.
        if !object.name.is_empty() {
            let origin = if object.is_in(FORTRAN_RUNTIMES) {
                Origin::FortranRuntime
            } else {
                Origin::Library
            };
            libraries.push((object.addresses.clone(), origin));
        }
    }
    libraries.sort_unstable_by_key(|(addresses, _)| addresses.start);
    *LIBRARIES.write().unwrap_or_else(PoisonError::into_inner) = libraries;
}

/// `None` for a call that is not to be recorded. A library's private threads stay unknown.
/// Ask [`crate::may_record`] first.
#[inline]
pub fn origin(call: CallSite) -> Option<(Thread, Origin)> {
    if let Some(thread) = Thread::if_called_by_program(call) {
        return Some((thread, Origin::Program));
    }
    let (thread, site) = (Thread::if_adopted()?, call.return_address);
    contain(|| {
        let libraries = LIBRARIES.read().unwrap_or_else(PoisonError::into_inner);
        let next = libraries.partition_point(|(addresses, _)| addresses.end <= site);
        libraries.get(next).filter(|it| it.0.contains(&site)).map(|it| (thread, it.1))
    })?
}
