//! The few XML operations that the anchor's parser needs. Errors are plain descriptions.

use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

pub struct Document<'a> {
    xml: &'a str,
    reader: Reader<&'a [u8]>,
}

pub enum Tag<'a> {
    Open(Element<'a>),
    Close,
}

pub struct Element<'a>(BytesStart<'a>);

impl<'a> Document<'a> {
    pub fn new(xml: &'a str) -> Self {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        Self { xml, reader }
    }

    /// The line that the parser has reached.
    pub fn line(&self) -> usize {
        let parsed = self.xml.bytes().take(self.reader.buffer_position() as usize);
        1 + parsed.filter(|&byte| byte == b'\n').count()
    }

    pub fn next_tag(&mut self) -> Result<Tag<'a>, String> {
        loop {
            match self.next_event()? {
                Event::Start(start) => return Ok(Tag::Open(Element(start))),
                Event::End(_) => return Ok(Tag::Close),
                _ => {}
            }
        }
    }

    /// The text of the element just opened, which this closes.
    pub fn text(&mut self) -> Result<String, String> {
        let mut text = String::new();
        loop {
            match self.next_event()? {
                Event::Text(part) => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", &*name);
                    text.push_str(&quick_xml::escape::unescape(&reference).map_err(describe)?);
                }
                Event::Start(_) => return Err("an element stands where text belongs".into()),
                Event::End(_) => return Ok(text),
                _ => {}
            }
        }
    }

    fn next_event(&mut self) -> Result<Event<'a>, String> {
        match self.reader.read_event().map_err(describe)? {
            Event::Eof => Err("the document ends too early".into()),
            event => Ok(event),
        }
    }
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.name().0
    }

    /// An attribute's value, which is empty if the attribute is absent.
    pub fn text(&self, key: &str) -> Result<String, String> {
        match self.0.try_get_attribute(key).map_err(describe)? {
            Some(found) => {
                Ok(found.normalized_value(XmlVersion::Explicit1_0).map_err(describe)?.into())
            }
            None => Ok(String::new()),
        }
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<T, String> {
        let fault = |_| format!("<{}> has no valid number as '{key}'", self.name());
        self.text(key)?.trim().parse().map_err(fault)
    }

    /// A line number. Absent and negative ones are unknown.
    pub fn line(&self, key: &str) -> Result<Option<u32>, String> {
        Ok(self.text(key)?.parse().ok())
    }

    /// CubeLib takes both spellings.
    pub fn id(&self) -> Result<usize, String> {
        self.number("Id").or_else(|_| self.number("id"))
    }
}

pub fn parse_number<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("{text:.40?} is not a number"))
}

fn describe(error: impl ToString) -> String {
    error.to_string()
}
