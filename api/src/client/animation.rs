//! Clips and bones, as a client sees them.

use glam::Vec3;
use tidelock_assets::Pose;
use tidelock_sim::{BASE_LAYER, Place};

use super::Viewer;
use super::world::Seen;
use crate::declare::{Result, namespace};
use crate::parts::angles;

impl Viewer {
    /// The tick that this frame shows, with its fraction.
    fn tick_shown(&self) -> f64 {
        self.replica().tick as f64 - 1.0 + f64::from(self.time.get().blend)
    }
}

namespace!(
    /// Clips and bones.
    pub static METHODS: Namespace<Viewer> = Methods("Entity");

    /// Returns the position and the rotation in the world of a slot or a bone, as it is drawn in this frame; `nil` once the
    /// entity or its model has gone.
    fn bone(viewer: &Viewer, this: Seen, name: String) -> Result<(Option<Vec3>, Option<Vec3>)> {
        let replica = viewer.replica();
        let found = replica.entity(this.id()).and_then(|entity| Some((entity, entity.model.as_ref()?)));
        let Some((entity, model)) = found else { return Ok((None, None)) };
        let rig = viewer.setup.assets.rig(model);
        rig.check_bone(&name)?;
        let own = Pose::at_tick(rig, entity.animation.as_deref(), viewer.tick_shown()).bone(&name).unwrap_or_default();
        let (position, turn) = entity.pose(viewer.time.get().blend);
        let place = Place { position, turn } * own;
        Ok((Some(place.position), Some(angles(place.turn))))
    }

    /// Returns the clip that a layer plays or holds, by default the base, and how far through it is from 0 to 1; or `nil`.
    fn playing(viewer: &Viewer, this: Seen, layer: Option<String>) -> (Option<String>, Option<f64>) {
        let replica = viewer.replica();
        let animation = replica.entity(this.id()).and_then(|entity| entity.animation.as_ref());
        let animation = animation.filter(|it| it.limp.as_ref().is_none_or(|limp| limp.weight.goal() == 0.0));
        let play = animation.and_then(|animation| animation.playing(layer.as_deref().unwrap_or(BASE_LAYER)));
        (play.and_then(|it| it.clip.as_deref()).map(Into::into), play.map(|it| it.progress(viewer.tick_shown()).into()))
    }
);
