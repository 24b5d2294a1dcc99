//! From the text of a filter file to its rules.

use crate::error::{Error, Problem, printable};
use crate::rules::{Rule, Target, Verb};
use crate::{Filter, SIZE_LIMIT};

const FILES_BEGIN: &str = "SCOREP_FILE_NAMES_BEGIN";
const FILES_END: &str = "SCOREP_FILE_NAMES_END";
pub const REGIONS_BEGIN: &str = "SCOREP_REGION_NAMES_BEGIN";
pub const REGIONS_END: &str = "SCOREP_REGION_NAMES_END";
pub const KEYWORDS: [&str; 8] = [
    FILES_BEGIN,
    FILES_END,
    REGIONS_BEGIN,
    REGIONS_END,
    "INCLUDE",
    "EXCLUDE",
    "MANGLED",
    "DEMANGLED",
];

/// An error quotes at most this many characters of a word.
const QUOTE_LIMIT: usize = 80;

struct Block {
    first_line: usize,
    end_keyword: &'static str,
    verb: Option<Verb>,
    target: Target,
}

pub fn parse(bytes: &[u8], origin: &str) -> Result<Filter, Error> {
    if bytes.len() > SIZE_LIMIT {
        return Err(Error::new(origin, None, Problem::TooLarge));
    }
    if bytes.contains(&0) {
        return Err(Error::new(origin, None, Problem::NotText));
    }
    let text = String::from_utf8_lossy(bytes);
    let mut parser = Parser::default();
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        parser.line(line, number).map_err(|problem| Error::new(origin, Some(number), problem))?;
    }
    Ok(parser.filter)
}

/// A byte-order mark counts as space, since joining files leaves some in the middle.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Splits at each separator that has no backslash directly before it.
fn split_unescaped(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split(move |c| std::mem::replace(&mut previous, c) != '\\' && is_separator(c))
}

fn quoted(word: &str) -> String {
    match word.char_indices().nth(QUOTE_LIMIT) {
        Some((end, _)) => printable(&word[..end]) + "...",
        None => printable(word),
    }
}

#[derive(Default)]
struct Parser {
    filter: Filter,
    block: Option<Block>,
}

impl Parser {
    fn line(&mut self, line: &str, number: usize) -> Result<(), Problem> {
        let code = split_unescaped(line, |c| c == '#').next().unwrap_or_default();
        let mut words = split_unescaped(code, is_space).filter(|word| !word.is_empty());
        words.try_for_each(|word| {
            // Space after a lone backslash does not make it any less of a continuation mark.
            if word.ends_with('\\') || word.trim_end() == "\\" {
                return Err(Problem::Continuation);
            }
            self.word(word, number)
        })
    }

    fn word(&mut self, word: &str, line: usize) -> Result<(), Problem> {
        let Some(block) = &mut self.block else { return self.open_block(word, line) };
        let of_files = block.end_keyword == FILES_END;
        match (word, block.verb) {
            _ if word == block.end_keyword => self.block = None,
            (FILES_BEGIN | FILES_END | REGIONS_BEGIN | REGIONS_END, _) => {
                let Block { first_line: start, end_keyword, .. } = *block;
                return Err(Problem::BlockStillOpen { word: quoted(word), start, end_keyword });
            }
            ("INCLUDE" | "EXCLUDE", _) => {
                block.verb = Some(if word == "INCLUDE" { Verb::Include } else { Verb::Exclude });
                block.target = Target::DisplayName;
            }
            ("MANGLED" | "DEMANGLED", _) if of_files => {
                return Err(Problem::ManglingInFileBlock(quoted(word)));
            }
            (_, None) => return Err(Problem::BeforeVerb(quoted(word))),
            ("MANGLED", _) => block.target = Target::LinkerName,
            ("DEMANGLED", _) => block.target = Target::DisplayName,
            (pattern, Some(verb)) => {
                let rules =
                    if of_files { &mut self.filter.files } else { &mut self.filter.regions };
                rules.push(Rule::new(verb, block.target, pattern));
            }
        }
        Ok(())
    }

    fn open_block(&mut self, word: &str, first_line: usize) -> Result<(), Problem> {
        let end_keyword = match word {
            FILES_BEGIN => FILES_END,
            REGIONS_BEGIN => REGIONS_END,
            _ => return Err(Problem::OutsideBlock(quoted(word))),
        };
        self.block =
            Some(Block { first_line, end_keyword, verb: None, target: Target::DisplayName });
        Ok(())
    }
}
