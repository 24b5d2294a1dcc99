//! What we write, read by the OTF2 library: through `otf2-print` and through the Python package.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use otf2::{definitions as d, *};
use scorep_tests::listing::{our_print, printed_by_both, quiet_output, their_print};

use crate::sample::{self, LOCATIONS, NEW_IN_3_1, Trace};

fn all_events() -> Vec<Event<'static>> {
    [sample::known_to_3_0(), NEW_IN_3_1.to_vec()].concat()
}

#[test]
fn the_sample_has_every_kind_of_record() {
    let events: BTreeSet<_> = all_events().iter().map(Event::name).collect();
    assert_eq!(events, Event::NAMES.iter().copied().collect());
    let definitions: BTreeSet<_> = sample::definitions().iter().map(Definition::name).collect();
    assert_eq!(definitions, Definition::NAMES.iter().copied().collect());
}

#[test]
fn otf2_print_reads_every_record_as_we_do() {
    let events = sample::known_to_3_0();
    let trace = Trace::of(&events);
    let options = ["-Werror", "-A", "-M", "-C", "--unwind-calling-context"];
    let printed = printed_by_both(&options, trace.anchor());
    assert!(!printed.contains("INVALID") && !printed.contains("UNKNOWN"), "{printed}");
    let first_words = printed.lines().filter_map(|line| line.split(' ').next());
    assert_eq!(first_words.filter(|word| Event::NAMES.contains(word)).count(), 2 * events.len());
}

#[test]
fn otf2_print_names_every_code_as_we_do() {
    let mut definitions = sample::definitions();
    let name = StringRef(1);
    // Up to the last role and paradigm of OTF2 3.0.
    for code in 0..=38 {
        let (id, file) = (RegionRef(u32::from(code) + 2), name);
        let (role, paradigm) = (RegionRole(code), Paradigm(code % 25));
        #[rustfmt::skip]
        definitions.extend([
            d::Region { id, name, description: name, file, begin_line: 0, end_line: 0, canonical_name: name, role, paradigm, flags: RegionFlags(code.into()) }.into(),
            d::SystemTreeNodeDomain { node: SystemTreeNodeRef(0), domain: SystemTreeDomain(code) }.into(),
        ]);
    }
    for code in 0..=0x33 {
        #[rustfmt::skip]
        definitions.push(d::MetricMember { id: MetricMemberRef(u32::from(code) + 3), name, description: name, kind: MetricType(code), mode: MetricMode(code), value_type: Type::DOUBLE, base: Base(code), exponent: 0, unit: name }.into());
    }
    let trace = Trace::new(&definitions, &LOCATIONS, |_, writer| {
        let (comm, window, handle) = (CommRef(0), RmaWinRef(0), IoHandleRef(0));
        for code in 0..24 {
            let bit = 1 << code;
            #[rustfmt::skip]
            let events = [
                Event::MpiCollectiveEnd { operation: CollectiveOp(code), comm, root: code.into(), sent: 0, received: 0 },
                Event::RmaAtomic { window, remote: 0, kind: RmaAtomicType(code), sent: 0, received: 0, matching: 0 },
                Event::RmaSync { window, remote: 0, kind: RmaSyncType(code) },
                Event::IoSeek { handle, request: 0, whence: IoSeekOption(code), result: 0 },
                Event::IoCreateHandle { handle, mode: IoAccessMode(code), creation: IoCreationFlags(bit), status: IoStatusFlags(bit) },
                Event::IoOperationBegin { handle, mode: IoOperationMode(code), flags: IoOperationFlags(bit), bytes: 0, matching: 0 },
                Event::Enter { region: RegionRef(bit) },
            ];
            let value = Value::F64(9.999_995 * 7f64.powi(i32::from(code) - 12));
            for event in events {
                writer.write_with(0, event, &[Attribute { id: AttributeRef(0), value }]).unwrap();
            }
        }
        LocalDefinitions::default()
    });
    assert!(printed_by_both(&["-A"], trace.anchor()).contains("DESTROY_HANDLE_AND_DEALLOCATE"));
}

