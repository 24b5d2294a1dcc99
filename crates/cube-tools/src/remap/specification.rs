//! Tells the standard remapping specifications from custom ones. CubePL is not evaluated.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use regex::Regex;
use scorep_analysis::hierarchy::{Origin, SPLIT_COUNTS};

use crate::error::quoted;
use crate::text::some_of;
use crate::{Error, Input};

const EMBEDDED_NAME: &str = "remapping.spec";
/// Scalasca's has 128 kB.
const SIZE_LIMIT: u64 = 16 << 20;
const HELP: &str = "leave out -r to get the standard hierarchy, or use CubeLib's cube_remap2";

/// The [`fingerprint`]s of the specifications that come with other tools.
const RELEASED: &[u32] = &[
    0x4ee3_281c, // Score-P 6.0
    0x6a64_0421, // Score-P 7.0
    0x0290_7a05, // Score-P 7.1
    0x4c9c_2b92, // Score-P 8.4
    0x09cc_d122, // Score-P 9.4
    0x6018_6712, // Scalasca 2.5
];

/// Refuses a specification that asks for something other than the built-in rules.
pub fn check(given: Option<&Path>, input: &Input) -> Result<(), Error> {
    let Some(path) = given else {
        // Score-P embeds its own, and each release rewords it.
        let embedded = input.profile.member(EMBEDDED_NAME).map_err(|it| input.unreadable(it))?;
        let subject = format!("the specification in {}", quoted(&input.path));
        let help = "pass -r \"$(scorep-config --remap-specfile)\" to get the standard hierarchy";
        let text = String::from_utf8_lossy(embedded.as_deref().unwrap_or_default());
        return check_metrics(&text, &subject, help);
    };
    let subject = format!("the specification {}", quoted(path));
    let mut bytes = Vec::new();
    let size = File::open(path)
        .and_then(|file| file.take(SIZE_LIMIT).read_to_end(&mut bytes))
        .map_err(|cause| Error::refused(format!("cannot read {subject}: {cause}"), HELP))?;
    let text = String::from_utf8_lossy(&bytes);
    if size as u64 == SIZE_LIMIT || !text.contains("<uniq_name>") {
        let what = format!("{} is no remapping specification in UTF-8, below 16 MiB", quoted(path));
        return Err(Error::refused(what, HELP));
    }
    let own = [Origin::Profile, Origin::Trace].map(|origin| fingerprint(&origin.specification()));
    if [RELEASED, &own].concat().contains(&fingerprint(&text)) {
        return Ok(());
    }
    check_metrics(&text, &subject, HELP)?;
    let what = format!("cannot evaluate {subject}: its rules are not those of a known release");
    Err(Error::refused(what, HELP))
}

fn check_metrics(text: &str, subject: &str, help: &str) -> Result<(), Error> {
    let pattern = Regex::new("<uniq_name>([^<]*)</uniq_name>").expect("it is valid");
    let names = pattern.captures_iter(text).map(|found| found.extract::<1>().1[0].trim());
    let is_known = |name: &&str| {
        Origin::Profile.knows(name) || Origin::Trace.knows(name) || SPLIT_COUNTS.contains(name)
    };
    let custom = some_of(names.filter(|name| !is_known(name)));
    match custom.is_empty() {
        true => Ok(()),
        false => Err(Error::refused(
            format!("cannot evaluate {subject}: it defines the custom metrics {custom}"),
            help,
        )),
    }
}

/// Covers names, nesting and formulas, but neither layout nor documentation.
fn fingerprint(text: &str) -> u32 {
    let pattern = "(?s)<uniq_name>.*?</uniq_name>|<cubepl.*?</cubepl|</metric>";
    let mut hasher = crc32fast::Hasher::new();
    for part in Regex::new(pattern).expect("it is valid").find_iter(text) {
        part.as_str().split_ascii_whitespace().for_each(|word| hasher.update(word.as_bytes()));
    }
    hasher.finalize()
}
