//! A client's input, as numbered frames.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;
use tidelock_sim::{ActionValue, InputFrame};

use super::wire::{ActionId, Run, Step, encode};

/// How many actions can be away from rest at once.
pub(super) const MOST_HELD: usize = 64;
/// How many frames one packet repeats.
pub(super) const LONGEST_RUN: usize = 40;
/// The most bytes of a run, which leaves room in a packet for the rest of a report.
const MOST_RUN_BYTES: usize = 960;
/// How many frames are kept for prediction to play again.
const MOST_KEPT: usize = 128;

/// The rest of the kind of action that has this value.
pub(super) fn rest_of(value: ActionValue) -> ActionValue {
    match value {
        ActionValue::Button(_) => ActionValue::Button(false),
        ActionValue::Axis(_) => ActionValue::Axis(0.0),
        ActionValue::Axis2(_) => ActionValue::Axis2(Vec2::ZERO),
    }
}

pub(super) fn is_finite(value: ActionValue) -> bool {
    match value {
        ActionValue::Button(_) => true,
        ActionValue::Axis(value) => value.is_finite(),
        ActionValue::Axis2(value) => value.is_finite(),
    }
}

#[derive(Debug)]
struct Kept {
    frame: InputFrame,
    before: Vec<(ActionId, ActionValue)>,
    step: Step,
}

/// Turns the changes of actions into frames, and keeps them until the server has played them.
#[derive(Debug, Default)]
pub struct Recorder {
    /// The actions that are away from rest, now and in the last frame.
    values: BTreeMap<String, ActionValue>,
    framed: BTreeMap<String, ActionValue>,
    /// The buttons that went down since the last frame.
    pressed: BTreeSet<String>,
    kept: VecDeque<Kept>,
    number: u64,
}

impl Recorder {
    /// Gives an action a value.
    pub fn set(&mut self, name: &str, value: ActionValue) {
        if value == rest_of(value) || !is_finite(value) {
            self.values.remove(name);
        } else if self.values.len() < MOST_HELD || self.values.contains_key(name) {
            let was_up = self.values.insert(name.into(), value).is_none();
            if was_up && value == ActionValue::Button(true) && self.pressed.len() < MOST_HELD {
                self.pressed.insert(name.into());
            }
        }
    }

    /// Ends a frame, in which the player was looking at the tick `shown`.
    pub fn end_frame(&mut self, shown: u64) {
        let before = listed(&self.framed);
        let mut changes = Vec::new();
        for name in std::mem::take(&mut self.pressed) {
            let id = ActionId::of(&name);
            if self.framed.insert(name, ActionValue::Button(true)).is_some() {
                changes.push((id, ActionValue::Button(false)));
            }
            changes.push((id, ActionValue::Button(true)));
        }
        let released = self.framed.iter().filter(|(name, _)| !self.values.contains_key(*name));
        changes.extend(released.map(|(name, value)| (ActionId::of(name), rest_of(*value))));
        let moved = self.values.iter().filter(|(name, value)| self.framed.get(*name) != Some(value));
        changes.extend(moved.map(|(name, value)| (ActionId::of(name), *value)));
        self.framed.clone_from(&self.values);
        self.number += 1;
        if self.kept.len() == MOST_KEPT {
            self.kept.pop_front();
        }
        let frame = InputFrame { number: self.number, values: self.values.clone().into_iter().collect() };
        self.kept.push_back(Kept { frame, before, step: Step { shown, changes } });
    }

    /// Lets a tick go by without a frame. Presses in it are forgotten, rather than played seconds late.
    pub(crate) fn skip_frame(&mut self) {
        self.pressed.clear();
    }

    /// The number of the last frame.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Counts frames from 1 again, for another world. The actions keep their values.
    pub fn restart(&mut self) {
        self.kept.clear();
        self.number = 0;
    }

    /// The frames after the one numbered `played`.
    pub fn after(&self, played: u64) -> Vec<InputFrame> {
        self.kept.iter().filter(|kept| kept.frame.number > played).map(|kept| kept.frame.clone()).collect()
    }

    /// The frames after the one numbered `received`, or the newest of them that fit in a packet.
    pub fn run(&self, received: u64) -> Run {
        let unheard = self.kept.iter().rev().take(LONGEST_RUN).take_while(|kept| kept.frame.number > received).count();
        let runs = (self.kept.len() - unheard..self.kept.len()).map(|start| Run {
            first: self.kept[start].frame.number,
            before: self.kept[start].before.clone(),
            steps: self.kept.range(start..).map(|kept| kept.step.clone()).collect(),
        });
        // If even one frame has too many changes, how they end up still fits.
        let bare = self.kept.back().filter(|_| unheard > 0).into_iter().map(|kept| Run {
            first: kept.frame.number,
            before: listed(&self.framed),
            steps: vec![Step { shown: kept.step.shown, changes: Vec::new() }],
        });
        runs.chain(bare).find(|run| encode(run).len() <= MOST_RUN_BYTES).unwrap_or_default()
    }
}

fn listed(values: &BTreeMap<String, ActionValue>) -> Vec<(ActionId, ActionValue)> {
    values.iter().map(|(name, value)| (ActionId::of(name), *value)).collect()
}
