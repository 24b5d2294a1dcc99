//! The rules of `docs/architecture.md` that a program can check.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use xtask::{checkout, process};

/// The crates in `runtime/` that serve the commands, and that nothing loads into a program.
const FOR_THE_COMMANDS: [&str; 2] = ["runtime/bundle", "runtime/sigpipe"];
/// Where `unsafe` may stand.
const UNSAFE: [&str; 2] = ["runtime", "crates/symbols"];

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    /// For one of ours.
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
    test: bool,
    doctest: bool,
}

static PACKAGES: LazyLock<Vec<Package>> = LazyLock::new(|| {
    let metadata = ["metadata", "--format-version=1", "--no-deps"];
    let text = process::read(checkout::cargo().args(metadata)).unwrap();
    let mut metadata: serde_json::Value = serde_json::from_str(&text).unwrap();
    serde_json::from_value(metadata["packages"].take()).unwrap()
});

/// Each Rust file, with its text.
static SOURCES: LazyLock<Vec<(PathBuf, String)>> = LazyLock::new(|| {
    let files = checkout::source_files().unwrap().into_iter();
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    files.map(|file| (file.clone(), read(file))).collect()
});

impl Package {
    fn directory(&self) -> &Path {
        relative(self.manifest_path.parent().unwrap())
    }

    fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kind.ends_with("lib")))
    }

    fn is_product(&self) -> bool {
        ["crates", "runtime"].iter().any(|top| self.directory().starts_with(top))
    }

    fn may_be_unsafe(&self) -> bool {
        UNSAFE.iter().any(|place| self.directory().starts_with(place))
    }
}

fn relative(path: &Path) -> &Path {
    path.strip_prefix(checkout::root()).unwrap()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(checkout::root().join(path)).unwrap()
}

fn sources_in(directory: impl AsRef<Path>) -> impl Iterator<Item = &'static (PathBuf, String)> {
    SOURCES.iter().filter(move |(file, _)| relative(file).starts_with(&directory))
}

#[track_caller]
fn assert_none(rule: &str, offenders: impl IntoIterator<Item = impl AsRef<Path>>) {
    let offenders: Vec<_> = offenders.into_iter().map(|it| it.as_ref().to_owned()).collect();
    assert!(offenders.is_empty(), "{rule}: {offenders:#?}");
}

/// The rows of the code map, each with the directories that it names. `runtime/` comes first.
fn code_map() -> Vec<Vec<PathBuf>> {
    let page = read("docs/architecture.md");
    let table = |top: &'static str| {
        let heading = format!("| `{top}/` |");
        let rows = page.lines().skip_while(move |line| !line.starts_with(&heading)).skip(2);
        rows.take_while(|line| line.starts_with('|')).map(move |row| {
            let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
            names.map(|name| Path::new(top).join(name)).collect()
        })
    };
    table("runtime").chain(table("crates")).collect()
}

#[test]
fn dependencies_point_down_the_code_map() {
    let map = code_map();
    let gone = map.iter().flatten().filter(|it| !checkout::root().join(it).is_dir());
    assert_none("docs/architecture.md lists what does not exist", gone);
    let row = |directory: &Path| {
        let found = map.iter().position(|row| row.iter().any(|it| it == directory));
        found.unwrap_or_else(|| panic!("docs/architecture.md has no row for {directory:?}"))
    };
    let mut upward = Vec::new();
    for package in PACKAGES.iter().filter(|package| package.is_product()) {
        let (own, own_row) = (package.directory(), row(package.directory()));
        let needed = package.dependencies.iter().filter(|it| it.kind.as_deref() != Some("dev"));
        for other in needed.filter_map(|it| it.path.as_deref()).map(relative) {
            let is_served =
                own.starts_with("crates") && FOR_THE_COMMANDS.iter().any(|it| other == *it);
            if row(other) <= own_row && !is_served {
                upward.push(format!("{} uses {}", own.display(), other.display()));
            }
        }
    }
    assert_none("a crate may use only later rows of docs/architecture.md", upward);
}

