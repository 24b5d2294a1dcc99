//! Object files that the driver writes itself, for the link.

use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionKind};

/// That of the runtime, and so of every program that is linked with it.
const ARCHITECTURE: Architecture =
    if cfg!(target_arch = "aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };

pub(crate) fn empty_object() -> Object<'static> {
    let mut object = Object::new(BinaryFormat::Elf, ARCHITECTURE, Endianness::Little);
    // Without this, the program's stack would become executable.
    object.add_section(Vec::new(), ".note.GNU-stack".into(), SectionKind::Other);
    object
}
