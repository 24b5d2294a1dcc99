//! What a filter's rules decide.

use scorep_filter::Verdict::{self, Excluded, Included, Requested};
use scorep_filter::{Filter, Subject, exclusion_text};

fn regions(rules: &str) -> Filter {
    Filter::parse(format!("SCOREP_REGION_NAMES_BEGIN {rules}").as_bytes(), "test").unwrap()
}

fn named(name: &str) -> Subject<'_> {
    Subject { name, linker_name: None, file: None }
}

fn linked<'a>(name: &'a str, linker_name: &'a str) -> Subject<'a> {
    Subject { name, linker_name: Some(linker_name), file: None }
}

fn check(cases: &[(&str, Subject, Verdict)]) {
    for (rules, subject, verdict) in cases {
        assert_eq!(regions(rules).verdict(subject), *verdict, "{rules} on {subject:?}");
    }
}

#[test]
fn the_last_matching_rule_decides() {
    check(&[
        ("EXCLUDE * INCLUDE main", named("main"), Requested),
        ("EXCLUDE * INCLUDE main", named("foo"), Excluded),
        ("INCLUDE main EXCLUDE *", named("main"), Excluded),
        ("INCLUDE foo", named("bar"), Included),
        ("EXCLUDE foo INCLUDE *", named("foo"), Included),
        ("INCLUDE f* INCLUDE *", named("foo"), Requested),
        ("INCLUDE foo EXCLUDE f* INCLUDE *", named("foo"), Included),
    ]);
}

#[test]
fn words_follow_spaces_comments_and_backslashes() {
    check(&[
        ("EXCLUDE foo", named("void foo(int)"), Included),
        ("EXCLUDE *foo*", named("void foo(int)"), Excluded),
        ("EXCLUDE void foo(int)", named("void foo(int)"), Included),
        (r"EXCLUDE void\ foo(int)", named("void foo(int)"), Excluded),
        ("EXCLUDE a#b", named("a#b"), Included),
        ("EXCLUDE a#b", named("a"), Excluded),
        (r"EXCLUDE a\#b", named("a#b"), Excluded),
        (r"EXCLUDE *operator\[\]*", named("T& V::operator[](int)"), Excluded),
        ("EXCLUDE INCLUD[E]", named("INCLUDE"), Excluded),
        ("EXCLUDE include", named("include"), Excluded),
        ("EXCLUDE gr??e", named("größe"), Excluded),
    ]);
}

#[test]
fn linker_names_match_where_they_are_meant() {
    let foo = linked("foo(int)", "_Z3fooi");
    let in_module = linked("m::f", "__m_MOD_f");
    check(&[
        ("EXCLUDE MANGLED _Z3fooi", foo, Excluded),
        ("EXCLUDE MANGLED foo*", foo, Included),
        ("EXCLUDE MANGLED x DEMANGLED foo*", foo, Excluded),
        ("EXCLUDE MANGLED x EXCLUDE foo*", foo, Excluded),
        ("EXCLUDE MANGLED phase1", named("phase1"), Excluded),
        ("EXCLUDE _Z3fooi", foo, Excluded),
        ("EXCLUDE _* *3f* *i", foo, Included),
        ("EXCLUDE MANGLED *3f*", foo, Excluded),
        ("EXCLUDE MAIN__", linked("demo", "MAIN__"), Excluded),
        ("EXCLUDE vspow_", linked("vspow", "vspow_"), Excluded),
        ("EXCLUDE __m_*", in_module, Excluded),
        ("EXCLUDE *_MOD_f", in_module, Excluded),
        ("EXCLUDE __*", in_module, Included),
    ]);
}

