//! Matching patterns that were written for another spelling of a function's name.
//!
//! A pattern that matches too little is reported as unmatched, while one that matches too much
//! silently drops data. So each rule here applies only where the user's meaning is plain.

use crate::Subject;

/// Words that follow a space within a type, and so do not start a function's name.
const TYPE_WORDS: &[&str] =
    &["const", "volatile", "char", "short", "int", "long", "double", "unsigned", "signed"];

/// Whether a plain pattern is tried against `linker_name` too. The marks of mangling must not
/// catch patterns such as `_*` or `*3d*` by accident.
pub fn may_mean_linker_name(pattern: &str, linker_name: &str) -> bool {
    let spells_the_start = pattern.starts_with('_')
        && pattern.trim_start_matches('_').starts_with(char::is_alphanumeric);
    !linker_name.starts_with('_')
        || spells_the_start
        || pattern.contains("_MOD_")
        || pattern.starts_with("*_Z")
}

/// `foo*` for `void\ foo*`. `None` unless the pattern has a return type and spells the start of
/// the name after it.
pub fn pattern_after_return_type(pattern: &str) -> Option<&str> {
    let (return_type, rest) = split_return_type(pattern)?;
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let first_word = rest.split(|c| !is_word(c)).next()?;
    let is_type = return_type == "*\\" || return_type.starts_with(is_word);
    (is_type && !first_word.is_empty() && !TYPE_WORDS.contains(&first_word)).then_some(rest)
}

/// What would follow the return type in the C++ declaration of `subject`, if its name lacks one.
pub fn declarations_after_return_type<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a str> {
    let name = subject.name;
    let spellings = match subject.linker_name {
        Some("main") if name == "main" => [Some("main()"), Some("main(int, char**)")],
        Some(linker_name) if linker_name.starts_with("_Z") => {
            let lacks_type =
                split_return_type(name).is_none() && !is_constructor_or_destructor(name);
            [lacks_type.then_some(name), None]
        }
        _ => [None, None],
    };
    spellings.into_iter().flatten()
}

/// The characters outside template arguments, up to the parameters or the word `operator`.
fn outline(declaration: &str) -> impl Iterator<Item = (usize, char)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut depth = 0_usize;
    let outside_templates = declaration.char_indices().filter(move |&(_, c)| {
        let before = depth;
        match c {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0
    });
    outside_templates.take_while(move |&(at, c)| {
        let after_operator = declaration[at..].strip_prefix("operator");
        c != '(' && after_operator.is_none_or(|rest| rest.starts_with(is_word))
    })
}

fn split_return_type(declaration: &str) -> Option<(&str, &str)> {
    let (space, _) = outline(declaration).filter(|&(_, c)| c == ' ').last()?;
    Some((&declaration[..space], &declaration[space + 1..]))
}

fn is_constructor_or_destructor(name: &str) -> bool {
    let path: String = outline(name).map(|(_, c)| c).collect();
    let mut parts = path.rsplit("::");
    parts.next().map(|function| function.trim_start_matches('~')) == parts.next()
}
