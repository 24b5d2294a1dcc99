//! The pages of the manual, as far as tests read them: code blocks, links and anchors.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use xtask::checkout;

/// Starts the paragraph after a block that the tests do not run. The reason follows.
pub const BLOCK_NOT_RUN: &str = "*Not run by the tests: ";
/// The same for all blocks of a page.
pub const PAGE_NOT_RUN: &str = "*No command on this page is run by the tests: ";

pub struct Block {
    /// The first word after the fence.
    pub language: String,
    /// The rest of that line: `output`, or `file=NAME`.
    pub role: String,
    pub code: String,
    pub line: usize,
    /// Whether the page says why the tests do not run it.
    pub is_excused: bool,
}

#[derive(Default)]
pub struct Page {
    /// Below the checkout.
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    /// Those that GitHub gives the headings.
    pub anchors: Vec<String>,
}

impl Page {
    /// The README and all of `docs/`.
    pub fn all() -> Vec<Self> {
        let entries = fs::read_dir(checkout::root().join("docs")).unwrap();
        let names = entries.map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
        let mut paths: Vec<_> = names.filter(|it| it.extension() == Some("md".as_ref())).collect();
        paths.push("README.md".into());
        paths.sort();
        paths.iter().map(Self::read).collect()
    }

    pub fn read(path: impl AsRef<Path>) -> Self {
        let text = fs::read_to_string(checkout::root().join(&path)).unwrap();
        let mut page = Self { path: path.as_ref().into(), ..Self::default() };
        let mut content = String::new();
        let mut fence = String::new();
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => content.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    content.clear();
                    fence = match kind {
                        CodeBlockKind::Fenced(words) => words.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::Text(part) | Event::Code(part) => content += &part,
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&content),
                Event::End(TagEnd::CodeBlock) => {
                    let (language, role) = fence.split_once(' ').unwrap_or((&fence, ""));
                    page.blocks.push(Block {
                        language: language.into(),
                        role: role.into(),
                        code: content.clone(),
                        line: text[..range.start].lines().count() + 1,
                        is_excused: text[range.end..].trim_start().starts_with(BLOCK_NOT_RUN)
                            || text.lines().any(|line| line.starts_with(PAGE_NOT_RUN)),
                    });
                }
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut plain = heading.to_lowercase().replace(' ', "-");
        plain.retain(|it| it.is_alphanumeric() || "-_".contains(it));
        let numbered = (1..).map(|number| format!("{plain}-{number}"));
        let mut candidates = [plain.clone()].into_iter().chain(numbered);
        self.anchors.extend(candidates.find(|anchor| !self.anchors.contains(anchor)));
    }
}

/// The code blocks in one language on a page of `docs/`.
pub fn examples(page: &str, language: &str) -> Vec<String> {
    let blocks = Page::read(Path::new("docs").join(page)).blocks.into_iter();
    blocks.filter(|block| block.language == language).map(|block| block.code).collect()
}
