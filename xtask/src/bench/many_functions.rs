//! Start-up and end of a C++ program with 100,000 functions in 200 shared libraries.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use xtask::process;

use super::lab::{Lab, Program, Tool, interleave};
use super::report::{Comparison, Figure};

const LIBRARIES: usize = 200;
/// In each library.
const FUNCTIONS: usize = 500;
const ROUNDS: usize = 5;

/// Its patterns are for demangled names, and leave the functions from 200 on.
const FILTER: &str = "SCOREP_FILE_NAMES_BEGIN EXCLUDE */elsewhere/* SCOREP_FILE_NAMES_END
SCOREP_REGION_NAMES_BEGIN EXCLUDE *::function_0* *::function_1* SCOREP_REGION_NAMES_END
";

struct Case {
    title: &'static str,
    /// Every so many functions run.
    step: usize,
    is_filtered: bool,
    /// In seconds.
    target: f64,
}

#[rustfmt::skip]
const CASES: [Case; 4] = [
    Case { title: "100,000 functions, of which 1,000 run", step: 100, is_filtered: false, target: 1.0 },
    Case { title: "the same with a filter", step: 100, is_filtered: true, target: 1.0 },
    Case { title: "100,000 functions, which all run", step: 1, is_filtered: false, target: 1.0 },
    Case { title: "the same with a filter", step: 1, is_filtered: true, target: 1.0 },
];

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let tools = lab.tools.iter().filter(|tool| matches!(tool, Tool::Plain | Tool::Ours(_)));
    let built = tools.map(|tool| build(lab, tool)).collect::<Result<Vec<_>>>()?;
    let filter = lab.directory.join("filter");
    fs::write(&filter, FILTER)?;
    let mut figures = Vec::new();
    for case in CASES {
        let mut programs = built.clone();
        for program in &mut programs {
            program.arguments = vec![case.step.to_string()];
            let setting = ("SCOREP_FILTERING_FILE", filter.clone().into());
            program.settings.extend(case.is_filtered.then_some(setting));
        }
        check_profile(&programs[1], &case)?;
        let series = interleave(ROUNDS, &programs, |program| Ok(program.run(&[])?.seconds))?;
        let Case { title, target, .. } = case;
        figures.push(Figure {
            title,
            unit: "s",
            comparison: Comparison::Difference,
            target,
            series,
        });
    }
    Ok(figures)
}

/// A run that is quick for having named nothing must not count.
fn check_profile(program: &Program, case: &Case) -> Result<()> {
    let results = program.run_and_keep()?;
    let profile = cubex::Profile::open(&results.join("profile.cubex"))?;
    let regions = profile.definitions().regions.iter();
    let found = regions.filter(|it| it.name.contains("::function_") && it.first_line.is_some());
    let kept = (0..FUNCTIONS).step_by(case.step).filter(|&at| !case.is_filtered || at >= 200);
    let (found, expected) = (found.count(), kept.count() * LIBRARIES);
    ensure!(found == expected, "the profile has lines for {found} functions, not {expected}");
    Ok(fs::remove_dir_all(results)?)
}

/// Compiling 100,000 functions takes minutes. So one library's source is compiled, and each of the
/// others gets a copy of that object with its own name in every symbol and in the debug information.
fn build(lab: &Lab, tool: &Tool) -> Result<Program> {
    let directory = lab.directory.join(tool.name());
    fs::create_dir(&directory)?;
    let compile = |arguments: &[&str]| {
        let mut command = tool.compiler(lab.compiler.cxx);
        process::read(
            command.current_dir(&directory).args(["-O1", "-g", "-gz=none"]).args(arguments),
        )
    };
    let names: Vec<_> = (0..LIBRARIES).map(|library| format!("part{library:03}")).collect();
    let source = format!("{}.cpp", names[0]);
    fs::write(directory.join(&source), library_source(&names[0]))?;
    compile(&["-fPIC", "-c", &source, "-o", "first.o"])?;
    for name in &names {
        copy_renamed(&directory, &names[0], name)?;
        compile(&["-shared", "copy.o", "-o", &format!("lib{name}.so")])?;
    }
    fs::write(directory.join("main.cpp"), main_source(&names))?;
    let flags: Vec<_> = names.iter().map(|name| format!("-l{name}")).collect();
    let start = ["main.cpp", "-o", "main", "-L.", "-Wl,-rpath,$ORIGIN"].into_iter();
    compile(&start.chain(flags.iter().map(String::as_str)).collect::<Vec<_>>())?;
    Ok(Program::new(tool, directory.join("main")))
}

/// Both names are equally long, so no offset moves.
fn copy_renamed(directory: &Path, old: &str, new: &str) -> Result<()> {
    let mut object = fs::read(directory.join("first.o"))?;
    for at in 0..object.len() {
        if object[at..].starts_with(old.as_bytes()) {
            object[at..][..new.len()].copy_from_slice(new.as_bytes());
        }
    }
    Ok(fs::write(directory.join("copy.o"), object)?)
}

/// The functions are static, since binding 100,000 symbols would cost the loader more than us.
fn library_source(name: &str) -> String {
    let each = |text: fn(usize) -> String| (0..FUNCTIONS).map(text).collect::<String>();
    let functions =
        each(|at| format!("static int function_{at:03}(int x) {{ return x + {at}; }}\n"));
    let table = each(|at| format!("function_{at:03},\n"));
    format!(
        "namespace {name} {{
{functions}static int (*const all[])(int) = {{ {table} }};
int run(int step) {{
    int sum = 0;
    for (int at = 0; at < {FUNCTIONS}; at += step) sum = all[at](sum);
    return sum;
}}
}}
"
    )
}

fn main_source(names: &[String]) -> String {
    let each = |text: fn(&String) -> String| names.iter().map(text).collect::<String>();
    let declarations = each(|name| format!("namespace {name} {{ int run(int step); }}\n"));
    let calls = each(|name| format!("{name}::run(atoi(arguments[1]));\n"));
    format!("#include <stdlib.h>\n{declarations}int main(int, char **arguments) {{\n{calls}}}\n")
}
