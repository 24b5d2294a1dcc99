//! Forms that other writers produce and ours does not.

use crate::*;

fn assert_is_the_sample(bytes: &[u8]) {
    let profile = open(bytes).unwrap();
    assert_eq!(values::<u64>(&profile, 0).unwrap(), VISITS);
    assert_eq!(values::<f64>(&profile, 1).unwrap(), TIMES);
}

#[test]
fn compressed_definitions_and_rows() {
    assert_is_the_sample(&with_member("anchor.xml", |xml| gzip(&xml)));
    assert_is_the_sample(&with_member("0.data", |_| compressed_visits()));
}

#[test]
fn a_dense_big_endian_metric() {
    assert_is_the_sample(&repacked(|name, content| match name {
        "0.index" => Some(b"CUBEX.INDEX\0\0\0\x01\0\0\x03".to_vec()),
        "0.data" => Some([b"CUBEX.DATA", VISITS.map(u64::to_be_bytes).as_flattened()].concat()),
        _ => Some(content),
    }));
}

#[test]
fn a_wrong_checksum_and_a_spare_block() {
    let mut bytes = write(&definitions());
    bytes[148..154].copy_from_slice(b"000000");
    bytes.splice(1024..1024, [0; 512]);
    assert_is_the_sample(&bytes);
}

#[test]
fn unknown_elements_and_bytes_that_are_not_utf8() {
    assert_is_the_sample(&with_anchor_text("<program>", "<program><new><name>x</name></new>"));
    let latin1 = |mut xml: Vec<u8>| {
        let name = xml.windows(4).position(|word| word == b"left").unwrap();
        xml[name + 1] = 0xe9;
        xml
    };
    assert_is_the_sample(&with_member("anchor.xml", latin1));
}
