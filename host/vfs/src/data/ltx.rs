//! X-Ray's `.ltx`, with the marks of DLTX.

use super::layer::Change;
use super::source::Source;
use super::value::unquoted;
use super::{Layer, Place, Role, Value};
use crate::Problem;
use crate::path::fold;

/// What a file consists of.
pub(super) enum Item {
    Include(String, Place),
    Layer(Layer),
}

fn without_comment(line: &str) -> &str {
    let is_comment = |&(at, byte): &(usize, u8)| byte == b';' || line.as_bytes()[at..].starts_with(b"//");
    line[..unquoted(line).find(is_comment).map_or(line.len(), |(at, _)| at)].trim()
}

/// A line's role and what follows its `[`, if it starts a section.
fn header(line: &str) -> Option<(Role, &str)> {
    let marks = [("", Role::Define), ("!!", Role::Delete), ("!", Role::Patch), ("@", Role::PatchOrDefine)];
    marks.into_iter().find_map(|(mark, role)| Some((role, line.strip_prefix(mark)?.trim_start().strip_prefix('[')?)))
}

fn section(role: Role, rest: &str, place: Place) -> Result<Layer, Problem> {
    let refuse = |why: &str| {
        Problem::error(format!("{why}, so this section is left out")).help("write `[name]`, or `[name]:parent, other`")
    };
    let (name, rest) = rest.split_once(']').ok_or_else(|| refuse("the `[` has no `]`"))?;
    let parents = match rest.trim() {
        _ if name.trim().is_empty() => return Err(refuse("the name is empty")),
        "" => "",
        rest => rest.strip_prefix(':').ok_or_else(|| refuse("only `:` and parents can follow the `]`"))?,
    };
    let parents = parents.split(',').map(str::trim).filter(|parent| !parent.is_empty()).map(fold).collect();
    Ok(Layer { parents, ..Layer::new(name, role, place) })
}

fn include(rest: &str) -> Result<String, Problem> {
    let path = rest.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|path| !path.is_empty());
    let problem = || Problem::error("`#include` needs a file's name in quotes").help("write `#include \"file.ltx\"`");
    path.map(Into::into).ok_or_else(problem)
}

/// The length of a quoted value that starts `text` and ends on a later line of its section.
fn long_quote(text: &str) -> Option<usize> {
    let length = text[1..].find('"')? + 2;
    let rest_of_line = text[length..].lines().next().unwrap_or("");
    let stays_in_section = text[..length].lines().all(|line| header(line.trim()).is_none());
    (stays_in_section && without_comment(rest_of_line).is_empty()).then_some(length)
}

/// The change that a line makes, the key's name and its value.
fn assignment(line: &str) -> Result<(Change, &str, &str), Problem> {
    let marks = [('!', Change::Drop), ('>', Change::Append), ('<', Change::Remove)];
    let marked = marks.into_iter().find_map(|(mark, change)| Some((change, line.strip_prefix(mark)?)));
    let (change, line) = marked.unwrap_or((Change::Set, line));
    let (name, value) = line.split_once('=').unwrap_or((line, ""));
    if name.trim().is_empty() {
        return Err(Problem::error("this line has no key").help("write `key = value`"));
    }
    Ok((change, name.trim(), value.trim()))
}

/// Reads a file. A bad line is reported and left out; so are the keys under a bad header.
pub(super) fn parse(source: &Source) -> Vec<Item> {
    let (text, mut items, mut next) = (&source.text, Vec::new(), 0);
    let (mut current, mut has_begun) = (None, false);
    while let Some(whole) = text.get(next..).and_then(|rest| rest.lines().next()) {
        let (start, line, place) = (next, without_comment(whole), source.place(next));
        next += whole.len() + 1;
        let outcome = if line.is_empty() {
            Ok(())
        } else if let Some((role, rest)) = header(line) {
            (current, has_begun) = (None, true);
            section(role, rest, place.clone()).map(|layer| {
                current = Some(items.len());
                items.push(Item::Layer(layer));
            })
        } else if line.get(..8).is_some_and(|word| word.eq_ignore_ascii_case("#include")) {
            include(&line[8..]).map(|path| items.push(Item::Include(path, place.clone())))
        } else if line.starts_with('#') {
            Err(Problem::warning("this line is ignored").help("comments start with `;` or `//`"))
        } else if !has_begun {
            Err(Problem::error("this key is in no section").help("put a `[name]` above it"))
        } else {
            assignment(line).and_then(|(change, name, mut value)| {
                if value.starts_with('"') && !value[1..].contains('"') {
                    let from = start + whole.rfind('"').unwrap_or(0);
                    let unclosed = || Problem::error(format!("the quote in `{name}` is never closed"));
                    value = &text[from..from + long_quote(&text[from..]).ok_or_else(unclosed)?];
                    next = from + value.len();
                }
                if let Some(Item::Layer(layer)) = current.map(|index| &mut items[index]) {
                    layer.changes.push((change, name.into(), source.key(start, Value::Written(value.into()))));
                }
                Ok(())
            })
        };
        outcome.unwrap_or_else(|problem| source.report(&place, problem));
    }
    items
}
