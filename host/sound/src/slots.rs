//! The sounds in entities' slots.

use std::sync::Arc;

use glam::Affine3A;
use tidelock_sim::{Content, EntityId, Model, SoundSource, orientation};

use crate::Moment;
use crate::space::Heard;

/// How many slots within earshot are kept track of. It is more than can have a voice.
const MOST_SLOTS: usize = 512;

/// A slot that can be heard.
pub(crate) struct Slot<'a> {
    pub entity: EntityId,
    pub index: usize,
    pub source: &'a SoundSource,
    pub heard: Heard,
}

/// Where a slot rests in its model, unless it or one that it hangs from is hidden.
fn place(model: &Model, index: usize) -> Option<Affine3A> {
    model.lineage(index).map(|slot| &model.parts[slot]).try_fold(Affine3A::IDENTITY, |inner, part| {
        let own = Affine3A::from_scale_rotation_translation(part.scale, orientation(part.rotation), part.offset);
        part.visible.then(|| own * inner)
    })
}

fn sources(model: &Model) -> impl Iterator<Item = (usize, &SoundSource, Affine3A)> {
    model.parts.iter().enumerate().filter_map(|(index, part)| match &part.content {
        Content::Sound(source) => Some((index, &**source, place(model, index)?)),
        _ => None,
    })
}

fn keep_the_best(slots: &mut Vec<Slot>) {
    if slots.len() > MOST_SLOTS {
        let loudness = |slot: &Slot| slot.heard.gain * slot.source.volume;
        slots.select_nth_unstable_by(MOST_SLOTS, |a, b| {
            b.source.priority.total_cmp(&a.source.priority).then(loudness(b).total_cmp(&loudness(a)))
        });
        slots.truncate(MOST_SLOTS);
    }
}

/// The slots within earshot.
pub(crate) fn audible<'a>(moment: &Moment<'a>) -> Vec<Slot<'a>> {
    let (mut slots, mut known, mut last) = (Vec::new(), Vec::new(), std::ptr::null());
    for entity in &moment.replica.entities {
        let Some(model) = &entity.model else { continue };
        // Neighbours mostly share their class's model.
        if std::mem::replace(&mut last, Arc::as_ptr(model)) != Arc::as_ptr(model) {
            known.clear();
            known.extend(sources(model));
        }
        for &(index, source, place) in &known {
            let (position, turn) = entity.pose(moment.blend);
            let heard =
                moment.listener.hear(source.spread, Affine3A::from_rotation_translation(turn, position) * place);
            if heard.gain * source.volume > 0.0 {
                slots.push(Slot { entity: entity.id, index, source, heard });
            }
        }
        if slots.len() > MOST_SLOTS * 4 {
            keep_the_best(&mut slots);
        }
    }
    keep_the_best(&mut slots);
    slots
}
