//! From a model and its animation to the places of its slots and nodes.
//!
//! The simulation reads poses too, so this uses only arithmetic and glam's own trigonometry, which give the same bits on
//! every machine.

mod clip;
mod clip_file;
mod curve;
mod layers;
mod limbs;
mod pose;
mod rig;
mod rigs;

pub use clip::Clip;
pub use pose::Pose;
pub use rig::Rig;
pub(crate) use rigs::Rigs;

/// The message for a name that is not among those known.
fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> (String, String) {
    const MOST_LISTED: usize = 12;
    let mut known: Vec<_> = known.collect();
    known.sort_unstable();
    known.dedup();
    let within =
        || known.iter().copied().find(|known| name.len() > 2 && known.to_lowercase().contains(&name.to_lowercase()));
    let help = match tidelock_vfs::suggest(name, known.iter().copied()).or_else(within) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None if known.is_empty() => format!("there is no {what} here"),
        None if known.len() > MOST_LISTED => format!("choose one of {}, and so on", known[..MOST_LISTED].join(", ")),
        None => format!("choose one of {}", known.join(", ")),
    };
    (format!("unknown {what} `{name}`"), help)
}
