//! The phases that an action goes through, from a press to its release.

use serde::{Deserialize, Serialize};

use self::ActionPhase::{Canceled, Completed, Ongoing, Started, Triggered};

/// Something that an action does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionPhase {
    /// It has left its rest.
    Started,
    /// It is held, and waits to trigger.
    Ongoing,
    /// It does what it is for.
    Triggered,
    /// It has ended, after triggering.
    Completed,
    /// It has ended without triggering.
    Canceled,
}

impl ActionPhase {
    /// Every phase.
    pub const ALL: [Self; 5] = [Started, Ongoing, Triggered, Completed, Canceled];

    /// Its name in scripts.
    pub fn name(self) -> &'static str {
        ["started", "ongoing", "triggered", "completed", "canceled"][self as usize]
    }
}

/// When an action triggers. Times are ticks; a client's frames last fractions of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ActionTrigger {
    /// In every tick in which it is held.
    #[default]
    Down,
    /// Once it has been held for a time.
    Hold {
        /// That time.
        delay: f64,
        /// The time between further triggers.
        interval: Option<f64>,
    },
    /// At a release that comes within this time.
    Tap(f64),
}

impl ActionTrigger {
    /// Holds the action for a further time. `held` is `None` at rest, and else the time since it started.
    pub fn hold(self, held: &mut Option<f64>, elapsed: f64, phases: &mut Vec<ActionPhase>) {
        let now = held.map_or(0.0, |held| held + elapsed);
        let before = held.replace(now);
        phases.extend(before.is_none().then_some(Started));
        phases.extend(match self {
            Self::Down => Some(Triggered),
            Self::Hold { delay, .. } if now < delay => Some(Ongoing),
            Self::Hold { delay, interval } => {
                let beat = |time: f64| interval.map_or(0.0, |interval| ((time - delay) / interval).floor());
                let is_due = before.is_none_or(|before| before < delay || beat(before) < beat(now));
                if is_due { Some(Triggered) } else { interval.map(|_| Ongoing) }
            }
            Self::Tap(limit) if now < limit => Some(Ongoing),
            Self::Tap(limit) => before.is_none_or(|before| before < limit).then_some(Canceled),
        });
    }

    /// Ends the action, if it is held. A tap needs a release that `is_meant`, unlike that of a context going off.
    pub fn release(self, held: &mut Option<f64>, is_meant: bool, phases: &mut Vec<ActionPhase>) {
        let Some(held) = held.take() else { return };
        phases.extend_from_slice(match self {
            Self::Hold { delay, .. } if held < delay => &[Canceled],
            Self::Down | Self::Hold { .. } => &[Completed],
            Self::Tap(limit) if held >= limit => &[],
            Self::Tap(_) if is_meant => &[Triggered, Completed],
            Self::Tap(_) => &[Canceled],
        });
    }
}
