//! Every link and anchor resolves, and the index names every page.

use std::path::Path;

use anyhow::{Result, ensure};
use scorep_tests::manual::Page;
use xtask::checkout;

const INDEX: &str = "docs/README.md";

pub fn check() -> Result<()> {
    let pages = Page::all();
    let mut faults = Vec::new();
    let mut indexed = vec![Path::new("README.md").to_owned(), INDEX.into()];
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let resolves = match pages.iter().find(|it| it.path == path) {
                Some(target) => anchor.is_empty() || target.anchors.iter().any(|it| it == anchor),
                // `docs/` is installed alone, so its links must stay inside it.
                None => !file.contains("..") && checkout::root().join(&path).is_file(),
            };
            if !resolves {
                faults.push(format!("{}: '{link}' leads nowhere", page.path.display()));
            }
            if page.path == Path::new(INDEX) {
                indexed.push(path);
            }
        }
    }
    for page in pages.iter().filter(|page| !indexed.contains(&page.path)) {
        faults.push(format!("{INDEX} does not name {}", page.path.display()));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
