//! The rows of the table of functions in `io.c`, and what their arguments mean.

use std::ffi::{c_char, c_int};

use scorep_core::regions::labelled;
use scorep_hooks::Hook;
use scorep_model::{Paradigm, RegionId, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[allow(dead_code, reason = "the values come from C")]
pub enum Action {
    /// `path, flags`
    Open,
    /// `directory, path, flags`
    OpenAt,
    Create,
    Temporary,
    /// `path, mode`
    OpenStream,
    /// Makes a stream of a descriptor.
    Adopt,
    /// `path, mode, stream`
    Reopen,
    Duplicate,
    Close,
    /// `first, last, flags`
    CloseRange,
    /// `first`
    CloseFrom,
    Read,
    Write,
    Flush,
    /// `subject, offset, whence`
    Seek,
    /// `path`
    Delete,
    /// `directory, path`
    DeleteAt,
    Other,
}

/// What a function works on.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[allow(dead_code, reason = "the values come from C")]
pub enum Subject {
    /// The stream that is the argument of this number.
    Stream0,
    Stream1,
    Stream2,
    Stream3,
    Stream4,
    StandardInput,
    StandardOutput,
    /// The first argument.
    Descriptor,
    /// The first argument.
    Directory,
    NoDescriptor,
    NoStream,
}

/// How a transfer tells its bytes.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "the values come from C")]
enum Count {
    None,
    /// `_, _, size`, with the bytes as the result
    Buffer,
    /// `_, buffers, count`, with the bytes as the result
    Vector,
    /// The result, as an `ssize_t`.
    Length,
    /// The result, as an `int`.
    Int,
    /// `_, size, count`, with the items as the result
    Items,
    /// `_, _, size, count`, with the items as the result
    CheckedItems,
    Character,
    /// The first argument is a string.
    Text,
    /// The same with a newline.
    Line,
    /// The result is a string.
    String,
    /// `io.c` has measured them.
    Scanned,
}

#[repr(C)]
pub struct Function {
    hook: Hook,
    pub action: Action,
    subject: Subject,
    count: Count,
}

unsafe extern "C" {
    static stdin: *mut libc::FILE;
    static stdout: *mut libc::FILE;
    fn fileno_unlocked(stream: *mut libc::FILE) -> c_int;
}

/// `None` for a stream in memory.
///
/// # Safety
/// `stream` is null or open.
pub unsafe fn descriptor_of(stream: usize) -> Option<c_int> {
    // SAFETY: the caller's contract.
    (stream != 0).then(|| unsafe { fileno_unlocked(stream as *mut _) }).filter(|&it| it >= 0)
}

/// The name that the source had, before the C library's headers chose a variant.
fn plain_name(symbol: &str) -> String {
    let prefixes = ["__isoc99_", "__isoc23_", "_IO_", "__"];
    let name = prefixes.iter().find_map(|it| symbol.strip_prefix(it)).unwrap_or(symbol);
    name.trim_end_matches("_chk").trim_end_matches("_2").replace("64v2", "2").replace("64", "")
}

impl Function {
    pub fn is_on_stream(&self) -> bool {
        !matches!(self.subject, Subject::Descriptor | Subject::Directory | Subject::NoDescriptor)
    }

    #[inline]
    pub fn region(&self) -> Option<RegionId> {
        self.hook.region.get(|| {
            let is_transfer = matches!(self.action, Action::Read | Action::Write | Action::Flush);
            labelled(
                plain_name(&self.hook.symbol().to_string_lossy()),
                if self.is_on_stream() { "ISO C I/O" } else { "POSIX I/O" },
                Paradigm::Io,
                if is_transfer { Role::FileIo } else { Role::FileIoMetadata },
            )
        })
    }

    /// The descriptor that the call is about to work on. It may change `errno`.
    ///
    /// # Safety
    /// The arguments are those that the function demands.
    pub unsafe fn descriptor(&self, arguments: &[usize; 6]) -> Option<c_int> {
        // SAFETY: the caller's contract.
        let found = unsafe {
            match self.subject {
                Subject::NoDescriptor | Subject::NoStream => None,
                Subject::Descriptor => Some(arguments[0] as c_int),
                Subject::Directory => {
                    (arguments[0] != 0).then(|| libc::dirfd(arguments[0] as *mut _))
                }
                Subject::StandardInput => descriptor_of(stdin as usize),
                Subject::StandardOutput => descriptor_of(stdout as usize),
                stream => descriptor_of(arguments[stream as usize]),
            }
        };
        found.filter(|&descriptor| descriptor >= 0)
    }

    /// The bytes that were asked for, and those that were moved.
    ///
    /// # Safety
    /// The function has just given `result` for these arguments.
    pub unsafe fn bytes(
        &self,
        arguments: &[usize; 6],
        result: usize,
        scanned: usize,
    ) -> (u64, u64) {
        let (length, status) = ((result as isize).max(0) as usize, result as c_int);
        let items = |size: usize, count| (size.saturating_mul(count), size.saturating_mul(result));
        let all = |bytes| (bytes, bytes);
        // SAFETY: the caller's contract. A call that succeeded has read the same memory.
        let (wanted, moved) = unsafe {
            let text = |start: usize| libc::strlen(start as *const c_char);
            match self.count {
                Count::Buffer => (arguments[2], length),
                Count::Vector if result as isize >= 0 && arguments[2] as c_int > 0 => {
                    let (start, count) =
                        (arguments[1] as *const libc::iovec, arguments[2] as c_int);
                    let buffers = std::slice::from_raw_parts(start, count as usize);
                    (buffers.iter().fold(0, |sum, it| it.iov_len.saturating_add(sum)), length)
                }
                Count::Length => all(length),
                Count::Int => all(status.max(0) as usize),
                Count::Items => items(arguments[1], arguments[2]),
                Count::CheckedItems => items(arguments[2], arguments[3]),
                Count::Character => (1, usize::from(status != libc::EOF)),
                Count::Text if status >= 0 => all(text(arguments[0])),
                Count::Line if status >= 0 => all(text(arguments[0]) + 1),
                Count::String if result != 0 => all(text(result)),
                Count::Scanned => all(scanned),
                _ => (0, 0),
            }
        };
        (wanted as u64, moved as u64)
    }
}
