//! Events that nothing emits and messages that nothing handles, whose names are nearly those of others.

use std::collections::BTreeSet;

use tidelock_vfs::{Problem, suggest};

use super::{Subject, finding};
use crate::manual::events::{CLIENT, SIMULATION};
use crate::mistakes::is_slip;

pub fn check(subject: &Subject, found: &mut Vec<Problem>) {
    check_events(subject, found);
    check_messages(subject, found);
}

fn check_messages(subject: &Subject, found: &mut Vec<Problem>) {
    let handlers = subject.scripts.iter().flat_map(|script| script.given_to(&["net.on"]));
    let handled: BTreeSet<&str> = handlers.map(|name| name.text.as_str()).collect();
    for script in &subject.scripts {
        for sent in script.given_to(&["net.send"]).filter(|sent| !handled.contains(sent.text.as_str())) {
            let Some(meant) = handled.iter().find(|meant| is_slip(&sent.text, meant)) else { continue };
            let problem = finding(false, format!("nothing handles the message `{}`", sent.text));
            found.push(script.place(problem.help(format!("did you mean `{meant}`?")), sent.line));
        }
    }
}

fn check_events(subject: &Subject, found: &mut Vec<Problem>) {
    let of_host: BTreeSet<&str> = SIMULATION.iter().chain(CLIENT).map(|event| event.0).collect();
    let emits = subject.scripts.iter().flat_map(|script| script.given_to(&["events.emit"]));
    let of_mods: BTreeSet<&str> = emits.map(|name| name.text.as_str()).collect();
    let knows_all = subject.scripts.iter().all(|script| !script.mentions.computed.contains("events.emit"));
    for script in &subject.scripts {
        let knows_all = knows_all && !subject.misses_a_mod(script.author);
        for heard in script.given_to(&["events.on", "task.wait_for"]) {
            let name = heard.text.as_str();
            if of_host.contains(name) || of_mods.contains(name) {
                continue;
            }
            let stem = name.strip_prefix("on_").unwrap_or(name);
            let of_host = suggest(stem, of_host.iter().copied());
            let Some(meant) = of_host.or_else(|| suggest(name, of_mods.iter().copied()).filter(|it| is_slip(name, it)))
            else {
                continue;
            };
            let is_slip = of_host.is_some() && is_slip(stem, meant);
            if is_slip || knows_all {
                let problem = finding(is_slip && knows_all, format!("nothing emits the event `{name}`"));
                found.push(script.place(problem.help(format!("did you mean `{meant}`?")), heard.line));
            }
        }
    }
}
