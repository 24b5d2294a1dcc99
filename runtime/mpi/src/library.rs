//! The real MPI library: its ABI, and the functions that we call for our own ends.

use std::ffi::c_int;
use std::mem::transmute;

use scorep_loader::Place;
use scorep_mpi_table::abi::{self, Abi, Handles};

use crate::loader::{self, Loader};
use crate::{Code, Handle, SUCCESS};

/// A function of the library with `N` arguments, each an integer or a pointer.
#[derive(Clone, Copy)]
pub struct Routine<const N: usize>(Option<usize>);

/// The code of a call that could not be made. No ABI gives it another meaning than an error.
pub const NO_SUCH_FUNCTION: Code = 16;

/// An argument of a [`Routine`].
pub trait Word {
    fn word(self) -> usize;
}

impl Word for usize {
    fn word(self) -> usize {
        self
    }
}

impl Word for c_int {
    fn word(self) -> usize {
        self as usize
    }
}

impl<T> Word for *const T {
    fn word(self) -> usize {
        self as usize
    }
}

impl<T> Word for *mut T {
    fn word(self) -> usize {
        self as usize
    }
}

macro_rules! arities {
    ($($arity:literal: $($argument:ident)*;)*) => {$(
        impl Routine<$arity> {
            /// Pointers among the arguments must suit the MPI function. All callers are in this
            /// crate, and pass their own locals or what the program passed to MPI.
            #[inline]
            #[allow(clippy::too_many_arguments)]
            pub fn call(self, $($argument: impl Word),*) -> Result<(), Code> {
                let address = self.0.ok_or(NO_SUCH_FUNCTION)?;
                // SAFETY: `routines!` gives each function its number of arguments, and an `int`
                // travels in the lower half of a word.
                let code = unsafe {
                    let function: unsafe extern "C" fn($($argument: usize),*) -> Code =
                        transmute(address);
                    function($($argument.word()),*)
                };
                if code == SUCCESS { Ok(()) } else { Err(code) }
            }
        }
    )*};
}

arities! { 1: a; 2: a b; 3: a b c; 4: a b c d; 5: a b c d e; 6: a b c d e f; 7: a b c d e f g; }

macro_rules! routines {
    ($($name:ident / $arity:literal),* $(,)?) => {
        pub struct Library {
            pub abi: &'static Abi,
            pub handles: Handles<Handle>,
            $(pub $name: Routine<$arity>,)*
        }

        impl Library {
            fn new(abi: &'static Abi, handles: Handles<Handle>, beside: usize) -> Self {
                let find = |name: &str| {
                    let (initial, rest) = name.split_at(1);
                    loader::symbol_beside(beside, &["PMPI_", &initial.to_uppercase(), rest].concat())
                };
                Self { abi, handles, $($name: Routine(find(stringify!($name))),)* }
            }
        }
    };
}

routines! {
    abort / 2, barrier / 1, send / 6, recv / 7, iprobe / 5, issend / 7, ibarrier / 2, test / 3,
    get_count / 3, get_elements_x / 3, test_cancelled / 2, type_size_x / 2,
    comm_dup / 2, comm_free / 1, comm_set_errhandler / 2, comm_create_keyval / 4, comm_set_attr / 3,
    comm_rank / 2, comm_size / 2, comm_remote_size / 2, comm_test_inter / 2,
    topo_test / 2, cartdim_get / 2, cart_shift / 5, graph_neighbors_count / 3,
    dist_graph_neighbors_count / 4,
    comm_group / 2, comm_remote_group / 2, comm_create_group / 4, comm_create_from_group / 5,
    group_rank / 2, group_size / 2, group_incl / 4, group_translate_ranks / 5, group_free / 1,
    session_init / 3, session_finalize / 1, group_from_session_pset / 3,
}

/// Why calls cannot be decoded.
pub enum Undecodable {
    NoLibrary,
    UnknownAbi { file: String },
}

impl Library {
    pub fn find(loader: Loader) -> Result<Self, Undecodable> {
        let function = loader.function("PMPI_Comm_rank").ok_or(Undecodable::NoLibrary)?;
        let library = identify(function).and_then(|abi| {
            let handles = abi.handles.try_map(|handle| match handle {
                abi::Handle::Value(value) => Some(value),
                abi::Handle::Address(name) => loader::variable_beside(function, name),
            })?;
            Some(Self::new(abi, handles, function))
        });
        library.ok_or_else(|| Undecodable::UnknownAbi {
            file: Place::of(function)
                .map(|it| it.file.to_string_lossy().into())
                .unwrap_or_default(),
        })
    }

    /// The handle that was passed in a register.
    #[inline]
    pub fn handle(&self, word: usize) -> Handle {
        if self.abi.handle_size == 4 { word as u32 as usize } else { word }
    }

    /// The size of a message. MPI would report a null datatype to the wrong error handler.
    #[inline]
    pub fn bytes(&self, count: i64, datatype: Handle) -> u64 {
        let mut size = 0_i64;
        if count > 0 && datatype != 0 && datatype != self.handles.datatype_null {
            self.type_size_x.call(datatype, &raw mut size).ok();
        }
        count.saturating_mul(size).max(0) as u64
    }
}

impl Routine<2> {
    /// The `int` that the function tells about an object.
    pub fn ask(self, object: Handle) -> Option<c_int> {
        self.get(object)
    }

    /// The group of an object, which the caller must free.
    pub fn group(self, object: Handle) -> Option<Handle> {
        self.get(object)
    }

    fn get<T: Default>(self, object: Handle) -> Option<T> {
        let mut answer = T::default();
        self.call(object, &raw mut answer).ok().map(|()| answer)
    }
}

/// Only the library's own symbols count: one that translates between ABIs needs another library.
fn identify(function: usize) -> Option<&'static Abi> {
    let base = Place::of(function)?.base;
    let own = |name| {
        loader::symbol_beside(function, name)
            .filter(|&address| Place::of(address).is_some_and(|place| place.base == base))
    };
    // MPICH's classic library has the function too, and answers -1.
    let (mut major, mut minor) = (-1, -1);
    Routine::<2>(own("PMPI_Abi_get_version")).call(&raw mut major, &raw mut minor).ok();
    match major {
        1 => Some(&abi::STANDARD),
        2.. => None,
        _ if own("ompi_mpi_comm_world").is_some() => Some(&abi::OPEN_MPI),
        // `MPI_DUP_FN` stands for this function, so every library of that ABI exports it.
        _ => own("MPIR_Dup_fn").map(|_| &abi::MPICH),
    }
}
