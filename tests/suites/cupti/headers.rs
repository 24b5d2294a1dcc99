//! What the adapter assumes of CUPTI, compiled against each release's headers.

use std::fmt::Write;

use scorep_tests::project::{Project, succeed};
use xtask::cupti::RELEASES;

use crate::lab::use_headers;

#[expect(dead_code, reason = "only the facts are of use here")]
#[path = "../../../runtime/cuda/src/abi.rs"]
mod abi;

/// The adapter does without these where a release refuses them.
const AFTER_11_8: &[&str] = &[
    "CUPTI_CB_DOMAIN_STATE",
    "CUPTI_CBID_STATE_FATAL_ERROR",
    "CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER",
];

fn claims(release: &str) -> Vec<String> {
    let facts = abi::FACTS.iter().filter(|(it, _)| release != "11.8" || !AFTER_11_8.contains(it));
    let mut claims: Vec<_> = facts.map(|(it, value)| format!("{it} == {value}")).collect();
    let allocators = abi::ALLOCATORS.iter().map(|(call, fields)| (call, &fields[..]));
    let releasers = abi::RELEASERS.iter().map(|(call, field)| (call, std::slice::from_ref(field)));
    for (call, fields) in allocators.chain(releasers) {
        for (index, field) in fields.iter().enumerate() {
            claims.push(format!("offsetof({call}_params, {field}) == 8 * {index}"));
            claims.push(format!("sizeof((({call}_params *)0)->{field}) == 8"));
        }
    }
    for api in ["DRIVER", "RUNTIME"] {
        claims.push(format!("CUPTI_{api}_TRACE_CBID_SIZE <= {}", abi::CALLBACK_LIMIT));
    }
    let std::ops::Range { start, end } = abi::VERSIONS;
    claims.push(format!("CUPTI_API_VERSION >= {start} && CUPTI_API_VERSION < {end}"));
    claims
}

#[test]
fn constants_and_layouts_are_those_of_every_release() {
    let project = Project::new();
    for release in &RELEASES {
        let mut text = String::from("#include <stddef.h>\n#include <cupti.h>\n");
        for claim in claims(release.name) {
            writeln!(text, "_Static_assert({claim}, \"{claim}\");").unwrap();
        }
        project.write("facts.c", text);
        succeed(use_headers(&mut project.command("gcc -fsyntax-only facts.c"), release));
    }
}
