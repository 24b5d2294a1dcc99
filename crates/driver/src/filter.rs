//! Builds the text of `--instrument-filter` into a program, where the runtime applies it.
//!
//! Objects carry it in the section `scorep_filters`, for builds that give the flag only when they
//! compile. A filter given to the link replaces theirs, so changing one needs no recompiling.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{fs, io};

use object::write::{StandardSection, Symbol, SymbolSection};
use object::{SymbolFlags, SymbolKind, SymbolScope};
use scorep_filter::Filter;

use crate::attachment::Carrier;
use crate::{Error, files};

const SECTION: &str = "scorep_filters";

/// The checked texts of the files, each ended by a zero byte.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let mut texts = Vec::new();
    for path in paths {
        let (_, text) = Filter::load_with_text(path)?;
        // The runtime takes only the first copy of a text, but the last one decides.
        texts.retain(|earlier| *earlier != text);
        texts.push(text);
    }
    Ok(texts.into_iter().flat_map(|text| text.into_iter().chain([0])).collect())
}

pub(crate) fn compile_flags(texts: &[u8], carrier: Carrier) -> Result<Vec<OsString>, Error> {
    let file = store(texts, carrier.extension(), |name| Ok(source(texts, name, carrier).into()))?;
    Ok(carrier.flags(&file))
}

pub(crate) fn link_flags(texts: &[u8]) -> Result<Vec<OsString>, Error> {
    // One home directory may serve machines of several architectures.
    let extension = format!("{}.o", std::env::consts::ARCH);
    let file = store(texts, &extension, |_| link_object(texts).map_err(io::Error::other))?;
    Ok(vec!["-Xlinker".into(), file.into()])
}

/// The group `name` makes the linker keep one copy. The flag `R`, which older assemblers lack,
/// saves it from `--gc-sections`.
fn source(texts: &[u8], name: &str, carrier: Carrier) -> String {
    let start = |flags| format!(".pushsection {SECTION},\"{flags}\",@progbits,{name},comdat");
    let rows = texts.chunks(32).map(|row| {
        format!(".byte {}", row.iter().map(u8::to_string).collect::<Vec<_>>().join(","))
    });
    let body = rows.chain([".popsection".to_owned()]);
    let (new, old) = (start("aGR"), start("aG"));
    match carrier {
        Carrier::Assembly => {
            let body = body.collect::<Vec<_>>().join("\n");
            format!(".if .gasversion. >= 23600\n{new}\n.else\n{old}\n.endif\n{body}\n")
        }
        Carrier::Header => {
            let quote = |line: String| format!("{:?}\n", line + "\n");
            format!(
                "#pragma clang system_header\n\
                 #if !defined __ASSEMBLER__ && __has_extension(gnu_asm)\n__asm__(\n\
                 #if __clang_major__ >= 13\n{}#else\n{}#endif\n{});\n#endif\n",
                quote(new),
                quote(old),
                body.map(quote).collect::<String>()
            )
        }
    }
}

/// Defines the section's bounds, which the linker then leaves alone.
fn link_object(texts: &[u8]) -> object::write::Result<Vec<u8>> {
    let mut object = crate::elf::empty_object();
    let section = object.section_id(StandardSection::ReadOnlyData);
    object.append_section_data(section, texts, 1);
    for (bound, value) in [("start", 0), ("stop", texts.len() as u64)] {
        object.add_symbol(Symbol {
            name: format!("__{bound}_{SECTION}").into(),
            value,
            size: 0,
            kind: SymbolKind::Data,
            scope: SymbolScope::Linkage,
            weak: false,
            section: SymbolSection::Section(section),
            flags: SymbolFlags::None,
        });
    }
    object.write()
}

/// The file is named after its content, so that a compiler cache notices a change. It is not kept
/// among the caches, because dependency files name it.
fn store(
    texts: &[u8],
    extension: &str,
    content: impl FnOnce(&str) -> io::Result<Vec<u8>>,
) -> Result<PathBuf, Error> {
    let refusal = |cause: String| {
        let what = "cannot store the filter for the compiler";
        Error::new(what, cause, "set XDG_DATA_HOME to a writable directory")
    };
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), texts).hash(&mut hasher);
    let name = format!("scorep_filter_{:016x}", hasher.finish());
    let directory = files::directory("XDG_DATA_HOME", ".local/share")
        .ok_or_else(|| refusal("HOME is not set".into()))?;
    let file = directory.join("filters").join(&name).with_extension(extension);
    if !fs::metadata(&file).is_ok_and(|it| it.len() > 0) {
        content(&name)
            .and_then(|content| files::write(&file, &content))
            .map_err(|cause| refusal(format!("'{}': {cause}", file.display())))?;
    }
    Ok(file)
}
