//! A damaged file gives an error that names the fault, at a cost in memory that its size bounds.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::*;

fn read_everything(bytes: &[u8]) -> Result<Vec<Vec<f64>>, ReadError> {
    let profile = open(bytes)?;
    (0..profile.definitions().metrics.len()).map(|metric| values(&profile, metric)).collect()
}

#[track_caller]
fn assert_fault(bytes: &[u8], words: &str) {
    let message = read_everything(bytes).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn other_files_are_not_profiles() {
    assert_fault(b"", "not a .cubex profile: the file is empty");
    assert_fault(b"hello", "not a .cubex profile: the file is too short");
    assert_fault(&[b'x'; 2000], "it does not start as a tar archive");
    assert_fault(&repacked(|name, it| (name != "anchor.xml").then_some(it)), "has no anchor.xml");
    let error = Profile::open(&std::env::temp_dir()).err().unwrap();
    assert!(error.to_string().contains("not a regular file"), "{error}");
}

#[test]
fn a_cut_is_noticed_wherever_it_loses_something() {
    let bytes = write(&definitions());
    let content_end = bytes.iter().rposition(|&byte| byte != 0).unwrap() + 1;
    for length in (512..content_end).step_by(16).chain([content_end - 1]) {
        assert_fault(&bytes[..length], "the file is cut short");
    }
    assert_eq!(read_everything(&bytes[..content_end]).unwrap(), read_everything(&bytes).unwrap());
}

#[test]
fn faults_in_the_definitions_are_named() {
    for (from, to, words) in [
        ("calleeId=\"2\"", "calleeId=\"3\"", "region 3 is used but not defined"),
        ("calleeId=\"2\"", "calleeId=\"two\"", "<cnode> has no valid number as 'calleeId'"),
        ("<region id=\"2\"", "<region id=\"4000000000000\"", "regions have a gap or a repeat"),
        ("<location Id=\"1\"", "<location Id=\"0\"", "locations have a gap or a repeat"),
        ("</region>", "</cnode>", "of anchor.xml"),
        ("</cube>", "", "the document ends too early"),
        ("<name>left", "<name>&left;", "of anchor.xml"),
        ("UINT64", "HISTOGRAM(9999999999)", "unsupported type"),
    ] {
        assert_fault(&with_anchor_text(from, to), words);
    }
}

#[test]
fn faults_in_the_values_are_named() {
    let put = |member, at: usize, bytes: &[u8]| {
        with_member(member, |mut content| {
            content[at..at + bytes.len()].copy_from_slice(bytes);
            content
        })
    };
    // The magic, the byte order, the number of rows, a row twice, and a row beyond the last.
    for (at, bytes) in [(0, [0; 4]), (11, [7; 4]), (18, [255; 4]), (26, [0; 4]), (30, [9; 4])] {
        assert_fault(&put("1.index", at, &bytes), "the index of the metric \"time\" is not valid");
    }
    assert_fault(&put("1.data", 0, b"?"), "the data of the metric \"time\" does not fit");
    assert_fault(&with_member("1.data", |data| data[..50].into()), "does not fit its index");
    assert_fault(&repacked(|name, it| (name != "1.data").then_some(it)), "lacks its index or");
}

#[test]
fn sizes_are_not_believed() {
    let mut bytes = write(&definitions());
    bytes[124..135].copy_from_slice(b"77777777777");
    assert_fault(&bytes, "it ends in the member \"0.index\"");

    let mut rows = compressed_visits();
    rows[35..43].copy_from_slice(&(1_u64 << 60).to_le_bytes());
    assert_fault(&with_member("0.data", |_| rows.clone()), "shorter than it claims");

    // After a flush, the packed form of more spaces can be repeated at will.
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    let [start, end] = [(); 2].map(|()| {
        encoder.write_all(&vec![b' '; 1 << 18]).and_then(|()| encoder.flush()).unwrap();
        encoder.get_ref().len()
    });
    let bomb = [&encoder.get_ref()[..start], &encoder.get_ref()[start..end].repeat(300)].concat();
    assert_fault(&with_member("anchor.xml", |_| bomb.clone()), "anchor.xml unpacks to");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn changed_bytes_give_an_error_or_whole_rows(changes in vec(any::<(Index, u8)>(), 1..4)) {
        static SAMPLE: std::sync::LazyLock<Vec<u8>> =
            std::sync::LazyLock::new(|| with_member("0.data", |_| compressed_visits()));
        let mut bytes = SAMPLE.clone();
        let in_use: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
        for (place, byte) in changes {
            bytes[*place.get(&in_use)] = byte;
        }
        match read_everything(&bytes) {
            Ok(metrics) => prop_assert!(metrics.iter().all(|it| it.len() == metrics[0].len())),
            Err(error) => prop_assert!(!matches!(error, ReadError::Io(_)), "{error}"),
        }
    }
}
