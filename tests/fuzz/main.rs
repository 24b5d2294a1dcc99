//! One fuzzing target per parser, chosen by `FUZZ_TARGET`. Each may refuse its input, but must not
//! panic, hang or run out of memory. They write their files into the working directory.

#![no_main]
#![forbid(unsafe_code)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use scorep_analysis::score::{self, Layout, SortKey, Table};
use scorep_config::{SETTINGS, Settings};
use scorep_filter::{Filter, Subject};
use scorep_model::{Checkpoint, Part};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match TARGET.as_str() {
        "filter" => filter(input),
        "settings" => settings(input),
        "response" => response(input),
        "part" => part(input),
        "cubex" => cubex(input),
        "otf2" => otf2(input),
        other => panic!("there is no target '{other}'"),
    };
});

/// Errors are shown too, since their text quotes the input.
fn shown<T>(outcome: Result<T, impl ToString>) -> Option<T> {
    outcome.map_err(|error| error.to_string()).ok()
}

fn filter(input: &[u8]) -> Option<()> {
    let filter = shown(Filter::parse(input, "input"))?;
    for name in String::from_utf8_lossy(input).split_whitespace().take(8) {
        filter.verdict(&Subject { name, linker_name: Some("_Z1fv"), file: Some(name) });
    }
    filter.unmatched_patterns();
    Some(())
}

/// Each line is a byte that picks a variable and its value. The last line is a variable's name.
fn settings(input: &[u8]) -> Option<()> {
    let mut lines = input.split(|&byte| byte == b'\n');
    let unknown = [b"SCOREP_", lines.next_back()?].concat();
    let known = lines.filter_map(|line| {
        let (&index, value) = line.split_first()?;
        Some((SETTINGS[usize::from(index) % SETTINGS.len()].name.as_bytes(), value))
    });
    let variables = known.chain([(&unknown[..], &b"1"[..])]);
    let text = |(name, value)| (OsStr::from_bytes(name), OsStr::from_bytes(value));
    let settings = shown(Settings::from_variables(variables.map(text)))?;
    drop((settings.to_cfg(), settings.unsupported(), settings.near_misses()));
    Some(())
}

fn response(input: &[u8]) -> Option<()> {
    fs::write("r", input).unwrap();
    shown(scorep_driver::check_arguments("gcc", &["@r".into()]));
    shown(scorep_driver::check_arguments("nvcc", &["-optf".into(), "r".into()]))
}

/// A part or a checkpoint. Length and checksum are put right, or no mutation would get past them.
fn part(input: &[u8]) -> Option<()> {
    shown(Part::read_from(input));
    let (start, body) = (input.get(..12)?, input.get(24..)?);
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    let mended = [start, &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat();
    let checkpoint = shown(Checkpoint::read_from(&mended[..]));
    let part = shown(Part::read_from(&mended[..])).or(checkpoint.map(|it| it.part))?;
    shown(scorep_merge::write_parts(&[part], Path::new("merged.cubex")))
}

fn cubex(input: &[u8]) -> Option<()> {
    fs::write("input.cubex", input).unwrap();
    let profile = shown(cubex::Profile::open(Path::new("input.cubex")))?;
    let (definitions, mut row) = (profile.definitions(), Vec::<f64>::new());
    for mut rows in (0..definitions.metrics.len()).filter_map(|id| shown(profile.rows(id))) {
        shown((0..definitions.call_nodes.len()).try_for_each(|node| rows.read(node, &mut row)));
    }
    let score = shown(score::score(&profile, None, 0))?;
    let layout =
        Layout { shows_regions: true, shows_mangled_names: false, sort_key: SortKey::Visits };
    drop(Table { score: &score, layout }.to_string());
    Some(())
}

/// The first byte picks the file of the archive in `results` that the rest replaces.
fn otf2(input: &[u8]) -> Option<()> {
    const FILES: [&str; 4] = ["traces.otf2", "traces.def", "traces/0.def", "traces/0.evt"];
    let (&index, content) = input.split_first()?;
    let path = Path::new("results").join(FILES[usize::from(index) % FILES.len()]);
    let original = fs::read(&path).unwrap();
    fs::write(&path, content).unwrap();
    let listing = otf2::Listing {
        anchor: true,
        definitions: true,
        mappings: true,
        clock_offsets: true,
        events: true,
        stacks: true,
        ..Default::default()
    };
    let archive = shown(otf2::Archive::open("results/traces.otf2"));
    // Unlike `io::sink`, a vector makes it format the lines.
    let printed = archive.map(|it| listing.print(&it, &mut Vec::new(), &mut io::empty()));
    fs::write(path, original).unwrap();
    shown(printed?)
}
