//! Names, files and lines of programs that real compilers built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use scorep_symbols::{BinaryFile, Error, Symbol, SymbolKind, display_name};
use tempfile::TempDir;

struct Program {
    directory: TempDir,
    source: PathBuf,
    command: String,
    /// From `nm`, before any stripping.
    addresses: Vec<(u64, String)>,
}

impl Program {
    fn build(command: &str, source: &str) -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(source);
        let directory = tempfile::tempdir().unwrap();
        let mut program = Self { directory, source, command: command.into(), addresses: vec![] };
        std::os::unix::fs::symlink(program.source.parent().unwrap(), program.path("programs"))
            .unwrap();
        let name = program.source.file_name().unwrap().to_str().unwrap();
        program.run(&format!("{command} -fopenmp ./programs/{name} -o app"));
        program.source =
            program.directory.path().canonicalize().unwrap().join("programs").join(name);
        for line in program.run("nm --defined-only app").lines() {
            if let [address, "t" | "T" | "W", name] = line.split(' ').collect::<Vec<_>>()[..] {
                program.addresses.push((u64::from_str_radix(address, 16).unwrap(), name.into()));
            }
        }
        program
    }

    fn run(&self, command: &str) -> String {
        let words: Vec<_> = command.split(' ').collect();
        let output = Command::new(words[0]).args(&words[1..]).current_dir(&self.directory).output();
        let output = output.unwrap_or_else(|error| panic!("{command}: {error}"));
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn open(&self) -> BinaryFile {
        BinaryFile::open(&self.path("app")).unwrap()
    }

    /// Of the function with the shortest name that holds `part`.
    fn address(&self, part: &str) -> u64 {
        let found = self.addresses.iter().filter(|(_, name)| name.contains(part));
        found.min_by_key(|(_, name)| name.len()).unwrap_or_else(|| panic!("no {part}")).0
    }

    fn line(&self, mark: &str) -> Option<u32> {
        let text = std::fs::read_to_string(&self.source).unwrap();
        Some(text.lines().position(|line| line.ends_with(mark)).unwrap() as u32 + 1)
    }

    fn assert_lines(&self, function: &str) {
        let context = format!("{function} by {}", self.command);
        let source = self.open().function_source(self.address(function)).expect(&context).source;
        assert_eq!(Path::new(&source.file).as_os_str(), self.source, "{context}");
        let marked = ["begins", "ends"].map(|mark| self.line(&format!("{function} {mark}")));
        assert_eq!([source.first_line, source.last_line], marked, "{context}");
    }

    fn assert_directive(&self, outlined: &str) {
        let source = self.open().instruction_source(self.address(outlined)).unwrap();
        assert_eq!(Path::new(&source.file), self.source, "{}", self.command);
        assert_eq!(source.first_line, self.line("directive"), "{}", self.command);
    }

    /// The names of the program's own functions that are not glue.
    fn shown_names(&self) -> Vec<String> {
        let binary = self.open();
        let shown = |Symbol { name, start, kind, .. }| {
            let declared = binary.function_source(start)?.declared_name;
            (kind != SymbolKind::Glue).then(|| display_name(name, declared.as_deref()))
        };
        let symbols = self.addresses.iter().filter_map(|(at, _)| binary.function_at(*at));
        symbols.filter_map(shown).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn check_c_sample(commands: &[&str], outlined: &str) {
    for command in commands {
        let program = Program::build(command, "sample.c");
        program.assert_lines("starts_inlined");
        program.assert_lines("spread_");
        program.assert_directive(outlined);
        let kind = program.open().function_at(program.address(outlined)).unwrap().kind;
        assert_eq!(kind, SymbolKind::Glue);
    }
}

#[test]
fn gcc_gives_lines_in_every_debug_format() {
    let commands = [
        "gcc -O0 -g1",
        "gcc -O2 -g1",
        "gcc -O2 -g -no-pie",
        "gcc -O2 -gdwarf-4 -gz",
        "gcc -O2 -g -Wl,--compress-debug-sections=zlib-gnu",
        "gcc -O2 -g1 -flto",
        "gcc -O2 -g -gsplit-dwarf",
        "gcc -O2 -gdwarf-4 -gsplit-dwarf",
        "gcc -O2 -g1 -shared -fPIC -ffunction-sections",
        "g++ -O0 -g",
        "g++ -O2 -g1",
        "g++ -O3 -g -flto",
    ];
    check_c_sample(&commands, "._omp_fn.0");
}

#[test]
fn clang_gives_lines_in_every_debug_format() {
    let commands = [
        "clang -O0 -gline-tables-only",
        "clang -O2 -gline-tables-only",
        "clang -O2 -gdwarf-4",
        "clang -O2 -g -gsplit-dwarf",
        "clang++ -x c++ -O2 -g",
    ];
    check_c_sample(&commands, ".omp_outlined");
}

#[test]
fn split_units_are_found_in_a_package_and_their_loss_costs_only_the_name() {
    let program = Program::build("gcc -O2 -gdwarf-4 -gsplit-dwarf", "sample.c");
    let declared =
        || program.open().function_source(program.address("spread_")).unwrap().declared_name;
    program.run("dwp app-sample.dwo -o app.dwp");
    std::fs::remove_file(program.path("app-sample.dwo")).unwrap();
    assert_eq!(declared().as_deref(), Some("spread_"));
    std::fs::remove_file(program.path("app.dwp")).unwrap();
    assert_eq!(declared(), None);
    program.assert_lines("spread_");
}

#[test]
fn a_debug_link_leads_only_to_the_same_build() {
    for build_id in ["sha1", "none"] {
        let program = Program::build(&format!("gcc -O2 -g -Wl,--build-id={build_id}"), "sample.c");
        program.run("objcopy --only-keep-debug app app.debug");
        program.run("objcopy --strip-all --add-gnu-debuglink=app.debug app");
        assert_eq!(program.open().build_id().is_empty(), build_id == "none");
        assert_eq!(program.shown_names(), ["main", "spread_", "starts_inlined"]);
        program.assert_lines("starts_inlined");

        std::fs::copy(
            Program::build("gcc -O1 -g", "sample.c").path("app"),
            program.path("app.debug"),
        )
        .unwrap();
        assert_eq!(program.open().function_at(program.address("spread_")), None);
    }
}

#[test]
fn a_stripped_library_still_names_what_it_exports() {
    let program = Program::build("gcc -O2 -shared -fPIC", "sample.c");
    program.run("strip app");
    let (binary, start) = (program.open(), program.address("spread_"));
    let symbol = binary.function_at(start + 1).unwrap();
    assert_eq!((symbol.name, symbol.start), ("spread_", start));
    assert_ne!(binary.function_at(start + symbol.size), Some(symbol));
    assert!(binary.functions().any(|it| it.name == "starts_inlined"));
    assert_eq!((binary.function_source(start), binary.instruction_source(start)), (None, None));
}

#[test]
fn cxx_shows_only_what_the_user_wrote() {
    for command in ["g++ -O0 -g", "g++ -O0 -g1", "clang++ -O0 -g"] {
        let program = Program::build(command, "classes.cpp");
        let mut names = program.shown_names();
        names.retain(|name| name != "Left::Left()" && name != "Right::Right()");
        assert_eq!(names, ["Both::Both()", "Both::right()", "Left::left()", "cloned(int)", "main"]);
        assert_eq!(
            program.open().function_at(program.address("BothC1")).unwrap().name,
            "_ZN4BothC2Ev"
        );
        program.assert_lines("right");
    }
}

#[test]
fn fortran_names_are_those_of_the_source() {
    let names = Program::build("gfortran -O0 -g1", "sample.f90").shown_names();
    let in_modules = ["fluid.impl::hidden", "fluid::elsewhere", "fluid::spread"];
    assert_eq!(names, [&["demo", "first"][..], &in_modules, &["inner", "second"]].concat());
}

#[test]
fn a_fortran_program_shows_once_whether_or_not_it_is_inlined_into_main() {
    for flags in ["-O0 -g", "-O2 -g1", "-O3 -g1 -flto"] {
        let program = Program::build(&format!("gfortran {flags}"), "sample.f90");
        let names = program.shown_names();
        assert!(names.contains(&"demo".into()) && !names.contains(&"main".into()), "{names:?}");
        let binary = program.open();
        let symbols = program.addresses.iter().filter_map(|(at, _)| binary.function_at(*at));
        let shown = symbols.filter(|it| it.name == "MAIN__" && it.kind == SymbolKind::Function);
        let lines = shown.map(|it| binary.function_source(it.start).unwrap().source.first_line);
        assert_eq!(lines.collect::<Vec<_>>(), [program.line("program demo")], "{flags}");
        program.assert_directive("spread._omp_fn.");
        if !flags.contains("lto") {
            program.assert_lines("spread");
        }
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_fewer_answers() {
    let program = Program::build("gcc -O2 -g", "sample.c");
    assert!(matches!(BinaryFile::open(&program.source), Err(Error::NotElf { .. })));
    assert!(matches!(BinaryFile::open(&program.path("absent")), Err(Error::Unreadable { .. })));
    let intact = std::fs::read(program.path("app")).unwrap();
    let mut answers = 0;
    // Debug information, symbols and section headers are in the file's last part.
    for at in (intact.len() - 6000..intact.len()).step_by(7) {
        let mut bytes = intact.clone();
        bytes[at] ^= 0xff;
        std::fs::write(program.path("damaged"), bytes).unwrap();
        if let Ok(binary) = BinaryFile::open(&program.path("damaged")) {
            answers +=
                program.addresses.iter().filter_map(|(at, _)| binary.function_source(*at)).count();
        }
    }
    assert!(answers > 0);
}
