//! The sections of `otf2-print`'s output.

use std::io::{self, BufRead, Write};
use std::num::NonZeroU64;
use std::ops::RangeInclusive;

use super::lines::{DEFINITION_WIDTH, EVENT_WIDTH};
use crate::*;

/// What to print of an archive.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub anchor: bool,
    pub definitions: bool,
    pub mappings: bool,
    pub clock_offsets: bool,
    pub events: bool,
    /// Reads the events without printing them.
    pub silent: bool,
    pub location: Option<LocationRef>,
    pub times: Option<RangeInclusive<u64>>,
    /// Waits for a line of input after this many events.
    pub step: Option<NonZeroU64>,
    pub relative_times: bool,
    /// Shows the stack of each calling-context event.
    pub stacks: bool,
    /// Leaves ids and times as the locations wrote them.
    pub untranslated: bool,
}

/// Lets one `?` serve reading and printing. `io::Error::downcast` tells them apart again.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

const RULE: usize = 80;

impl Listing {
    pub fn print(
        &self,
        archive: &Archive,
        out: &mut impl Write,
        keyboard: &mut impl BufRead,
    ) -> io::Result<()> {
        writeln!(out, "\n=== OTF2-PRINT ===")?;
        if self.anchor {
            print_anchor(archive.anchor(), out)?;
        }
        if !(self.definitions || self.mappings || self.clock_offsets || self.events) {
            return Ok(());
        }
        let definitions = archive.definitions()?;
        let names = Names::new(&definitions);
        let locations = match self.location {
            None => locations_in_file_order(archive)?,
            Some(location) if definitions.get(location).is_some() => vec![location],
            Some(LocationRef(id)) => {
                Err(Error::new(archive.paths().anchor(), Problem::NoSuchLocation(id)))?
            }
        };
        if self.definitions {
            print_definition_heading("Global Definitions", "ID", out)?;
            let mut printed = Ok(());
            archive.each_definition(|definition| {
                if printed.is_ok() {
                    printed = writeln!(out, "{}", names.definition(&definition));
                }
            })?;
            printed?;
        }
        if self.mappings || self.clock_offsets {
            self.print_local_definitions(archive, names, &locations, out)?;
        }
        if !self.events {
            return Ok(());
        }
        let readers = locations.iter().map(|&location| match self.untranslated {
            true => archive.events_with(location, LocalDefinitions::default()),
            false => archive.events(location),
        });
        let events = MergedReader::new(readers.collect::<Result<_, _>>()?)?;
        if self.silent {
            return Ok(read_all(events)?);
        }
        let names = if self.relative_times { names.with_relative_times() } else { names };
        self.print_events(events, names, out, keyboard)
    }

    fn print_local_definitions(
        &self,
        archive: &Archive,
        names: Names,
        locations: &[LocationRef],
        out: &mut impl Write,
    ) -> io::Result<()> {
        print_definition_heading("Per Location Definitions", "Location", out)?;
        for &location in locations {
            let local = archive.local_definitions(location)?;
            for (kind, map) in local.mappings.iter().filter(|_| self.mappings) {
                writeln!(out, "{}", names.mapping(location, *kind, map))?;
            }
            for offset in local.clock_offsets.iter().filter(|_| self.clock_offsets) {
                writeln!(out, "{}", names.clock_offset(location, offset))?;
            }
        }
        Ok(())
    }

    fn print_events(
        &self,
        mut events: MergedReader,
        names: Names,
        out: &mut impl Write,
        keyboard: &mut impl BufRead,
    ) -> io::Result<()> {
        writeln!(out, "{:=<RULE$}", "=== Events ")?;
        let mut more = true;
        while more {
            let [event, location, time] = ["Event", "Location", "Timestamp"];
            writeln!(out, "{event:EVENT_WIDTH$} {location:>15} {time:>20}  Attributes")?;
            writeln!(out, "{:-<RULE$}", "")?;
            for _ in 0..self.step.map_or(u64::MAX, NonZeroU64::get) {
                let Some(record) = events.read()? else {
                    more = false;
                    break;
                };
                if self.times.as_ref().is_none_or(|times| times.contains(&record.time)) {
                    writeln!(out, "{}", names.event(record))?;
                    for frame in self.stacks.then(|| names.stack(record.event)).iter().flatten() {
                        writeln!(out, "{frame}")?;
                    }
                }
            }
            if let Some(step) = self.step {
                write!(out, "Press ENTER to print next {step} events.")?;
                out.flush()?;
                keyboard.skip_until(b'\n')?;
            }
        }
        Ok(())
    }
}

fn locations_in_file_order(archive: &Archive) -> Result<Vec<LocationRef>, Error> {
    let mut locations = Vec::new();
    archive.each_definition(|definition| {
        if let Definition::Location(location) = definition {
            locations.push(location.id);
        }
    })?;
    Ok(locations)
}

/// Decodes every event in full, as a check of the trace must.
fn read_all(mut events: MergedReader) -> Result<(), Error> {
    while let Some(record) = events.read()? {
        std::hint::black_box(&record);
    }
    Ok(())
}

fn print_definition_heading(title: &str, column: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{:=<RULE$}\n", format!("=== {title} "))?;
    writeln!(out, "{:DEFINITION_WIDTH$} {column:>12}  Attributes\n{:-<RULE$}", "Definition", "")
}

fn print_anchor(anchor: &Anchor, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\nContent of OTF2 anchor file:")?;
    let mut row = |label: &str, value: &dyn std::fmt::Display| writeln!(out, "{label:30} {value}");
    let [major, minor, patch] = anchor.version;
    row("Version", &format!("{major}.{minor}.{patch}"))?;
    row("Chunk size events", &anchor.event_chunk.bytes())?;
    row("Chunk size definitions", &anchor.definition_chunk.bytes())?;
    // No other archive can be opened.
    row("File substrate", &"POSIX")?;
    row("Compression", &"NONE")?;
    row("Number of locations", &anchor.locations)?;
    row("Number of global definitions", &anchor.definitions)?;
    row("Machine name", &anchor.machine)?;
    row("Creator", &anchor.creator)?;
    row("Description", &anchor.description)?;
    row("Number of properties", &anchor.properties.len())?;
    for (name, value) in &anchor.properties {
        row("Property name", name)?;
        row("Property value", value)?;
    }
    row("Trace identifier", &format!("{:x}", anchor.trace_id))?;
    row("Number of snapshots", &anchor.snapshots)?;
    row("Number of thumbnails", &anchor.thumbnails)
}
