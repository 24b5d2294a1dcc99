//! The files that a trace names, and how they were used.

use std::collections::{BTreeMap, BTreeSet};

use otf2::definitions::IoHandle;
use otf2::{Definitions, IoAccessMode, IoParadigmRef};
use serde::Serialize;

use crate::totals::Totals;

/// Real stacks of I/O libraries have three layers. A damaged trace may have a cycle.
const MOST_LAYERS: usize = 8;

pub type Modes = BTreeSet<char>;

pub fn letters(mode: IoAccessMode) -> &'static str {
    match mode {
        IoAccessMode::READ_ONLY => "R",
        IoAccessMode::WRITE_ONLY => "W",
        IoAccessMode::READ_WRITE => "RW",
        IoAccessMode::EXECUTE_ONLY => "X",
        IoAccessMode::SEARCH_ONLY => "S",
        _ => "",
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct File {
    file_name: String,
    io_paradigm: Vec<String>,
    access_modes: String,
    parent_file: Option<Box<File>>,
}

/// All handles of one name together.
#[derive(Default)]
struct Use<'a> {
    paradigms: BTreeSet<&'a str>,
    modes: Modes,
    parent: Option<&'a str>,
}

pub fn list(definitions: &Definitions, totals: &Totals) -> Vec<File> {
    let mut uses = BTreeMap::<_, Use>::new();
    for handle in &definitions.io_handles {
        let own = name(definitions, handle);
        let parent = definitions.get(handle.parent).map(|parent| name(definitions, parent));
        let file = uses.entry(own).or_default();
        file.paradigms.insert(paradigm_name(definitions, handle.paradigm));
        file.modes.extend(totals.modes.get(&handle.id).into_iter().flatten());
        file.parent = file.parent.or(parent.filter(|&parent| parent != own));
    }
    for state in &definitions.io_pre_created_handle_states {
        if let Some(handle) = definitions.get(state.handle) {
            let file = uses.entry(name(definitions, handle)).or_default();
            file.modes.extend(letters(state.mode).chars());
        }
    }
    uses.keys().map(|name| describe(name, &uses, MOST_LAYERS)).collect()
}

pub fn paradigm_name(definitions: &Definitions, paradigm: IoParadigmRef) -> &str {
    definitions.get(paradigm).map_or("UNKNOWN", |paradigm| definitions.text(paradigm.name))
}

/// A handle without a file, such as standard output, goes by its own name.
fn name<'a>(definitions: &'a Definitions, handle: &IoHandle) -> &'a str {
    let file = definitions.get(handle.file).map(|file| file.name);
    let directory = || definitions.io_directory(handle.file).map(|directory| directory.name);
    definitions.text(file.or_else(directory).unwrap_or(handle.name))
}

fn describe(name: &str, uses: &BTreeMap<&str, Use>, layers: usize) -> File {
    let Use { paradigms, modes, parent } = &uses[name];
    let parent = parent.filter(|_| layers > 1);
    File {
        file_name: name.into(),
        io_paradigm: paradigms.iter().map(|&it| it.into()).collect(),
        access_modes: modes.iter().collect(),
        parent_file: parent.map(|parent| Box::new(describe(parent, uses, layers - 1))),
    }
}
