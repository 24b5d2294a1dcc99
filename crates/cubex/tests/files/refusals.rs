//! The writer makes no file that readers would refuse.

use cubex::*;

use crate::definitions;

#[track_caller]
fn assert_refused<T>(result: Result<T, WriteError>, words: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn inconsistent_definitions() {
    let refused = |edit: fn(&mut Definitions), words| {
        let mut all = definitions();
        edit(&mut all);
        assert_refused(Writer::new(Vec::new(), &all), words);
    };
    refused(|all| all.call_nodes[1].parent = None, "one root");
    refused(|all| all.call_nodes[1].parent = Some(2), "does not come after its parent");
    refused(|all| all.call_nodes[1].region = 3, "region 3 is used but not defined");
    refused(|all| all.locations.clear(), "no location");
}

#[test]
fn values_that_were_not_announced() {
    let all = definitions();
    let mut writer = Writer::new(Vec::new(), &all).unwrap();
    assert_refused(writer.write_values(&[1_u64]), "precede any metric");
    assert_refused(writer.begin_metric(0, &[1, 0]), "not valid positions");
    assert_refused(writer.begin_metric(0, &[3]), "not valid positions");
    writer.begin_metric(0, &[0]).unwrap();
    assert_refused(writer.write_values(&[1.0]), "another type");
    assert_refused(writer.write_values(&[1_u64; 3]), "more rows than announced");
    assert_refused(writer.finish(), "fewer rows than announced");
}

#[test]
fn scattered_values_outside_the_rows() {
    let (all, output) = (definitions(), std::io::Cursor::new(Vec::new()));
    let mut writer = ScatteredWriter::new(output, &all, &[vec![0, 2]]).unwrap();
    for (metric, row, location) in [(0, 2, 0), (0, 1, all.locations.len()), (1, 0, 0)] {
        let written = writer.write_values(metric, row, location, [1_u64].into_iter());
        assert_refused(written, "outside its rows");
    }
    assert_refused(writer.write_values(0, 0, 0, [1.0].into_iter()), "another type");
}
