//! Joins the style, the scripts and the data into one file.

use std::io::{self, Write};

use serde::Serialize;

macro_rules! scripts {
    ($($name:literal)*) => { [$(include_str!(concat!("../web/", $name, ".js"))),*] };
}

/// They become one module, so their top-level names must differ. Only the last one acts.
const SCRIPTS: &[&str] = &scripts! {
    "dom" "format" "paint" "address" "model" "controls" "flame" "tree" "grid" "heat" "matrix"
    "source" "lanes" "bars" "chart" "timeline" "overview" "comparison" "main"
};

const STYLE: &str = include_str!("../web/page.css");

/// The policy makes the browser refuse any request.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>scorep-report</title>
"#;

pub(crate) fn write(data: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // Without a `<`, no name can end the element or open a comment in it.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    writeln!(out, "{HEAD}<style>\n{STYLE}</style>")?;
    writeln!(out, "<body>\n<noscript>This report needs JavaScript.</noscript>")?;
    writeln!(out, r#"<script id="data" type="application/json">{data}</script>"#)?;
    writeln!(out, r#"<script type="module">"#)?;
    for line in SCRIPTS.iter().flat_map(|script| without_imports(script)) {
        writeln!(out, "{line}")?;
    }
    writeln!(out, "</script>\n</html>")
}

/// A page that is opened from a file may not import.
fn without_imports(script: &str) -> impl Iterator<Item = &str> {
    let mut goes_on = false;
    script.lines().filter(move |line| {
        let is_import = goes_on || line.starts_with("import ");
        goes_on = is_import && !line.ends_with(';');
        !is_import
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_of_any_length_are_dropped() {
        let script = "import { a } from \"./a.js\";\nimport {\n  b,\n} from \"./b.js\";\nf(a, b);";
        assert_eq!(without_imports(script).collect::<Vec<_>>(), ["f(a, b);"]);
    }

    #[test]
    fn data_cannot_leave_its_element() {
        let (name, mut page) = ("</script><!--<script>", Vec::new());
        write(&name, &mut page).unwrap();
        let page = String::from_utf8(page).unwrap();
        let data = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap().0;
        assert_eq!(serde_json::from_str::<String>(data).unwrap(), name);
    }
}
