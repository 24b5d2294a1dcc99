//! The half of a unit that `-gsplit-dwarf` leaves in a `.dwo` file, or `dwp` packs beside the binary.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gimli::{Dwarf, DwarfPackage, DwoId, SectionId, UnitRef};

use super::{UnitView, sections};
use crate::elf::{Elf, Reader};

pub struct SplitUnit {
    dwarf: Dwarf<Reader>,
    unit: gimli::Unit<Reader>,
}

impl SplitUnit {
    pub(super) fn find(view: UnitView) -> Option<Self> {
        let skeleton = view.skeleton();
        let id = skeleton.dwo_id?;
        let package = view.info.package.get_or_init(|| open_package(&view.info.binary_path));
        let packed = package.as_ref().and_then(|it| it.find_cu(id, skeleton.dwarf).ok()?);
        let dwarf = packed.or_else(|| open_object(skeleton))?;
        let mut unit = unit_with_id(&dwarf, id)?;
        unit.copy_relocated_attributes(&skeleton);
        Some(Self { dwarf, unit })
    }

    pub fn unit_ref(&self) -> UnitRef<'_, Reader> {
        self.unit.unit_ref(&self.dwarf)
    }
}

/// The id differs if the source was compiled again after the binary was linked.
fn unit_with_id(dwarf: &Dwarf<Reader>, id: DwoId) -> Option<gimli::Unit<Reader>> {
    let mut headers = dwarf.units();
    std::iter::from_fn(|| headers.next().ok()?)
        .filter_map(|header| dwarf.unit(header).ok())
        .find(|unit| unit.dwo_id == Some(id))
}

fn open_package(binary: &Path) -> Option<DwarfPackage<Reader>> {
    let mut path = binary.as_os_str().to_owned();
    path.push(".dwp");
    let file = Elf::open(Path::new(&path)).ok()?;
    DwarfPackage::load(|id| gimli::Result::Ok(file.section(id.dwo_name())), file.section(None)).ok()
}

fn open_object(skeleton: UnitRef<Reader>) -> Option<Dwarf<Reader>> {
    let name = skeleton.attr_string(skeleton.dwo_name().ok()??).ok()?;
    let parts = skeleton.comp_dir.iter().chain([&name]);
    let path: PathBuf = parts.map(|part| OsStr::from_bytes(part)).collect();
    let mut dwarf = sections(&Elf::open(&path).ok()?, SectionId::dwo_name)?;
    dwarf.make_dwo(skeleton.dwarf);
    Some(dwarf)
}
