//! The global definitions while they are being collected.

use otf2::{Definition, StringRef, definitions};

use crate::numbering::Numbering;

#[derive(Default)]
pub struct Catalogue {
    strings: Numbering<String>,
    /// In the order of the file, where they follow the strings.
    records: Vec<Definition>,
}

impl Catalogue {
    pub fn string(&mut self, text: &str) -> StringRef {
        // A zero byte would end the string, and the record's other fields with it.
        StringRef(self.strings.number(text.replace('\0', " ")).0)
    }

    pub fn add(&mut self, record: impl Into<Definition>) {
        self.records.push(record.into());
    }

    pub fn finish(self, clock: definitions::ClockProperties) -> Vec<Definition> {
        let text = |(id, text)| definitions::Text { id: StringRef(id), text }.into();
        let strings = (0..).zip(self.strings.into_keys()).map(text);
        [clock.into()].into_iter().chain(strings).chain(self.records).collect()
    }
}
