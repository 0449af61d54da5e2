//! Problems as a compiler would show them, and text that cannot command a terminal.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use tidelock_vfs::{Problem, Severity, Vfs};

/// The most bytes that are shown of one message or log entry.
pub(super) const LONGEST_TEXT: usize = 8 << 10;
/// A longer source line was not written by hand, and is not quoted.
const LONGEST_QUOTE: usize = 1000;
/// Longer help goes below the quotation rather than beside the marks.
const LONGEST_LABEL: usize = 60;

/// At most `bytes` of the start of `text`.
pub(super) fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Spells out control characters, other than tabs and line feeds, and those that reorder text.
pub(super) fn escape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (letter.is_control() && !matches!(letter, '\n' | '\t')) {
            plain.extend(letter.escape_default());
        } else {
            plain.push(letter);
        }
    }
    plain
}

/// A mod's text, made fit for a terminal and cut to a bearable length.
pub(crate) fn harmless(text: &str) -> String {
    let start = clip(text, LONGEST_TEXT);
    match text.len() - start.len() {
        0 => escape(start),
        rest => format!("{}... ({rest} more bytes)", escape(start)),
    }
}

/// As in `1 mod` and `2 mods`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Renders a problem, quoting its line from `files`.
pub(super) fn problem(problem: &Problem, files: Option<&Vfs>) -> String {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(harmless(&problem.message)));
    let mut help = problem.help.as_deref().map(harmless);
    if let Some(path) = problem.file.as_deref().map(harmless) {
        let number = problem.line.map(|line| line as usize);
        group = match (number, files.and_then(|files| quote(problem, files))) {
            (Some(number), Some(line)) => {
                let label = help.take_if(|help| help.len() <= LONGEST_LABEL);
                let mark = AnnotationKind::Primary.span(culprit(&line, &problem.message)).label(label);
                group.element(Snippet::source(line).line_start(number).path(path).annotation(mark))
            }
            (Some(number), None) => group.element(Origin::path(path).line(number)),
            (None, _) => group.element(Origin::path(path)),
        };
    }
    let is_evident = |id: &&String| {
        problem.message.contains(&format!("`{id}`"))
            || problem.file.as_ref().is_some_and(|file| file.starts_with(&format!("{id}/")))
    };
    let owner = problem.mod_id.as_ref().filter(|id| !is_evident(id));
    let group = group
        .elements(owner.map(|id| Level::NOTE.message(format!("in mod `{}`", harmless(id)))))
        .elements(help.map(|help| Level::HELP.message(help)))
        .elements(problem.trace.as_deref().map(|trace| Level::NOTE.message(harmless(trace.trim_end()))));
    Renderer::plain().render(&[group])
}

fn quote(problem: &Problem, files: &Vfs) -> Option<String> {
    let text = files.read_text(problem.file.as_deref()?).ok()?;
    let line = text.lines().nth((problem.line? as usize).checked_sub(1)?)?.trim_end();
    (!line.is_empty() && line.len() <= LONGEST_QUOTE).then(|| escape(line))
}

/// The first word that the message quotes, if the line has it just once; else all the line's code.
fn culprit(line: &str, message: &str) -> Range<usize> {
    let word = message.split(['`', '\'']).nth(1).filter(|word| word.len() > 1 && line.matches(word).count() == 1);
    let place = word.and_then(|word| line.find(word).map(|at| at..at + word.len()));
    place.unwrap_or(line.len() - line.trim_start().len()..line.len())
}
