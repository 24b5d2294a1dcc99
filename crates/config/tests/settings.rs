//! Reading the variables, warning about them and writing them back.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use scorep_config::{Error, SETTINGS, Settings};

fn read(stem: &str, value: impl AsRef<OsStr>) -> Result<Settings, Error> {
    Settings::from_variables([(format!("SCOREP_{stem}"), value.as_ref())])
}

#[test]
fn defaults_give_a_throttled_profile_and_no_warning() {
    let settings = Settings::default();
    assert!(settings.enable_profiling && settings.throttle && !settings.enable_tracing);
    assert_eq!((settings.profiling_max_callpath_depth, settings.timer), (100, "tsc"));
    assert!(settings.explicit().is_empty() && settings.unsupported().is_empty());
    assert!(settings.to_cfg().contains("\nSCOREP_TOTAL_MEMORY=16000K\n"));
}

#[test]
fn an_existing_job_script_is_read_silently() {
    let variables = [
        ("SCOREP_ENABLE_PROFILING", "true"),
        ("SCOREP_FILTERING_FILE", ""),
        ("SCOREP_TOTAL_MEMORY", "500MB"),
    ];
    let settings = Settings::from_variables(variables).unwrap();
    assert_eq!((&settings.filtering_file, settings.total_memory), (&None, 500 << 20));
    assert_eq!(settings.explicit(), variables.map(|(name, value)| (name.into(), value.into())));
    assert!(settings.unsupported().is_empty() && settings.near_misses().is_empty());
}

#[test]
fn any_word_is_a_truth_value() {
    for word in ["true", "YES", "On", "2", "-1", "true\r"] {
        assert!(read("VERBOSE", word).unwrap().verbose, "{word}");
    }
    for word in ["off", "0", "", "ture"] {
        let settings = read("THROTTLE", word).unwrap();
        assert!(!settings.throttle);
        assert_eq!(settings.near_misses().len(), usize::from(word == "ture"));
    }
}

#[test]
fn sizes_take_binary_units() {
    for (text, bytes) in [("1G", 1 << 30), (" 27 mb ", 27 << 20), ("12b", 12), ("15E", 15 << 60)] {
        assert_eq!(read("TOTAL_MEMORY", text).unwrap().total_memory, bytes);
    }
    for text in ["1GiB", "", "G", "-1", "16E", "1,000", "99999999999999999999"] {
        assert!(read("TOTAL_MEMORY", text).is_err(), "{text}");
    }
    assert_eq!(
        read("TOTAL_MEMORY", "1.5G").unwrap_err().to_string(),
        "cannot use SCOREP_TOTAL_MEMORY='1.5G'\n  \
         cause: the number must be digits only, with no sign, fraction or separator\n  \
         help: give a size such as 500MB or 2G; or unset it for '16000k'"
    );
}

#[test]
fn sets_apply_from_left_to_right() {
    let groups = |text| read("MPI_ENABLE_GROUPS", text).map(|it| it.mpi_enable_groups);
    let chosen = groups("DEFAULT,~io; misc:~coll coll").unwrap();
    assert_eq!(
        ["p2p", "io", "misc", "coll"].map(|it| chosen.contains(it)),
        [true, false, true, true]
    );
    assert!(["", "no", "None", "all,~all"].iter().all(|text| groups(text).unwrap().is_empty()));
    assert!(["true", "off", "p2p,none", "~"].iter().all(|text| groups(text).is_err()));
}

#[test]
fn only_requests_for_missing_features_are_reported() {
    for (stem, value, count) in [
        ("ENABLE_UNWINDING", "true", 0),
        ("HIP_ENABLE", "yes", 1),
        ("HIP_ENABLE", "no", 0),
        ("SUBSTRATE_PLUGINS", "x", 1),
        ("SUBSTRATE_PLUGINS", "", 0),
        ("PROFILING_FORMAT", "TAU_SNAPSHOT", 1),
        ("PROFILING_FORMAT", "cube4", 0),
        ("PROFILING_CLUSTERING_MODE", "3", 0),
    ] {
        assert_eq!(read(stem, value).unwrap().unsupported().len(), count, "{stem}={value}");
    }
}

#[test]
fn mistyped_names_get_a_suggestion() {
    for (typed, right) in [
        ("ENABLE_TRACNIG", "ENABLE_TRACING"),
        ("TRACING_ENABLE", "ENABLE_TRACING"),
        ("FILTER_FILE", "FILTERING_FILE"),
        ("verbose", "VERBOSE"),
    ] {
        let message = format!("SCOREP_{typed} is not a setting; did you mean SCOREP_{right}?");
        assert_eq!(read(typed, "1").unwrap().near_misses(), [message]);
    }
    for stem in ["WRAPPER", "WRAPPER_COMPILER_FLAGS", "TEST_DATA", "ROOT", "VERSION", "METRIC_MINE"]
    {
        assert!(read(stem, "1").unwrap().near_misses().is_empty(), "{stem}");
    }
}

#[test]
fn a_shell_reads_the_cfg_file_back_to_the_same_settings() {
    let path = OsStr::from_bytes(b"it's $(echo a) `echo b` \"\\ \xc3\xa9 \xe9\n");
    let settings = read("EXPERIMENT_DIRECTORY", path).unwrap();
    let script = format!("{}exec /usr/bin/env -0", settings.to_cfg());
    let output = Command::new("/bin/sh").env_clear().args(["-aec", &script]).output().unwrap();
    let variables = output.stdout.split(|byte| *byte == 0).filter_map(|entry| {
        let equals = entry.iter().position(|byte| *byte == b'=')?;
        Some((OsStr::from_bytes(&entry[..equals]), OsStr::from_bytes(&entry[equals + 1..])))
    });
    let again = Settings::from_variables(variables).unwrap();
    assert_eq!(again.experiment_directory, Some(path.into()));
    assert_eq!((again.to_cfg(), again.explicit().len()), (settings.to_cfg(), SETTINGS.len()));
}

#[test]
fn the_help_gives_syntax_and_default() {
    let entry =
        "is unsteady.\n  Value: one of tsc, clock_gettime, gettimeofday\n  Default: 'tsc'\n";
    assert!(scorep_config::help().contains("SCOREP_TIMER\n  The clock."));
    assert!(scorep_config::help().contains(entry));
}

#[test]
fn the_manual_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/settings.md");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&path, scorep_config::manual()).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == scorep_config::manual(),
        "docs/settings.md is stale: run `UPDATE_EXPECT=1 cargo test -p scorep-config`"
    );
}

#[test]
fn an_interval_is_a_duration_or_off() {
    let read = |text| Settings::from_variables([("SCOREP_CHECKPOINT_INTERVAL", text)]);
    for (text, milliseconds, written) in [
        ("250ms", Some(250), "250ms"),
        (" 90 S", Some(90_000), "90s"),
        ("120", Some(120_000), "2m"),
        ("1h", Some(3_600_000), "1h"),
        ("OFF", None, "off"),
        ("0s", None, "off"),
    ] {
        let settings = read(text).unwrap();
        assert_eq!(settings.checkpoint_interval.map(|it| it.as_millis()), milliseconds, "{text}");
        assert!(settings.to_cfg().contains(&format!("_CHECKPOINT_INTERVAL={written}\n")), "{text}");
    }
    for text in ["", "on", "1.5s", "-1s", "3d", "99999999999999999h"] {
        assert!(read(text).unwrap_err().to_string().contains("such as 30s"), "{text}");
    }
}
