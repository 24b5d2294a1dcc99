//! The names that users see.

use std::process::Command;

use scorep_symbols::{display_name, is_cxx};

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn cxx_names_are_those_of_cxxfilt() {
    let library = output(Command::new("g++").arg("-print-file-name=libstdc++.so"));
    let flags = ["-D", "--defined-only", "--without-symbol-versions", "-j", library.trim()];
    let symbols = output(Command::new("nm").args(flags));
    let symbols: Vec<_> = symbols.lines().filter(|name| is_cxx(name)).collect();
    let expected = output(Command::new("c++filt").args(&symbols));
    assert!(symbols.len() > 3000 && symbols.len() == expected.lines().count());
    for (symbol, expected) in symbols.iter().zip(expected.lines()) {
        assert_eq!(display_name(symbol, None), expected, "{symbol}");
    }
}

#[test]
fn each_language_has_its_spelling() {
    let rust = "_ZN4core3fmt5write17h0123456789abcdefE";
    assert!(!is_cxx(rust));
    for (linker_name, declared_name, shown) in [
        (rust, None, "core::fmt::write"),
        ("_RNvCs1234_4demo5solve", None, "demo::solve"),
        ("_Z1fSt6vectorISsSaISsEE", None, "f(std::vector<S, std::allocator<S > >)"),
        ("_Zoo", None, "operator||"),
        ("_Z", None, "_Z"),
        ("__fluid_MOD_step", None, "fluid::step"),
        ("step_", Some("step"), "step"),
        ("time_step__", Some("time_step"), "time_step"),
        ("step_", Some("step_"), "step_"),
        ("step_", None, "step_"),
        ("c_name", Some("bound_to_c"), "c_name"),
        ("MAIN__", Some("demo"), "demo"),
        ("MAIN__", None, "MAIN__"),
        ("_QMfluidPstep", None, "fluid::step"),
        ("_QMfluidSimplPstep", None, "fluid.impl::step"),
        ("_QMfluidFstepPinner", None, "inner"),
        ("_QQmain", Some("demo"), "demo"),
    ] {
        let string = "std::basic_string<char, std::char_traits<char>, std::allocator<char> >";
        assert_eq!(display_name(linker_name, declared_name), shown.replace('S', string));
    }
}
