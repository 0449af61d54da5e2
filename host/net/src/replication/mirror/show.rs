//! A replica, from what a mirror has heard.

use tidelock_sim::{EntityId, Plain, Replica, ReplicaEntity};

use super::Mirror;
use super::families::{self, Carried};
use super::store::Opened;
use super::track::Sample;
use crate::replication::content::{Content, topic};
use crate::replication::values::Values;

/// The most memory of the plain values in one replica. Any number of entities can name the same large thing.
const MOST_COPIED: usize = 256 << 20;

/// A copy of a thing's values, unless there has been too much of that.
fn copy(opened: &Opened, copied: &mut usize) -> Values {
    *copied = copied.saturating_add(opened.weight());
    match &opened.content {
        Content::Values(values) if *copied <= MOST_COPIED => values.clone(),
        _ => Values::new(),
    }
}

fn dressed(id: EntityId, sample: &Sample, copied: &mut usize) -> Option<ReplicaEntity> {
    let mut looks = sample.looks.iter().flatten();
    let Content::Label(label) = &looks.next()?.content else { return None };
    let mut entity = ReplicaEntity::at(id, label.class.clone(), sample.pose.position);
    (entity.name, entity.state, entity.parent) = (label.name.clone(), label.state.clone(), label.parent);
    for opened in looks {
        match &opened.content {
            Content::Body(body) => entity.body = Some(body.clone()),
            Content::Model(model) => entity.model = Some(model.clone()),
            Content::Animation(animation) => entity.animation = Some(animation.clone()),
            _ => entity.fields = copy(opened, copied),
        }
    }
    Some(entity)
}

impl Mirror {
    /// The game at a tick. Entities are blended between what was heard of them, and go on for a moment after that.
    ///
    /// What lies more than a few ticks before this one is then forgotten.
    pub fn replica(&mut self, tick: u64) -> Replica {
        self.shown = tick;
        let (mut replica, mut copied) = (Replica { tick, ..Replica::default() }, 0);
        self.show_topics(&mut replica, &mut copied);
        replica.entities = self.show_entities(tick, &mut copied);
        replica
    }

    fn show_topics(&self, replica: &mut Replica, copied: &mut usize) {
        let mut own = Values::new();
        for (topic, history) in self.topics.iter().enumerate() {
            let Some(opened) = history.at(replica.tick) else { continue };
            match &opened.content {
                Content::Controls(controls) => replica.controls = controls.clone(),
                Content::Sounds(sounds) => replica.sounds = sounds.clone(),
                Content::Scheme(scheme) => replica.controls.scheme = scheme.clone(),
                Content::Outline(outline) => (replica.mode, replica.weather, replica.gravity) = (**outline).clone(),
                Content::Players(players) => replica.players = players.clone(),
                Content::Kinds(kinds) => replica.kinds = kinds.clone(),
                _ if topic == topic::OWN => own = copy(opened, copied),
                _ if topic >= topic::SHARED => {
                    replica.shared.extend(copy(opened, copied).pop().map(|(name, value)| (name.to_string(), value)));
                }
                _ => {}
            }
        }
        if let [(_, Plain::Number(id)), (_, shared)] = own.as_mut_slice()
            && let Some(player) = replica.players.iter_mut().find(|player| f64::from(player.id.0) == *id)
        {
            player.shared = std::mem::take(shared);
        }
    }

    fn show_entities(&mut self, tick: u64, copied: &mut usize) -> Vec<ReplicaEntity> {
        let (times, mut entities, mut carried) = (self.times(), Vec::with_capacity(self.tracks.len()), Vec::new());
        for (id, track) in &mut self.tracks {
            track.forget_before(times.earliest);
            if tick < track.born || track.gone.is_some_and(|gone| gone <= tick) {
                continue;
            }
            let Some((sample, pose)) = track.at(tick, times.horizon) else { continue };
            let Some(mut entity) = dressed(*id, sample, copied) else { continue };
            let before =
                track.at(tick.saturating_sub(1), times.horizon).filter(|(before, _)| before.frame == sample.frame);
            let previous = before.map_or(pose, |(_, pose)| pose);
            (entity.position, entity.orientation, entity.velocity) = (pose.position, pose.orientation, pose.velocity);
            (entity.previous_position, entity.previous_orientation) = (previous.position, previous.orientation);
            let (at, has_jumped) = (entities.len(), before.is_none());
            carried.extend(sample.frame.carrier.map(|carrier| Carried { at, carrier, has_jumped }));
            entities.push(entity);
        }
        families::carry(&mut entities, carried);
        families::break_rings(&mut entities);
        entities
    }
}
