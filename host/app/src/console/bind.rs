//! The commands `bind` and `unbind`. They name an action, or one direction of it: `jump`, `move.left`.

use tidelock_sim::{ActionDef, ActionPart, ControlScheme};
use tidelock_vfs::Problem;
use tidelock_view::{Bindings, Chord, Key};

use crate::error::unknown;
use crate::{Error, Host};

/// A part of an action, with the name that is typed for it.
type Target<'a> = (String, &'a ActionDef, ActionPart);

pub(super) fn bind(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let scheme = host.scheme();
    let targets = find(&scheme, words.first()).map_err(|problem| host.voice.fail(problem))?;
    match (words.get(1..).unwrap_or_default(), &targets[..]) {
        ([], _) => {}
        ([word], _) if word == "default" => {
            targets.iter().for_each(|(_, action, part)| host.bindings.reset(action, *part))
        }
        (keys, [(_, action, part)]) => {
            let keys = parse(keys).map_err(|problem| host.voice.fail(problem))?;
            host.bindings.set(action, *part, &keys);
        }
        _ => {
            let names = targets.iter().map(|(name, ..)| name.as_str()).collect::<Vec<_>>().join(", ");
            let problem = Problem::error(format!("`{}` has keys for each direction", words[0]));
            return Err(host.voice.fail(problem.help(format!("bind one of {names}"))));
        }
    }
    show(host, &targets);
    Ok(())
}

pub(super) fn unbind(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let scheme = host.scheme();
    let targets = find(&scheme, words.first()).map_err(|problem| host.voice.fail(problem))?;
    targets.iter().for_each(|(_, action, part)| host.bindings.set(action, *part, &[]));
    show(host, &targets);
    Ok(())
}

/// The parts that a word names; with no word, all.
fn find<'a>(scheme: &'a ControlScheme, word: Option<&String>) -> Result<Vec<Target<'a>>, Problem> {
    let parts = scheme.actions.iter().flat_map(|action| action.kind.parts().iter().map(move |part| (action, *part)));
    let named = parts.map(|(action, part)| match part {
        ActionPart::Keys => (action.name.clone(), action, part),
        _ => (format!("{}.{}", action.name, part.name()), action, part),
    });
    let Some(word) = word else { return Ok(named.collect()) };
    let (found, others): (Vec<_>, Vec<_>) = named.partition(|(name, action, _)| name == word || action.name == *word);
    if found.is_empty() {
        let names = others.iter().flat_map(|(name, action, _)| [name.as_str(), action.name.as_str()]);
        return Err(unknown("action", word, names, "`bind` lists the actions"));
    }
    Ok(found)
}

fn parse(words: &[String]) -> Result<Vec<Chord>, Problem> {
    if words.len() > Bindings::MOST_KEYS {
        return Err(Problem::error(format!("an action can have at most {} keys", Bindings::MOST_KEYS)));
    }
    let advice = "keys have names such as `w`, `left_shift`, `mouse_left`, `pad_a` and `ctrl+s`";
    let refuse = |name: String| unknown("key", &name, Key::names().collect::<Vec<_>>(), advice);
    words.iter().map(|word| Chord::parse(word).map_err(refuse)).collect()
}

fn show(host: &Host, targets: &[Target]) {
    for (name, action, part) in targets {
        let keys: Vec<String> = host.bindings.keys(action, *part).iter().map(Chord::to_string).collect();
        host.voice.reply(&format!("{name} = {}", if keys.is_empty() { "(none)".into() } else { keys.join(" ") }));
    }
}
