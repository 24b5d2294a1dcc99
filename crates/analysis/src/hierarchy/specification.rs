//! The hierarchy as a remapping specification in CubePL, which CubeLib's `cube_remap2` evaluates.

use super::select::Test;
use super::table::{CONDITIONS, Rule, WAITING};
use super::{Entry, Origin};

/// Counts that the hierarchy of a profile splits up, and keeps as hidden metrics.
pub const SPLIT_COUNTS: [&str; 2] = ["bytes_sent", "bytes_received"];

impl Origin {
    pub fn specification(self) -> String {
        let entries = self.entries();
        let mut text = String::from("<doc>\n<mirrors>\n</mirrors>\n</doc>\n<metrics>\n");
        let mut open = Vec::new();
        for (at, entry) in entries.iter().enumerate() {
            while open.last().is_some_and(|&last| Some(last) != entry.parent) {
                text += "</metric>\n";
                open.pop();
            }
            open.push(at);
            let derivation = derivation(&entries, at);
            let kind = derivation.as_ref().map(|(kind, _)| format!(" type=\"{kind}\""));
            text += &head(&kind.unwrap_or_default(), entry.name, entry.display_name, entry.unit);
            if let Some((_, formula)) = derivation {
                text += &format!("<cubepl>{formula}</cubepl>\n");
            }
            if entry.name == "execution" {
                text += &format!("<cubeplinit>\n{}</cubeplinit>\n", self.initialisation(&entries));
            }
        }
        text += &"</metric>\n".repeat(open.len());
        for name in SPLIT_COUNTS.into_iter().filter(|name| !self.knows(name)) {
            text += &(head(" viztype=\"GHOST\"", name, name, "bytes") + "</metric>\n");
        }
        text + "</metrics>\n"
    }

    /// Tests each call path once, and marks the branches that nothing falls into.
    fn initialisation(self, entries: &[Entry]) -> String {
        let (mut globals, mut tests, mut voids) = (String::new(), String::new(), String::new());
        let mut masks: Vec<Option<&str>> = Vec::new();
        for entry in entries {
            let outer = entry.parent.and_then(|parent| masks[parent]);
            let (Rule::Time(test) | Rule::Count(_, test)) = entry.rule else {
                masks.push(outer);
                continue;
            };
            let (name, test) = (entry.name, self.condition(test));
            masks.push(Some(name));
            let outer = outer.map(|it| format!("( ${{is_{it}}}[${{i}}] == 1 ) and "));
            let outer = outer.unwrap_or_default();
            globals += &format!("global(is_{name});\n");
            tests += &format!("  if ( {outer}{test} ) {{ ${{is_{name}}}[${{i}}] = 1; }};\n");
        }
        for (at, (names, test)) in CONDITIONS.iter().enumerate() {
            let kept = self.entries_if(|name| !names.contains(&name));
            let dropped = entries.iter().filter(|it| kept.iter().all(|kept| kept.name != it.name));
            let void =
                |it: &Entry| format!("  cube::metric::set::{}(\"value\", \"VOID\");\n", it.name);
            let statements: String = dropped.map(void).collect();
            if !statements.is_empty() {
                globals += &format!("${{seen_{at}}} = 0;\n");
                tests += &format!("  if ( {} ) {{ ${{seen_{at}}} = 1; }};\n", self.condition(test));
                voids += &format!("if ( ${{seen_{at}}} == 0 ) {{\n{statements}}};\n");
            }
        }
        let field = |name| format!("  ${{{name}}} = ${{cube::region::{name}}}[${{region}}];\n");
        let fields = ["name", "paradigm", "role", "mod"].map(field).concat();
        format!(
            "{{\n{globals}${{i}} = 0;\nwhile ( ${{i}} < ${{cube::#callpaths}} ) {{\n  \
             ${{region}} = ${{cube::callpath::calleeid}}[${{i}}];\n{fields}{tests}  \
             ${{i}} = ${{i}} + 1;\n}};\n{voids}return 0;\n}}\n"
        )
    }

    fn condition(self, test: &Test) -> String {
        let join = |tests: &[Test], word| {
            tests.iter().map(|test| self.condition(test)).collect::<Vec<_>>().join(word)
        };
        let inner = match test {
            Test::Paradigm(pattern) => format!("${{paradigm}} =~ /^({pattern})(:.*)?$/"),
            Test::Role(pattern) => format!("${{role}} =~ /^({pattern})$/"),
            Test::Name(pattern) => format!("${{name}} =~ /^({pattern})$/"),
            Test::File(pattern) => format!("${{mod}} =~ /^({pattern})$/"),
            Test::Is(origin) => format!("1 == {}", u8::from(*origin == self)),
            Test::Not(test) => format!("not {}", self.condition(test)),
            Test::All(tests) => join(tests, " and "),
            Test::Any(tests) => join(tests, " or "),
        };
        format!("( {inner} )")
    }
}

fn head(attributes: &str, name: &str, display_name: &str, unit: &str) -> String {
    let value_type = if unit == "sec" { "FLOAT" } else { "INTEGER" };
    format!(
        "<metric{attributes}> <disp_name>{display_name}</disp_name> <uniq_name>{name}</uniq_name> \
         <dtype>{value_type}</dtype> <uom>{unit}</uom> <url></url> <descr></descr>\n"
    )
}

/// The kind and formula of a metric that is not stored.
fn derivation(entries: &[Entry], at: usize) -> Option<(&'static str, String)> {
    let entry = &entries[at];
    let masked = |value: &str| {
        let formula = format!("${{is_{}}}[${{calculation::callpath::id}}] * {value}", entry.name);
        Some(("PREDERIVED_EXCLUSIVE", formula))
    };
    let chain = |names: Vec<&str>, operator| {
        let values: Vec<_> = names.iter().map(|name| format!("metric::{name}()")).collect();
        Some(("POSTDERIVED", values.join(operator)))
    };
    let below = |parent| entries.iter().filter(move |it| it.parent == parent).map(|it| it.name);
    match entry.rule {
        Rule::Time(_) => masked("( metric::time(e) - metric::omp_idle_threads(e) )"),
        Rule::Count(name, _) => masked(&format!("metric::{name}(e)")),
        Rule::Children => chain(below(Some(at)).collect(), " + "),
        Rule::Remainder => {
            let siblings = below(entry.parent).filter(|&name| name != entry.name);
            chain(std::iter::once(entries[entry.parent?].name).chain(siblings).collect(), " - ")
        }
        Rule::Difference(whole, part) => chain(vec![whole, part], " - "),
        Rule::CriticalImbalance => {
            let waiting: String =
                WAITING.iter().map(|it| format!(" - metric::fixed::{it}(i)")).collect();
            let average = format!("( metric::fixed::time(i){waiting} ) / ${{cube::#locations}}");
            let formula = format!(
                "{{ ${{share}} = 0; if ( metric::critical_path(i) > 0 ) {{ ${{share}} = \
                 max(0, 1 - {average} / metric::fixed::critical_path(i)); }}; \
                 return ${{share}} * metric::critical_path(e); }}"
            );
            Some(("PREDERIVED_EXCLUSIVE", formula))
        }
        _ => None,
    }
}
