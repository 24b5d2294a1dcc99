//! Files, and the handles through which the program uses them.

use otf2::definitions::{IoHandle, IoParadigm, IoRegularFile};
use otf2::{
    CommRef, IoFileRef, IoHandleFlags, IoHandleRef, IoParadigmClass, IoParadigmFlags,
    IoParadigmRef, SystemTreeNodeRef,
};

use super::catalogue::Catalogue;
use crate::reduce::Numbering;

/// Events hold this id as it is, since OTF2 has no table to translate it.
pub const MPI_IO: IoParadigmRef = IoParadigmRef(0);

#[derive(Default)]
pub struct Files {
    paths: Numbering<String>,
    handles: u32,
}

impl Files {
    pub fn define_file(&mut self, catalogue: &mut Catalogue, path: &str) -> IoFileRef {
        let (number, is_new) = self.paths.number(path.to_owned());
        if is_new && number == 0 {
            let name = catalogue.string("MPI-IO");
            let (class, flags) = (IoParadigmClass::PARALLEL, IoParadigmFlags::NONE);
            let (id, identification, properties) = (MPI_IO, name, Vec::new());
            catalogue.add(IoParadigm { id, identification, name, class, flags, properties });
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
}
