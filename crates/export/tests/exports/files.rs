use std::fs;

use scorep_export::{Error, paraver, write_file};

#[test]
fn a_failed_export_leaves_the_old_file_and_nothing_else() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out.csv");
    fs::write(&path, "old").unwrap();
    let result = write_file::<()>(&path, |out| {
        out.write_all(b"new").map_err(Error::from).and(Err(Error::NoTime))
    });
    assert!(matches!(result, Err(Error::NoTime)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn the_input_is_never_taken_for_the_output() {
    let directory = tempfile::tempdir().unwrap();
    let [profile, link] = ["profile.cubex", "link"].map(|name| directory.path().join(name));
    fs::write(&profile, "results").unwrap();
    std::os::unix::fs::symlink(&profile, &link).unwrap();
    for path in [&*profile, &*link, directory.path()] {
        assert!(matches!(write_file(path, |_| Ok(())), Err(Error::Destination { .. })), "{path:?}");
    }
    assert_eq!(fs::read_to_string(&profile).unwrap(), "results");
}

#[test]
fn paraver_keeps_dots_in_a_name() {
    for name in ["run.4", "run.4.prv", "run.4.PRV"] {
        let files = paraver::files(name.as_ref()).map(|it| it.into_os_string());
        assert_eq!(files, ["run.4.prv", "run.4.pcf", "run.4.row"]);
    }
}