#[test]
fn otf2_print_reads_files_of_several_chunks_also_after_a_repair() {
    let mut definitions = sample::definitions();
    let text = |id| d::Text { id: StringRef(id), text: "x".repeat(id as usize * 40) }.into();
    definitions.extend((40..200).map(text));
    let trace = Trace::new(&definitions, &LOCATIONS, |location, writer| {
        for visit in 0..if location == LOCATIONS[0] { 25_000 } else { 0 } {
            writer.enter(2 * visit, RegionRef(0));
            writer.leave(2 * visit + 1, RegionRef(0));
        }
        let large = || IdMap::new((0..50_000).map(|id| id << 8));
        let mappings = vec![(MappingType::REGION, large()), (MappingType::STRING, large())];
        LocalDefinitions { mappings, ..Default::default() }
    });
    let visits = |printed: String| printed.matches("\nLEAVE ").count();
    assert_eq!(visits(printed_by_both(&["-Werror", "-A", "-M"], trace.anchor())), 25_000);

    let file =
        File::options().read(true).write(true).open(trace.paths.events(LOCATIONS[0])).unwrap();
    file.set_len(300_000).unwrap();
    let kept = repair(file, ChunkSize::MIN).unwrap().events as usize;
    assert!(kept > 300_000 / 11 - 10);
    assert_eq!(visits(printed_by_both(&["-Werror"], trace.anchor())), kept / 2);
}

#[test]
fn otf2_print_passes_over_the_events_of_3_1() {
    let trace = Trace::of(&[&NEW_IN_3_1[..], &[Event::OmpJoin {}]].concat());
    let printed = quiet_output(their_print().arg("-Werror").arg(trace.anchor()));
    assert_eq!(printed.matches("\nOMP_JOIN ").count(), 2);
}

#[test]
fn a_big_endian_event_file_reads_as_in_otf2_print() {
    let trace = Trace::of(&[]);
    let header = [&[3, 0x23][..], &1u64.to_be_bytes(), &2u64.to_be_bytes()].concat();
    let time = [&[5][..], &258u64.to_be_bytes()].concat();
    let send = [14, 10, 1, 1, 0, 2, 1, 44, 3, 1, 0, 2];
    let bytes = [&header[..], &time, &[12, 1, 1], &send, &[2, 1]].concat();
    fs::write(trace.paths.events(LOCATIONS[0]), bytes).unwrap();
    assert!(printed_by_both(&[], trace.anchor()).contains("Tag: 300, Length: 65538"));
}

/// Ids of strings, and the order of definitions, are the package's own choice.
fn content(option: &[&str], anchor: &Path) -> Vec<String> {
    let printed = quiet_output(our_print().args(option).arg(anchor));
    printed.lines().map(String::from).collect()
}

#[test]
fn the_python_package_reads_every_record_with_the_same_values() {
    // The package gives its `InterComm` the fields of a `Comm` too, and so can read none.
    let without_inter = |definition| match definition {
        Definition::InterComm(d::InterComm { id, name, common: parent, flags, .. }) => {
            d::Comm { id, name, group: GroupRef(1), parent, flags }.into()
        }
        other => other,
    };
    let definitions: Vec<_> = sample::definitions().into_iter().map(without_inter).collect();
    let trace = Trace::defined_by(&definitions, &all_events());
    let copy = trace.directory.path().join("copy");
    let script = xtask::checkout::root().join("tests/suites/otf2/copy_trace.py");
    quiet_output(
        scorep_tests::python().args(["-W", "error"]).arg(script).arg(trace.anchor()).arg(&copy),
    );
    let copy = copy.join("traces.otf2");
    assert_eq!(content(&[], &copy), content(&[], trace.anchor()));
}
