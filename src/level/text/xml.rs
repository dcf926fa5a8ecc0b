//! Walks XML in place. Only [`root`] meets bad nesting: the rest are given slices of its result.
//!
//! Entities that a document declares for itself are never expanded or fetched.

use std::borrow::Cow;
use std::fmt::Display;
use std::iter;

use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use quick_xml::{Reader, XmlVersion};

use super::Source;
use super::source::{Field, Value};
use crate::level::error::{LevelError, Result, quoted};
use crate::level::limits::XML_NESTING;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub name: &'a str,
    /// The name and the attributes.
    pub tag: &'a str,
    /// All between the start tag and the end tag.
    inner: &'a str,
}

pub fn root(source: &Source) -> Result<Element<'_>> {
    let mut reader = Reader::from_str(&source.text);
    let (mut depth, mut roots) = (0_u32, 0);
    loop {
        let offset = reader.buffer_position() as usize;
        let blame = |error| source.blame_offset(offset, error);
        match reader.read_event().map_err(|error| blame(broken(error)))? {
            event @ (Event::Start(_) | Event::Empty(_)) => {
                roots += u32::from(depth == 0);
                depth += u32::from(matches!(event, Event::Start(_)));
                XML_NESTING.check(depth).map_err(blame)?;
                if roots > 1 {
                    return Err(blame(broken("a second document starts here")));
                }
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(blame(broken("the file is cut short"))),
            Event::Eof => {
                let root = elements(&source.text).next();
                return root.ok_or_else(|| blame(broken("it has no elements")));
            }
            _ => {}
        }
    }
}

fn broken(cause: impl Display) -> LevelError {
    let cause: String = cause.to_string().chars().take(200).collect();
    let fix = "mend the syntax here, or save the file again from its editor";
    LevelError::new(format!("broken XML: {cause}"), fix)
}

/// The outermost elements in `text`.
fn elements(text: &str) -> impl Iterator<Item = Element<'_>> {
    // The reader would skip a byte-order mark without counting it in its positions.
    let text = text.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(text);
    iter::from_fn(move || {
        loop {
            let from = reader.buffer_position() as usize + "<".len();
            let (start, inner) = match reader.read_event().ok()? {
                Event::Start(start) => {
                    let span = reader.read_to_end(start.name()).ok()?;
                    (start, text.get(span.start as usize..span.end as usize)?)
                }
                Event::Empty(start) => (start, ""),
                Event::Eof => return None,
                _ => continue,
            };
            let tag = text.get(from..from + start.len())?;
            return Some(Element { name: tag.get(..start.name().0.len())?, tag, inner });
        }
    })
}

impl<'a> Element<'a> {
    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        elements(self.inner)
    }

    pub fn attributes(self) -> impl Iterator<Item = Result<Field<'a>>> {
        let mut attributes = Attributes::new(self.tag, self.name.len());
        // The node looks for repeated keys, faster.
        attributes.with_checks(false);
        attributes.map(|attribute| {
            let attribute = attribute.map_err(broken)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| {
                let cause = format!("{} has an unknown `&` escape", quoted(&attribute.value));
                LevelError::new(cause, "write `&` as `&amp;`")
            })?;
            Ok((attribute.key.0.into(), Value::Text(value)))
        })
    }

    /// The text inside, without comments or markup.
    pub fn content(self) -> Cow<'a, str> {
        if !self.inner.contains('<') && !self.inner.contains('&') {
            return self.inner.into();
        }
        let mut reader = Reader::from_str(self.inner);
        let mut content = String::with_capacity(self.inner.len());
        loop {
            match reader.read_event() {
                Ok(Event::Text(text)) => content += &text.into_inner(),
                Ok(Event::CData(text)) => content += &text.into_inner(),
                Ok(Event::GeneralRef(reference)) => {
                    content.push(reference.resolve_char_ref().ok().flatten().unwrap_or('&'));
                }
                Ok(Event::Eof) | Err(_) => return content.into(),
                Ok(_) => {}
            }
        }
    }
}
