//! XML, as a tree that knows its lines. No entity is expanded but XML's own, and no DTD is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::source::{Source, too_deep};
use super::{Key, Keys, Place, Value};
use crate::{Problem, limits};

/// An element. The names of the format's own elements and attributes may have any letter case.
pub(super) struct Element {
    name: String,
    pub place: Place,
    attributes: Keys,
    pub children: Vec<Element>,
    text: String,
    /// Whether it, or anything in it, has been reported as unreadable.
    pub is_broken: bool,
}

impl Element {
    fn new(source: &Source, tag: &BytesStart, offset: usize) -> Self {
        let (name, place) = (tag.local_name().into_inner().to_owned(), source.place(offset));
        let (attributes, children, text) = Default::default();
        let mut element = Self { name, place, attributes, children, text, is_broken: false };
        for attribute in tag.attributes().with_checks(false) {
            let outcome = attribute.map_err(|why| why.to_string()).and_then(|attribute| {
                let name = attribute.key.into_inner();
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|why| why.to_string())?;
                // The name is a slice of the file's text.
                let at = name.as_ptr().addr().wrapping_sub(source.text.as_ptr().addr());
                let old = element.attributes.insert(name.into(), source.key(at, Value::Written(value.trim().into())));
                old.map_or(Ok(()), |_| Err(format!("`{name}` is given twice")))
            });
            if let Err(why) = outcome {
                element.refuse(source, &why);
                break;
            }
        }
        element
    }

    fn refuse(&mut self, source: &Source, why: &str) {
        let problem = Problem::error(format!("cannot read this `{}`: {why}", self.name));
        source.report(&self.place, problem.help("write each attribute once, as Name=\"value\", with `&amp;` for `&`"));
        self.is_broken = true;
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// An attribute that is not empty.
    pub fn attribute(&self, name: &str) -> Option<&Arc<Key>> {
        let found = self.attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, key)| key).filter(|key| key.value != Value::Written(String::new()))
    }

    pub fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.keys().map(|name| &**name)
    }

    pub fn text_of(&self, attribute: &str) -> Option<String> {
        self.attribute(attribute)?.value.text()
    }

    /// The children of its children that have a name.
    pub fn within(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.is(name)).flat_map(|child| &child.children)
    }

    /// The keys of its `Properties`, and of the `Properties2` that CryEngine keeps for each instance.
    pub fn properties(&self) -> Keys {
        let tables = self.children.iter().filter(|child| child.is("Properties") || child.is("Properties2"));
        tables.flat_map(Self::keys).collect()
    }

    /// Its attributes, and a key for each child. Children with one name make a list.
    fn keys(&self) -> Keys {
        let mut by_name: BTreeMap<&str, Vec<&Self>> = BTreeMap::new();
        self.children.iter().for_each(|child| by_name.entry(&child.name).or_default().push(child));
        let children = by_name.into_iter().map(|(name, children)| {
            let value = match children[..] {
                [only] => only.value(),
                _ => Value::List(children.iter().map(|child| child.value()).collect()),
            };
            (name.into(), Arc::new(Key { value, place: children[0].place.clone() }))
        });
        self.attributes.clone().into_iter().chain(children).collect()
    }

    fn value(&self) -> Value {
        let is_text = self.attributes.is_empty() && self.children.is_empty() && !self.text.is_empty();
        if is_text { Value::Written(self.text.clone()) } else { Value::Table(self.keys()) }
    }
}

fn tree(source: &Source) -> Result<Option<Element>, (Place, Problem)> {
    let invalid = |place: Place, why: String| {
        (place, Problem::error(format!("this file is left out, as it is not valid XML: {why}")))
    };
    let (mut reader, mut open, mut root) = (Reader::from_str(&source.text), Vec::<Element>::new(), None);
    reader.config_mut().expand_empty_elements = true;
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event();
        match event.map_err(|why| invalid(source.place(reader.error_position() as usize), why.to_string()))? {
            Event::Start(_) if open.len() > limits::NESTING => return Err((source.place(offset), too_deep())),
            Event::Start(_) if root.is_some() => return Err(invalid(source.place(offset), "it has two roots".into())),
            Event::Start(tag) => open.push(Element::new(source, &tag, offset)),
            Event::End(_) => {
                let Some(mut element) = open.pop() else { continue };
                match unescape(element.text.trim()) {
                    Ok(text) => element.text = text.into_owned(),
                    Err(why) => element.refuse(source, &why.to_string()),
                }
                match open.last_mut() {
                    Some(parent) => {
                        parent.is_broken |= element.is_broken;
                        parent.children.push(element);
                    }
                    None => root = Some(element),
                }
            }
            Event::Text(_) | Event::GeneralRef(_) => {
                let written = source.text.get(offset..reader.buffer_position() as usize).unwrap_or_default();
                open.last_mut().into_iter().for_each(|element| element.text += written);
            }
            Event::CData(text) => {
                open.last_mut().into_iter().for_each(|element| element.text += &escape(text.borrow().into_inner()));
            }
            Event::Eof => {
                let unclosed = |last: Element| invalid(last.place, format!("`{}` is never closed", last.name));
                return match open.pop() {
                    Some(last) => Err(unclosed(last)),
                    None if root.is_none() && !source.text.trim().is_empty() => {
                        Err(invalid(source.place(0), "it has no element".into()))
                    }
                    None => Ok(root),
                };
            }
            _ => {}
        }
    }
}

/// A file's root element; `None` if the file is empty or has been reported.
pub(super) fn parse(source: &Source) -> Option<Element> {
    tree(source).map_err(|(place, problem)| source.leave_out(&place, problem)).ok().flatten()
}