#[test]
fn a_return_type_is_skipped_only_before_a_spelled_name() {
    let cxx = |name| linked(name, "_Zx");
    check(&[
        (r"EXCLUDE void\ foo*", cxx("foo(int)"), Excluded),
        (r"EXCLUDE static\ const\ char*\ A::f(int,\ int)", cxx("A::f(int, int)"), Excluded),
        (r"EXCLUDE std::map<int,\ int>\ A<B,\ C>::f*", cxx("A<B, C>::f()"), Excluded),
        (r"EXCLUDE bool\ A::operator<*", cxx("A::operator<(A)"), Excluded),
        (r"EXCLUDE void*\ operator\ new*", cxx("operator new(unsigned long)"), Excluded),
        (r"EXCLUDE *\ foo(*", cxx("foo(int)"), Excluded),
        (r"EXCLUDE int\ main(int,\ char**)", linked("main", "main"), Excluded),
        (r"EXCLUDE void\ * void\ *foo*", cxx("foo(int)"), Included),
        (r"EXCLUDE void\ *", cxx("void foo<int>(int)"), Excluded),
        (r"EXCLUDE *\ foo", linked("foo", "foo"), Included),
        (r"EXCLUDE void\ foo*", named("foo"), Included),
        (r"EXCLUDE void\ foo*", cxx("foo::foo()"), Included),
        (r"EXCLUDE void\ foo*", cxx("foo<int>::~foo()"), Included),
        (r"EXCLUDE void\ in*", cxx("int bar<int>()"), Included),
        (r"EXCLUDE *unsigned\ int*", cxx("integrate()"), Included),
        (r"EXCLUDE A::*\ const*", cxx("construct()"), Included),
        (r"EXCLUDE A::operator\ B*", cxx("Build()"), Included),
    ]);
}

#[test]
fn either_list_can_exclude() {
    for (pattern, file, verdict) in [
        ("util.c", Some("/src/util.c"), Requested),
        ("*/util.c", Some("/src/util.c"), Excluded),
        ("*", Some(""), Excluded),
        ("*", None, Requested),
    ] {
        let filter = regions(&format!(
            "INCLUDE swap SCOREP_REGION_NAMES_END SCOREP_FILE_NAMES_BEGIN EXCLUDE {pattern}"
        ));
        assert!(filter.has_file_rules());
        assert_eq!(filter.verdict(&Subject { file, ..named("swap") }), verdict, "{pattern}");
    }
    let by_file = Filter::parse(b"SCOREP_FILE_NAMES_BEGIN INCLUDE *.c", "test").unwrap();
    assert_eq!(by_file.verdict(&Subject { file: Some("a.c"), ..named("f") }), Included);
}

#[test]
fn an_appended_filter_overrules() {
    let mut filter = regions("EXCLUDE *");
    filter.append(regions("INCLUDE foo"));
    assert_eq!([named("foo"), named("bar")].map(|it| filter.verdict(&it)), [Requested, Excluded]);
}

#[test]
fn only_patterns_that_never_matched_are_listed() {
    let filter = regions("INCLUDE foo typo foo EXCLUDE typo f* b*");
    filter.verdict(&named("foo"));
    assert_eq!(filter.unmatched_patterns(), ["typo", "b*"]);
}

#[test]
fn mangled_rules_need_no_demangling() {
    assert!(!regions("EXCLUDE * INCLUDE MANGLED _Z*").needs_display_names());
    assert!(regions("EXCLUDE foo").needs_display_names());
    assert!(!regions("EXCLUDE foo").has_file_rules());
}

#[test]
fn a_long_generated_filter_excludes_exactly_its_names() {
    let name = |number| format!("_Z1f{number}v");
    let text = exclusion_text((0..20_000).step_by(2).map(name));
    let filter = Filter::parse(text.as_bytes(), "test").unwrap();
    for number in 0..20_000 {
        assert_eq!(filter.verdict(&linked("f", &name(number))) == Excluded, number % 2 == 0);
    }
}

#[test]
fn many_stars_do_not_multiply_the_work() {
    let filter = regions(&format!("EXCLUDE {}b {}", "*a?".repeat(200), "[".repeat(100_000)));
    assert_eq!(filter.verdict(&named(&"a".repeat(10_000))), Included);
}
