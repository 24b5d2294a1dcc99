//! Filter files that real projects keep.

use scorep_filter::Verdict::{Excluded, Included, Requested};
use scorep_filter::{Filter, Subject};

#[test]
fn every_sample_loads_with_its_patterns() {
    let Some(folder) = scorep_tests::shared_data("samples/filters") else { return };
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let filter = Filter::load(&path).unwrap_or_else(|error| panic!("{error}"));
        assert!(!filter.unmatched_patterns().is_empty(), "{}", path.display());
    }
}

#[test]
fn samples_decide_as_their_authors_meant() {
    let Some(folder) = scorep_tests::shared_data("samples/filters") else { return };
    for (sample, name, linker_name, file, verdict) in [
        ("fds", "fds", "MAIN__", "/src/main.f90", Requested),
        ("fds", "helper", "helper_", "/src/main.f90", Excluded),
        ("kripke", "BlockLayout::~BlockLayout()", "_ZN11BlockLayoutD2Ev", "/a.cpp", Excluded),
        ("kripke", "main", "main", "/a.cpp", Included),
        ("memilio", "World::evolve()", "_ZN5World6evolveEv", "/models/abm/a.cpp", Requested),
        ("memilio", "World::evolve()", "_ZN5World6evolveEv", "/models/ode/a.cpp", Excluded),
        ("wrf", "vspow", "vspow_", "/wrf/phys/a.f90", Excluded),
        ("wrf", "solve_em", "solve_em_", "/wrf/dyn_em/a.f90", Included),
        ("wrf", "solve_em", "solve_em_", "/wrf/frame/a.f90", Excluded),
    ] {
        let filter = Filter::load(&folder.join(format!("{sample}.filt"))).unwrap();
        let subject = Subject { name, linker_name: Some(linker_name), file: Some(file) };
        assert_eq!(filter.verdict(&subject), verdict, "{sample}: {subject:?}");
    }
}
