//! Shell patterns, as POSIX `fnmatch` reads them with no flags. The C function is not used because
//! it may allocate, and depends on the measured program's locale.

use std::ops::RangeInclusive;

type ClassTest = fn(&char) -> bool;

const CLASSES: &[(&str, ClassTest)] = &[
    ("[:alnum:]", char::is_ascii_alphanumeric),
    ("[:alpha:]", char::is_ascii_alphabetic),
    ("[:blank:]", |c| matches!(c, ' ' | '\t')),
    ("[:cntrl:]", char::is_ascii_control),
    ("[:digit:]", char::is_ascii_digit),
    ("[:graph:]", char::is_ascii_graphic),
    ("[:lower:]", char::is_ascii_lowercase),
    ("[:print:]", |c| matches!(c, ' '..='~')),
    ("[:punct:]", char::is_ascii_punctuation),
    ("[:space:]", |c| matches!(c, ' ' | '\t'..='\r')),
    ("[:upper:]", char::is_ascii_uppercase),
    ("[:xdigit:]", char::is_ascii_hexdigit),
];

/// A pattern: pieces of fixed length, with a `*` between each two.
#[derive(Debug)]
pub struct Glob {
    first: Piece,
    after_stars: Vec<Piece>,
}

#[derive(Debug, Default)]
struct Piece(Vec<Token>);

#[derive(Debug)]
enum Token {
    Text(String),
    /// One character. `?` is the negated empty set.
    Set {
        negated: bool,
        members: Vec<Member>,
    },
}

#[derive(Debug)]
enum Member {
    Range(RangeInclusive<char>),
    Class(ClassTest),
}

impl Glob {
    /// The plain text that every match starts with, and the pattern for the remainder.
    pub fn split_prefix(pattern: &str) -> (String, Self) {
        let mut glob = Self::new(pattern);
        let Some(Token::Text(prefix)) = glob.first.0.first_mut() else {
            return (String::new(), glob);
        };
        let prefix = std::mem::take(prefix);
        glob.first.0.remove(0);
        glob.first.0.shrink_to_fit();
        (prefix, glob)
    }

    fn new(mut pattern: &str) -> Self {
        let mut glob = Self { first: Piece::default(), after_stars: Vec::new() };
        // Looking for the end of a set again after one search has failed would be quadratic.
        let mut sets_close = true;
        while let Some(c) = take_char(&mut pattern) {
            let piece = glob.after_stars.last_mut().unwrap_or(&mut glob.first);
            match c {
                '*' => {
                    pattern = pattern.trim_start_matches('*');
                    glob.after_stars.push(Piece::default());
                }
                '?' => piece.0.push(Token::Set { negated: true, members: Vec::new() }),
                '\\' => piece.push_char(take_char(&mut pattern).unwrap_or(c)),
                '[' if sets_close => match parse_set(pattern) {
                    Some((set, rest)) => {
                        piece.0.push(set);
                        pattern = rest;
                    }
                    None => {
                        piece.push_char(c);
                        sets_close = false;
                    }
                },
                _ => piece.push_char(c),
            }
        }
        glob
    }

    /// Each piece takes its earliest place, which is never wrong, so nothing is tried twice.
    pub fn matches(&self, name: &str) -> bool {
        let Some(rest) = self.first.strip_from(name) else { return false };
        let Some((last, middle)) = self.after_stars.split_last() else { return rest.is_empty() };
        let rest = middle.iter().try_fold(rest, |rest, piece| piece.skip_past(rest));
        rest.is_some_and(|rest| last.ends(rest))
    }
}

impl Piece {
    fn push_char(&mut self, c: char) {
        match self.0.last_mut() {
            Some(Token::Text(text)) => text.push(c),
            _ => self.0.push(Token::Text(c.into())),
        }
    }

    fn strip_from<'a>(&self, name: &'a str) -> Option<&'a str> {
        self.0.iter().try_fold(name, |rest, token| match token {
            Token::Text(text) => rest.strip_prefix(text.as_str()),
            Token::Set { negated, members } => rest.strip_prefix(|c| holds(members, c) != *negated),
        })
    }

    fn ends(&self, name: &str) -> bool {
        let start = self.0.iter().try_rfold(name, |rest, token| match token {
            Token::Text(text) => rest.strip_suffix(text.as_str()),
            Token::Set { negated, members } => rest.strip_suffix(|c| holds(members, c) != *negated),
        });
        start.is_some()
    }

    /// What follows the first occurrence of this piece.
    fn skip_past<'a>(&self, name: &'a str) -> Option<&'a str> {
        match self.0.as_slice() {
            // `contains` is vectorised, and most patterns fail on most names.
            [Token::Text(text), ..] if !name.contains(text.as_str()) => None,
            [Token::Text(text)] => name.split_once(text.as_str()).map(|(_, rest)| rest),
            _ => name.char_indices().find_map(|(at, _)| self.strip_from(&name[at..])),
        }
    }
}

fn holds(members: &[Member], c: char) -> bool {
    members.iter().any(|member| match member {
        Member::Range(range) => range.contains(&c),
        Member::Class(test) => test(&c),
    })
}

fn take_char(text: &mut &str) -> Option<char> {
    let c = text.chars().next()?;
    *text = &text[c.len_utf8()..];
    Some(c)
}

/// Reads what follows a `[`. `None` if the set is never closed, which makes the `[` plain text.
fn parse_set(text: &str) -> Option<(Token, &str)> {
    let negation = text.strip_prefix(['!', '^']);
    let mut rest = negation.unwrap_or(text);
    let mut members = Vec::new();
    loop {
        // The first member may be a `]`.
        members.push(take_member(&mut rest)?);
        if let Some(rest) = rest.strip_prefix(']') {
            return Some((Token::Set { negated: negation.is_some(), members }, rest));
        }
    }
}

fn take_member(text: &mut &str) -> Option<Member> {
    if let Some((name, test)) = CLASSES.iter().find(|(name, _)| text.starts_with(name)) {
        *text = &text[name.len()..];
        return Some(Member::Class(*test));
    }
    let low = take_set_char(text)?;
    match text.strip_prefix('-') {
        Some(rest) if !rest.starts_with(']') => {
            *text = rest;
            Some(Member::Range(low..=take_set_char(text)?))
        }
        _ => Some(Member::Range(low..=low)),
    }
}

/// A character, which may be written `\c`, `[.c.]` or `[=c=]`.
fn take_set_char(text: &mut &str) -> Option<char> {
    for (open, close) in [("\\", ""), ("[.", ".]"), ("[=", "=]")] {
        if let Some(mut inner) = text.strip_prefix(open)
            && let Some(c) = take_char(&mut inner)
            && let Some(rest) = inner.strip_prefix(close)
        {
            *text = rest;
            return Some(c);
        }
    }
    take_char(text)
}
