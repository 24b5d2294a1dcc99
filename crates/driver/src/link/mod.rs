//! What the link of a program or shared library gains.

mod symbols;
pub(crate) mod toolkit;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::arguments::Arguments;
use crate::compiler::Compiler;
use crate::options::Options;
use crate::paradigm::{self, Evidence};

/// Functions after which frames have vanished or stacks changed. `object.o` defines their `__wrap_` forms.
const WRAPPED: &[&str] = &[
    "__cxa_begin_catch",
    "longjmp",
    "_longjmp",
    "siglongjmp",
    "__longjmp_chk",
    "makecontext",
    "swapcontext",
    "setcontext",
];

/// The paradigms that the linked code uses.
pub(crate) fn paradigms(
    options: &Options,
    name: &OsStr,
    compiler: &Compiler,
    arguments: &Arguments,
) -> Vec<&'static scorep_paradigm::Row> {
    let by_flag = arguments.libraries.iter().map(OsString::as_os_str);
    let implicit = compiler.implicit_libraries.iter().map(OsStr::new);
    let by_path = arguments.linker_files.iter().filter_map(|path| library_name(path));
    let names = by_flag.chain(implicit).map(|value| {
        let file = value.as_bytes().strip_prefix(b":").map_or(value, OsStr::from_bytes);
        library_name(Path::new(file)).unwrap_or(value)
    });
    let evidence = Evidence {
        compiler: Path::new(name).file_name().unwrap_or(name),
        flagged: &arguments.paradigms,
        libraries: names.chain(by_path).collect(),
    };
    let mut undefined = None;
    paradigm::detect(&options.paradigms, &evidence, |starts| {
        undefined.get_or_insert_with(|| symbols::undefined(input_files(arguments))).has(starts)
    })
}

/// `mpi.so.40` for `/usr/lib/libmpi.so.40`.
fn library_name(path: &Path) -> Option<&OsStr> {
    let name = path.file_name()?.as_bytes().strip_prefix(b"lib")?;
    (path.extension()? != "o").then(|| OsStr::from_bytes(name))
}

/// The files named on the command line, and the `-l` libraries in its `-L` directories.
fn input_files(arguments: &Arguments) -> impl Iterator<Item = PathBuf> {
    let found = arguments.libraries.iter().filter_map(|library| {
        let names = match library.as_bytes().strip_prefix(b":") {
            Some(name) => vec![name.to_vec()],
            None => {
                [&b".so"[..], b".a"].map(|end| [b"lib", library.as_bytes(), end].concat()).into()
            }
        };
        let directories = arguments.library_directories.iter();
        directories
            .flat_map(|directory| names.iter().map(|name| directory.join(OsStr::from_bytes(name))))
            .find(|path| path.is_file())
    });
    arguments.linker_files.iter().cloned().chain(found)
}

/// Goes before the user's arguments, so that the adapters come before the libraries whose
/// functions they intercept, and no `--whole-archive` or `-Bstatic` applies to our files.
///
/// Adapters are linked through empty twins with their soname. The linker so binds `MPI_Send` to
/// the real library, which `--as-needed` would otherwise drop; the loader finds the real adapter.
pub(crate) fn inputs<'a>(prefix: &Path, adapters: impl Iterator<Item = &'a str>) -> Vec<OsString> {
    let twins = adapters.map(|name| format!("lib/scorep/link/{}", scorep_paradigm::library(name)));
    // As plain inputs, our files would change how GCC names .gcno, .dwo and other side products.
    let file = |path: &str| [OsString::from("-Xlinker"), prefix.join(path).into()];
    let mut words = Vec::from(file("lib/scorep/object.o"));
    words.push("-Wl,--push-state,--no-as-needed".into());
    words.extend(twins.flat_map(|twin| file(&twin)));
    words.extend(file("lib/libscorep_measurement.so"));
    words.push("-Wl,--pop-state".into());
    words
}

/// Goes after the user's arguments, so that their run-time search path comes first.
pub(crate) fn flags(prefix: &Path) -> Result<Vec<OsString>, Error> {
    let directory = prefix.join("lib");
    if directory.as_os_str().as_bytes().contains(&b':') {
        return Err(Error::new(
            format!("programs cannot find the runtime in '{}'", directory.display()),
            "the loader splits its search path at ':'",
            "install scorep under a path without a colon",
        ));
    }
    let wraps: String = WRAPPED.iter().map(|name| format!(",--wrap={name}")).collect();
    // `-Wl,` would split the directory at commas.
    let mut rpath = OsString::from("-rpath=");
    rpath.push(directory);
    Ok(vec![format!("-Wl{wraps}").into(), "-Xlinker".into(), rpath])
}