#[test]
fn each_crate_has_a_header_of_one_paragraph() {
    let has_one = |target: &&Target| {
        let text = read(&target.src_path);
        let header: Vec<_> = text.lines().map_while(|line| line.strip_prefix("//!")).collect();
        let paragraphs = header.split(|line| line.is_empty());
        let prose =
            paragraphs.take_while(|it| !it.first().is_some_and(|it| it.starts_with(" ```")));
        !header.is_empty() && prose.count() == 1
    };
    let wrong = PACKAGES.iter().filter_map(Package::library).filter(|target| !has_one(target));
    let rule = "a crate starts with one paragraph of `//!`, and then at most an example";
    assert_none(rule, wrong.map(|target| &target.src_path));
}

#[test]
fn unsafe_code_is_confined_and_must_give_its_reasons() {
    let lax = PACKAGES.iter().map(|package| &package.manifest_path);
    let lax = lax.filter(|manifest| !read(manifest).contains("[lints]\nworkspace = true"));
    assert_none("each package takes the workspace's lints", lax);

    let safe = PACKAGES.iter().filter(|package| !package.may_be_unsafe());
    let roots = safe.flat_map(|package| &package.targets).filter(|it| it.kind != ["test"]);
    let open = roots.map(|target| &target.src_path);
    let open = open.filter(|root| !read(root).contains("#![forbid(unsafe_code)]"));
    assert_none("these lack #![forbid(unsafe_code)]", open);
}

#[test]
fn each_dependency_is_used() {
    let mut unused = Vec::new();
    for package in PACKAGES.iter() {
        for Dependency { name, .. } in &package.dependencies {
            let library = name.trim_end_matches("-rs").replace('-', "_");
            let usage = Regex::new(&format!(r"\b{library}(::| as |;)")).unwrap();
            if !sources_in(package.directory()).any(|(_, text)| usage.is_match(text)) {
                unused.push(format!("{name} in {}", package.directory().display()));
            }
        }
    }
    let all = PACKAGES.iter().flat_map(|package| &package.dependencies);
    let taken: BTreeSet<_> = all.map(|dependency| dependency.name.as_str()).collect();
    let manifest = read("Cargo.toml");
    let offered = manifest.lines().skip_while(|line| *line != "[workspace.dependencies]").skip(1);
    let offered = offered.take_while(|line| !line.starts_with('['));
    let offered =
        offered.filter(|line| !line.starts_with('#')).filter_map(|it| it.split_once(" = "));
    let idle = offered.filter(|(name, _)| !taken.contains(name));
    unused.extend(idle.map(|(name, _)| format!("{name} in Cargo.toml")));
    assert_none("nothing uses these", unused);
}

/// The suites build the commands by themselves, and would compile all above such a crate again.
#[test]
fn tests_give_no_dependency_of_the_commands_another_feature() {
    let with_features = |scope: &[&str]| -> BTreeSet<String> {
        let mut cargo = checkout::cargo();
        cargo.args(["tree", "--prefix=none", "--format={p} {f}"]).args(scope);
        process::read(&mut cargo)
            .unwrap()
            .lines()
            .map(|line| line.trim_end_matches(" (*)").into())
            .collect()
    };
    let alone = with_features(&["--package=scorep", "--edges=normal,build"]);
    let in_tests = with_features(&["--workspace", "--all-features"]);
    assert_none(
        "Cargo.toml must give these the same features for both",
        alone.difference(&in_tests),
    );
}

#[test]
fn no_test_is_left_out() {
    let holding = |is_off: fn(&Target) -> bool, marks: &'static [&str]| {
        let libraries = PACKAGES.iter().filter_map(Package::library).filter(move |it| is_off(it));
        let files = libraries.flat_map(|it| sources_in(relative(it.src_path.parent().unwrap())));
        files.filter(|(_, text)| marks.iter().any(|mark| text.contains(mark))).map(|(file, _)| file)
    };
    assert_none(
        "Cargo.toml says `test = false` for the tests in",
        holding(|it| !it.test, &["#[test]"]),
    );
    let examples = holding(|it| !it.doctest, &["/// ```", "//! ```"]);
    assert_none("Cargo.toml says `doctest = false` for the examples in", examples);

    let targets = PACKAGES.iter().flat_map(|package| &package.targets);
    let roots: BTreeSet<_> = targets.map(|target| &target.src_path).collect();
    let suites = sources_in("tests/suites").map(|(file, _)| file);
    let suites =
        suites.filter(|file| file.ends_with("main.rs") && relative(file).iter().count() == 4);
    assert_none("tests/Cargo.toml has no [[test]] for", suites.filter(|it| !roots.contains(it)));
}
