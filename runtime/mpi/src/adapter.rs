//! The adapter's state, which the program's first MPI call sets up.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use scorep_core::{StaticRegion, contain, functions, remark, warn};
use scorep_model::Paradigm;
use scorep_mpi_table::{Function, GROUPS_WITH_REQUESTS, REQUEST_GROUP, Shape};

use crate::library::{Library, NO_SUCH_FUNCTION, Undecodable};
use crate::loader::Loader;
use crate::{Code, SUCCESS, absent};

pub struct Adapter {
    loader: Loader,
    /// `None` leaves only visits and time.
    pub library: Option<Library>,
    /// By the stub library's numbers.
    pub symbols: Vec<Symbol>,
}

/// One intercepted name.
pub struct Symbol {
    pub name: String,
    real: AtomicUsize,
    pub shape: Shape,
    pub has_large_counts: bool,
    /// `None` if the function is not recorded.
    pub region: Option<&'static StaticRegion>,
    pub is_poll: bool,
    /// The filter excludes it in vain, and the user has not been told yet.
    defies_filter: AtomicBool,
    /// A return address that is known to lie in the program.
    pub known_caller: AtomicUsize,
}

impl Symbol {
    #[inline]
    pub fn note_use(&self) {
        if self.defies_filter.load(Relaxed) {
            self.defies_filter.store(false, Relaxed);
            remark(
                "MPI calls that carry or complete a message stay recorded despite the filter\n  \
                 help: SCOREP_MPI_ENABLE_GROUPS leaves out whole groups of calls",
                self.region.map(StaticRegion::name),
            );
        }
    }
}

static ADAPTER: OnceLock<Option<Adapter>> = OnceLock::new();

impl Adapter {
    #[inline]
    pub fn get() -> Option<&'static Self> {
        ADAPTER.get()?.as_ref()
    }

    /// For a call of the symbol `number`. `None` while no MPI is loaded, which may yet change.
    #[cold]
    pub fn start(number: u32, return_address: usize, loader: Loader) -> Option<&'static Self> {
        contain(|| loader.function(&symbol_name(number)?).or(loader.function("MPI_Init")))??;
        // When we are preloaded, nobody else does this.
        scorep_core::start();
        let adapter = ADAPTER.get_or_init(|| contain(|| Self::new(loader))).as_ref()?;
        adapter.meet(return_address);
        Some(adapter)
    }

    /// Prepares the file that holds `return_address`, which may not have called MPI before.
    #[cold]
    pub fn meet(&self, return_address: usize) {
        contain(|| absent::hide_from(return_address, self.loader));
    }

    fn new(loader: Loader) -> Self {
        let library = Library::find(loader).map_err(explain).ok();
        let mut symbols = Vec::new();
        for function in scorep_mpi_table::functions() {
            let is_excluded = functions::excludes_library_call("MPI_", &function.name);
            let is_dropped = is_excluded && function.shape.is_filterable();
            let region = (is_chosen(&function) && !is_dropped).then(|| region_of(&function));
            symbols.extend(function.symbols().into_iter().map(|name| Symbol {
                name,
                real: AtomicUsize::new(0),
                shape: function.shape,
                has_large_counts: function.has_large_counts,
                region,
                is_poll: function.shape.is_poll(),
                defies_filter: AtomicBool::new(is_excluded),
                known_caller: AtomicUsize::new(0),
            }));
        }
        Self { loader, library, symbols }
    }

    /// The function that `symbol` hides. Other tools that wrap MPI so stay in the chain.
    #[inline]
    pub fn real(&self, symbol: &Symbol) -> Option<usize> {
        match symbol.real.load(Relaxed) {
            0 => self.resolve(symbol),
            real => Some(real),
        }
    }

    #[cold]
    fn resolve(&self, symbol: &Symbol) -> Option<usize> {
        let real = contain(|| self.loader.function(&symbol.name)).flatten();
        match real {
            Some(real) => symbol.real.store(real, Relaxed),
            None => report_missing(&symbol.name),
        }
        real
    }
}

fn symbol_name(number: u32) -> Option<String> {
    scorep_mpi_table::functions().flat_map(|function| function.symbols()).nth(number as usize)
}

/// Answers a call that has found our name in a process without MPI.
///
/// # Safety
/// `first` is the call's first argument.
#[cold]
pub unsafe fn answer_without_mpi(number: u32, first: usize) -> Code {
    let name = contain(|| symbol_name(number)).flatten().unwrap_or_default();
    if name.ends_with("MPI_Initialized") || name.ends_with("MPI_Finalized") {
        // SAFETY: both take the address of a flag.
        unsafe { (first as *mut c_int).write(0) };
        return SUCCESS;
    }
    report_missing(&name);
    NO_SUCH_FUNCTION
}

fn report_missing(name: &str) {
    warn(format_args!("no MPI library defines {name}, so the call fails"));
}

fn is_chosen(function: &Function) -> bool {
    let Some(settings) = scorep_core::settings() else { return false };
    let chosen = |group| settings.mpi_enable_groups.contains(group);
    function.groups.split(' ').all(|group| match group {
        REQUEST_GROUP => GROUPS_WITH_REQUESTS.into_iter().any(chosen),
        _ => chosen(group),
    })
}

fn region_of(function: &Function) -> &'static StaticRegion {
    let name = function.name.clone().leak();
    Box::leak(Box::new(StaticRegion::new(name, "MPI", Paradigm::Mpi, function.role)))
}

fn explain(reason: Undecodable) {
    if let Undecodable::UnknownAbi { file } = reason {
        warn(format_args!(
            "MPI calls are only timed, and each process writes an experiment of its own\n  \
             cause: '{file}' has an unknown ABI\n  \
             help: use Open MPI, an MPI with MPICH's ABI, or the standard ABI of MPI 5"
        ));
    }
}
