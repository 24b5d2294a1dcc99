//! The specifications that are installed follow the table of the hierarchy.

use std::{env, fs, path::Path};

use scorep_analysis::hierarchy::Origin;

#[test]
fn the_installed_specifications_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../runtime/share/scorep");
    for (name, origin) in [("scorep.spec", Origin::Profile), ("scout.spec", Origin::Trace)] {
        if env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(folder.join(name), origin.specification()).unwrap();
        }
        assert!(
            fs::read_to_string(folder.join(name)).unwrap() == origin.specification(),
            "{name} is stale: run `UPDATE_EXPECT=1 cargo test -p scorep-analysis`"
        );
    }
}
