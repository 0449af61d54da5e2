//! Parsing one Fluent file.

use fluent_bundle::FluentResource;
use tidelock_vfs::Problem;

/// The parser calls itself once for each level.
const DEEPEST: usize = 64;
const MOST_PROBLEMS: usize = 10;

pub(super) fn parse(path: &str, text: String) -> (Option<FluentResource>, Vec<Problem>) {
    let problem = |text: &str, at: usize, message: String| {
        let line = text.bytes().take(at.min(text.trim_end().len())).filter(|&byte| byte == b'\n').count() + 1;
        Problem::error(message).at(path, Some(line as u32))
    };
    if let Some(at) = too_deep(text.as_bytes()) {
        let problem = problem(&text, at, format!("braces are nested more than {DEEPEST} deep"));
        return (None, vec![problem.help("close each `{` with a `}`")]);
    }
    match FluentResource::try_new(text) {
        Ok(resource) => (Some(resource), Vec::new()),
        Err((resource, errors)) => {
            let problems = errors.iter().take(MOST_PROBLEMS).map(|error| {
                // An open brace is only noticed in the next message.
                let at =
                    error.slice.as_ref().map_or(error.pos.start, |it| error.pos.start.min(it.end.saturating_sub(1)));
                problem(resource.source(), at, format!("this message cannot be read: {}", error.kind))
                    .help("a message is `key = Text with { $argument }`, and its further lines are indented")
            });
            let problems = problems.collect();
            (Some(resource), problems)
        }
    }
}

/// Where the nesting may pass [`DEEPEST`]. It errs on the deep side: a bracket in what could be a string closes nothing.
fn too_deep(text: &[u8]) -> Option<usize> {
    let (mut open, mut last, mut quoted_until) = (Vec::new(), 0, 0);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'{' => open.push(byte),
            b'(' if !open.is_empty() => open.push(byte),
            b')' if at >= quoted_until && open.last() == Some(&b'(') => drop(open.pop()),
            b'}' if at >= quoted_until => while open.pop() == Some(b'(') {},
            b'"' if b"{(,:".contains(&last) && !open.is_empty() => {
                quoted_until = quoted_until.max(string_end(text, at))
            }
            _ => {}
        }
        if open.len() > DEEPEST {
            return Some(at);
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
    }
    None
}

fn string_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while text.get(at).is_some_and(|byte| !b"\"\n".contains(byte)) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at
}
