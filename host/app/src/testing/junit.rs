//! The results of tests as JUnit XML, with a suite for each file.

use std::time::Duration;

use quick_xml::escape::escape;

use super::{Outcome, Verdict, tally};
use crate::voice::harmless;

/// XML has no way to write most control characters, or these two.
fn text(raw: &str) -> String {
    escape(harmless(raw).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// A reader would turn a bare tab or line feed into a space.
fn attribute(raw: &str) -> String {
    text(raw).replace('\n', "&#10;").replace('\t', "&#9;")
}

fn figures(outcomes: &[Outcome]) -> String {
    let ([_, failed, skipped], tests) = (tally(outcomes), outcomes.len());
    let time = outcomes.iter().map(|outcome| outcome.time).sum::<Duration>().as_secs_f64();
    format!(r#"tests="{tests}" failures="{failed}" errors="0" skipped="{skipped}" time="{time:.3}""#)
}

fn case(outcome: &Outcome) -> String {
    let mut body = match &outcome.verdict {
        Verdict::Passed => String::new(),
        Verdict::Skipped(why) => format!("<skipped message=\"{}\"/>", attribute(why)),
        Verdict::Failed(faults) => {
            let message = attribute(faults.first().map_or("", |fault| &fault.message));
            let rendered: Vec<_> = faults.iter().map(|fault| text(&fault.rendered)).collect();
            format!("<failure message=\"{message}\">{}</failure>", rendered.join("\n"))
        }
    };
    if !outcome.printed.is_empty() {
        body += &format!("<system-out>{}</system-out>", text(&outcome.printed));
    }
    let (name, file, time) = (attribute(&outcome.name), attribute(&outcome.file), outcome.time.as_secs_f64());
    let line = outcome.line.map_or(String::new(), |line| format!(" line=\"{line}\""));
    format!(
        "    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\"{line} time=\"{time:.3}\">{body}</testcase>\n"
    )
}

pub(crate) fn junit(outcomes: &[Outcome]) -> String {
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", figures(outcomes));
    for suite in outcomes.chunk_by(|a, b| a.file == b.file) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", attribute(&suite[0].file), figures(suite));
        xml.extend(suite.iter().map(case));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
