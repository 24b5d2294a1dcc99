//! Our reader against `otf2-print`, on traces that Score-P wrote with OTF2 2.3 to 3.1.

use std::fs;

use otf2::Archive;
use scorep_tests::listing::printed_by_both;

#[test]
fn every_sample_trace_reads_as_in_otf2_print() {
    let Some(samples) = scorep_tests::shared_data("samples/otf2") else { return };
    let mut versions = Vec::new();
    for sample in fs::read_dir(samples).unwrap() {
        let anchor = sample.unwrap().path().join("traces.otf2");
        assert!(printed_by_both(&["-A", "-M", "-C"], &anchor).contains("\nENTER "));

        let archive = Archive::open(&anchor).unwrap();
        for location in archive.definitions().unwrap().locations {
            let mut events = archive.events(location.id).unwrap();
            while events.read().unwrap().is_some() {}
            assert_eq!(events.events_read(), location.events, "{anchor:?}: {:?}", location.id);
        }
        let [major, minor, _] = archive.anchor().version;
        versions.push((major, minor));
    }
    assert!(versions.iter().any(|version| version.0 == 2) && versions.contains(&(3, 1)));
}
