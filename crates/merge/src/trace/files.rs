//! Files, and the handles through which the program uses them.

use otf2::definitions::{IoHandle, IoParadigm, IoPreCreatedHandleState, IoRegularFile};
use otf2::{
    CommRef, IoAccessMode, IoFileRef, IoHandleFlags, IoHandleRef, IoParadigmClass, IoParadigmFlags,
    IoParadigmRef, IoStatusFlags, SystemTreeNodeRef,
};
use scorep_model::LocalHandle;

use super::catalogue::Catalogue;
use crate::numbering::Numbering;

/// Events hold these ids as they are, since OTF2 has no table to translate them.
pub const MPI_IO: IoParadigmRef = IoParadigmRef(0);
pub const POSIX_IO: IoParadigmRef = IoParadigmRef(1);
pub const ISO_C_IO: IoParadigmRef = IoParadigmRef(2);

/// Each with the identification that OTF2 lays down, and its name.
const PARADIGMS: [(IoParadigmRef, &str, &str, IoParadigmClass, IoParadigmFlags); 3] = [
    (MPI_IO, "MPI-IO", "MPI-IO", IoParadigmClass::PARALLEL, IoParadigmFlags::NONE),
    (POSIX_IO, "POSIX", "POSIX I/O", IoParadigmClass::SERIAL, IoParadigmFlags::OS),
    (ISO_C_IO, "ISOC", "ISO C I/O", IoParadigmClass::SERIAL, IoParadigmFlags::NONE),
];

#[derive(Default)]
pub struct Files {
    paths: Numbering<String>,
    handles: u32,
}

impl Files {
    pub fn define_file(&mut self, catalogue: &mut Catalogue, path: &str) -> IoFileRef {
        let (number, is_new) = self.paths.number(path.to_owned());
        if is_new && number == 0 {
            for (id, identification, name, class, flags) in PARADIGMS {
                let (identification, name) =
                    (catalogue.string(identification), catalogue.string(name));
                catalogue.add(IoParadigm {
                    id,
                    identification,
                    name,
                    class,
                    flags,
                    properties: Vec::new(),
                });
            }
        }
        let id = IoFileRef(number);
        if is_new {
            let name = catalogue.string(path);
            catalogue.add(IoRegularFile { id, name, scope: SystemTreeNodeRef(0) });
        }
        id
    }

    pub fn define_handle(
        &mut self,
        catalogue: &mut Catalogue,
        path: &str,
        comm: CommRef,
    ) -> IoHandleRef {
        let (file, name) = (self.define_file(catalogue, path), catalogue.string(""));
        let (id, flags, parent) =
            (IoHandleRef(self.handles), IoHandleFlags::NONE, IoHandleRef::UNDEFINED);
        catalogue.add(IoHandle { id, name, file, paradigm: MPI_IO, flags, comm, parent });
        self.handles += 1;
        id
    }

    pub fn define_local_handle(
        &mut self,
        catalogue: &mut Catalogue,
        handle: &LocalHandle,
    ) -> IoHandleRef {
        let paradigm = if handle.is_stream { ISO_C_IO } else { POSIX_IO };
        let (_, _, paradigm_name, ..) = PARADIGMS[usize::from(paradigm.0)];
        let (id, file) = (IoHandleRef(self.handles), self.define_file(catalogue, &handle.path));
        let name = catalogue.string(&format!("[{paradigm_name}] {}", handle.path));
        let flags = handle.inherited.map_or(IoHandleFlags::NONE, |_| IoHandleFlags::PRE_CREATED);
        let (comm, parent) = (CommRef::UNDEFINED, IoHandleRef::UNDEFINED);
        catalogue.add(IoHandle { id, name, file, paradigm, flags, comm, parent });
        if let Some((mode, status)) = handle.inherited {
            let (mode, status) = (IoAccessMode(mode), IoStatusFlags(status));
            catalogue.add(IoPreCreatedHandleState { handle: id, mode, status });
        }
        self.handles += 1;
        id
    }
}
