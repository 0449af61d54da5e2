//! Blending clips, layer on layer.

use glam::{Quat, Vec3};
use tidelock_sim::{Animation, BASE_LAYER, Play, TICK_SECONDS};

use super::rig::Rig;

/// A bone's place from its parent.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub offset: Vec3,
    pub turn: Quat,
    pub scale: Vec3,
}

/// A place for each bone of a rig, and a weight for each of its morph targets.
#[derive(Clone, Default)]
pub(super) struct Stance {
    pub locals: Vec<Local>,
    pub morphs: Vec<f32>,
}

impl Stance {
    /// Goes some of the way to another, with each bone by its own share.
    fn approach(&mut self, rig: &Rig, goal: &Self, share: impl Fn(usize) -> f32) {
        for (bone, (own, goal_local)) in self.locals.iter_mut().zip(&goal.locals).enumerate() {
            let share = share(bone);
            if share > 0.0 {
                own.offset = own.offset.lerp(goal_local.offset, share);
                own.turn = if own.turn == goal_local.turn { own.turn } else { own.turn.lerp(goal_local.turn, share) };
                own.scale = own.scale.lerp(goal_local.scale, share);
                for morph in rig.bones[bone].morphs.clone() {
                    self.morphs[morph] += (goal.morphs[morph] - self.morphs[morph]) * share;
                }
            }
        }
    }

    /// [`approach`](Self::approach) with one share for all.
    fn toward(mut self, rig: &Rig, goal: Self, share: f32) -> Self {
        if share >= 1.0 {
            return goal;
        }
        self.approach(rig, &goal, |_| share);
        self
    }
}

impl Rig {
    /// The stance at a tick, which may have a fraction.
    pub(super) fn stance(&self, animation: Option<&Animation>, tick: f64) -> Stance {
        let layers = animation.map_or(&[][..], |animation| &animation.layers);
        let limp = animation.and_then(|it| it.limp.as_ref()).filter(|limp| limp.weight.goal() > 0.0);
        let mut stance = self.rest.clone();
        if let Some(clip) = self.idle.as_ref().and_then(|name| self.clips.get(name)) {
            let hides = |play: &Play| play.fade.at(tick) >= 1.0 && self.replaces_all(play, tick);
            let base = layers.first().filter(|layer| *layer.name == *BASE_LAYER);
            if !base.is_some_and(|base| matches!(&base.plays[..], [play] if hides(play))) {
                let seconds = limp.map_or(tick, |limp| limp.since as f64) * TICK_SECONDS;
                let laps = seconds.max(0.0) / f64::from(clip.seconds).max(TICK_SECONDS);
                clip.apply(self, (laps - laps.floor()) as f32, false, &mut stance);
            }
        }
        for layer in layers {
            let mut shown: Option<Stance> = None;
            for play in &layer.plays {
                let (own, fade) = (self.played(play, &stance, *layer.name == *BASE_LAYER, tick), play.fade.at(tick));
                shown = Some(if fade >= 1.0 {
                    own
                } else {
                    shown.unwrap_or_else(|| stance.clone()).toward(self, own, fade)
                });
            }
            stance = shown.unwrap_or(stance);
        }
        for morph in animation.iter().flat_map(|animation| &animation.morphs) {
            let (weight, share) = (morph.weight.at(tick), morph.share.at(tick));
            for &target in self.morphs.get(&morph.name).into_iter().flatten() {
                stance.morphs[target] += (weight - stance.morphs[target]) * share;
            }
        }
        stance
    }

    fn replaces_all(&self, play: &Play, tick: f64) -> bool {
        let exists = play.clip.as_ref().is_some_and(|name| self.clips.contains_key(name));
        exists && !play.is_additive && play.mask.is_empty() && play.weight.at(tick) >= 1.0
    }

    /// What one clip makes of the stance under its layer. On the base layer, the bones that it does not move rest.
    fn played(&self, play: &Play, under: &Stance, is_base: bool, tick: f64) -> Stance {
        let [clip, toward] = [&play.clip, &play.toward].map(|name| self.clips.get(name.as_ref()?));
        let Some(clip) = clip else { return under.clone() };
        let (progress, blend) = (play.progress(tick), play.blend().at(tick));
        let of = |clip: &super::Clip| {
            let mut stance = if is_base && !play.is_additive { &self.rest } else { under }.clone();
            clip.apply(self, progress, play.is_additive, &mut stance);
            stance
        };
        let own = match toward {
            Some(toward) if blend >= 1.0 => of(toward),
            Some(toward) if blend > 0.0 => of(clip).toward(self, of(toward), blend),
            _ => of(clip),
        };
        let weight = play.weight.at(tick);
        if play.mask.is_empty() {
            return if weight >= 1.0 { own } else { under.clone().toward(self, own, weight) };
        }
        let mut is_moved = vec![false; self.bones.len()];
        play.mask.iter().filter_map(|name| self.find(name)).for_each(|bone| is_moved[bone] = true);
        for &bone in &self.order {
            is_moved[bone] |= self.bones[bone].parent.is_some_and(|parent| is_moved[parent]);
        }
        let mut stance = under.clone();
        stance.approach(self, &own, |bone| weight * f32::from(is_moved[bone]));
        stance
    }
}
