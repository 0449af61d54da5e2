//! Prediction: a guest plays its own input at once, on the server's last word, and again whenever that differs from
//! what it had worked out.

mod picture;
mod state;
mod step;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tidelock_sim::{Authority, EntityId, InputFrame, Replica};

use self::picture::Picture;
use self::state::State;
pub(super) use self::step::install;
pub use self::step::{METHODS, NET};
use super::{Client, FrameTime, Viewer};
use crate::vm::{Function, Table, Vm};

/// Prediction stands still this many frames after the server's last word: two seconds.
const MOST_AHEAD: usize = 120;

/// How well a client has predicted its own position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PredictionStats {
    /// How many predicted positions were compared with the server's, after the same input in the same ticks.
    pub checked: u64,
    /// How many of those differed.
    pub corrections: u64,
    /// The greatest difference, in metres.
    pub worst_error: f32,
    /// The last difference, in metres.
    pub last_error: f32,
    /// How often the position differed after the server had gone on without input that was late, or had skipped some.
    pub slips: u64,
}

/// What prediction keeps from tick to tick.
pub(super) struct Predictor {
    /// Each with its owner, by name.
    steps: RefCell<FxHashMap<Vec<u8>, (usize, Function)>>,
    /// The last name that was not among them.
    missed: RefCell<Vec<u8>>,
    metatable: Table,
    /// The entity of the step that is running, and the height that its body has by now.
    stepping: Cell<Option<(EntityId, Option<f32>)>>,
    /// The server's last word, and what has been predicted from it, frame by frame.
    history: RefCell<VecDeque<State>>,
    /// Whether the server has just been out of step with the frames, which shows in its next word too.
    has_slipped: Cell<bool>,
    picture: RefCell<Picture>,
    stats: Cell<PredictionStats>,
}

impl Predictor {
    pub fn new(vm: &Vm) -> Self {
        Self {
            steps: RefCell::default(),
            missed: RefCell::default(),
            metatable: vm.table(),
            stepping: Cell::new(None),
            history: RefCell::default(),
            has_slipped: Cell::new(false),
            picture: RefCell::default(),
            stats: Cell::default(),
        }
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping.get().is_some()
    }

    /// Puts the server's word at the head of the history, and drops what was predicted unless it agrees.
    fn reconcile(&self, history: &mut VecDeque<State>, truth: State) {
        let place = history.iter().position(|state| state.frame == truth.frame && state.is_of_same_step(&truth));
        if let Some(place) = place {
            // The head is no guess, but the server's word before this one.
            if place > 0 {
                self.count(&history[place], &truth);
            } else if history[0].tick != truth.tick {
                self.has_slipped.set(true);
            }
            if history[place] == truth {
                history.drain(..place);
                return;
            }
        }
        *history = [truth].into();
    }

    fn count(&self, guess: &State, truth: &State) {
        let (Some(guessed), Some(position)) = (guess.vector("position"), truth.vector("position")) else { return };
        let (mut stats, is_wrong) = (self.stats.get(), guessed != position);
        let is_in_step = guess.tick == truth.tick;
        if !self.has_slipped.replace(!is_in_step) && is_in_step {
            stats.checked += 1;
            stats.corrections += u64::from(is_wrong);
            stats.last_error = guessed.distance(position);
            stats.worst_error = stats.worst_error.max(stats.last_error);
        } else {
            stats.slips += u64::from(is_wrong);
        }
        self.stats.set(stats);
    }
}

impl Viewer {
    /// Plays the frames that the history lacks. If the step fails, the history is emptied.
    fn catch_up(&self, history: &mut VecDeque<State>, frames: &[InputFrame]) {
        for frame in frames {
            let Some(last) = history.back().filter(|_| history.len() <= MOST_AHEAD) else { return };
            if frame.number > last.frame {
                match self.step(last, frame) {
                    Some(next) => history.push_back(next),
                    None => history.clear(),
                }
            }
        }
    }

    /// Has scripts see a replica, at the end of its tick, while `work` runs.
    fn looking_at(&self, replica: &mut Replica, work: impl FnOnce()) {
        let (shown, time, tick) =
            (self.replica.replace(Rc::new(std::mem::take(replica))), self.time.get(), self.tick.get());
        self.time.set(FrameTime { blend: 1.0, ..time });
        self.vicinity.borrow_mut().expire();
        self.begin_round(false, None);
        work();
        self.end_round();
        self.take_stops();
        self.vicinity.borrow_mut().expire();
        self.time.set(time);
        self.tick.set(tick);
        *replica = Rc::unwrap_or_clone(self.replica.replace(shown));
    }
}

impl Client {
    /// Puts the player's entity in `replica`, with its children, where it will be once the server has played `frames`,
    /// which follow `authority`. A guest calls it once a tick, before the replica is shown.
    pub fn predict(&self, replica: &mut Replica, authority: Option<&Authority>, frames: &[InputFrame]) {
        let (viewer, predictor) = (&self.viewer, &self.viewer.predictor);
        let mut history = predictor.history.take();
        match authority.and_then(State::of).filter(|truth| replica.entity(truth.entity).is_some()) {
            Some(truth) => viewer.looking_at(replica, || {
                if viewer.find_step(&truth.step) {
                    predictor.reconcile(&mut history, truth);
                    viewer.catch_up(&mut history, frames);
                } else {
                    history.clear();
                }
            }),
            None => history.clear(),
        }
        predictor.picture.borrow_mut().show(replica, &history);
        predictor.history.replace(history);
    }

    /// How well it has predicted since its scripts loaded.
    pub fn prediction(&self) -> PredictionStats {
        self.viewer.predictor.stats.get()
    }
}
