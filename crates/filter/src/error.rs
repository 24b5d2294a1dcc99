//! What can be wrong with a filter file, and what to do about it.

use crate::SIZE_LIMIT;
use crate::parse::KEYWORDS;

#[derive(Debug, thiserror::Error)]
#[error(
    "cannot use the filter file '{origin}'{}\n  cause: {problem}\n  help: {}",
    .line.map(|line| format!(", line {line}")).unwrap_or_default(),
    .problem.help()
)]
pub struct Error {
    pub origin: String,
    pub line: Option<usize>,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Unreadable(std::io::Error),
    #[error("it is larger than {} MiB", SIZE_LIMIT >> 20)]
    TooLarge,
    #[error("it holds zero bytes, so it is UTF-16 or not text")]
    NotText,
    #[error("the line ends with a backslash")]
    Continuation,
    #[error("'{0}' is outside any block")]
    OutsideBlock(String),
    #[error("'{0}' comes before the block's first INCLUDE or EXCLUDE")]
    BeforeVerb(String),
    #[error("'{word}' is inside the block that starts on line {start}")]
    BlockStillOpen { word: String, start: usize, end_keyword: &'static str },
    #[error("'{0}' is in a block of file names")]
    ManglingInFileBlock(String),
}

impl Error {
    pub(crate) fn new(origin: &str, line: Option<usize>, problem: Problem) -> Self {
        Self { origin: printable(origin), line, problem }
    }
}

/// Shows control characters, such as the CR that a script with DOS line ends adds to a path.
pub fn printable(text: &str) -> String {
    let show = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    text.chars().map(show).collect()
}

impl Problem {
    fn help(&self) -> String {
        if let Self::OutsideBlock(word) | Self::BeforeVerb(word) = self
            && let Some(keyword) =
                KEYWORDS.iter().find(|known| *known != word && known.eq_ignore_ascii_case(word))
        {
            return format!("keywords are upper case: write {keyword}");
        }
        match self {
            Self::Unreadable(_) => "give the path of a file that every process can read",
            Self::TooLarge => {
                "check that this is the filter file; wildcards can shorten a long list"
            }
            Self::NotText => "save the filter as plain text in UTF-8",
            Self::Continuation => "remove the backslash; a rule goes on over line ends without it",
            Self::OutsideBlock(_) => {
                "put rules between SCOREP_REGION_NAMES_BEGIN and SCOREP_REGION_NAMES_END, or \
                 SCOREP_FILE_NAMES_BEGIN and SCOREP_FILE_NAMES_END; start a comment with #"
            }
            Self::BeforeVerb(_) => "write INCLUDE or EXCLUDE before it",
            Self::BlockStillOpen { end_keyword, .. } => {
                return format!("close that block with {end_keyword}");
            }
            Self::ManglingInFileBlock(_) => {
                "remove it, or move the rule to a block of region names"
            }
        }
        .to_owned()
    }
}
