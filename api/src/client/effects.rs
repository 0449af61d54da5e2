//! `effects` and `weather`, as a client has them.

use glam::Quat;
use tidelock_sim::{Cue, EntityId, Weather};

use super::world::Seen;
use super::{Viewer, add};
use crate::declare::FromLua;
use crate::vm::Value;

impl Stage for Viewer {
    fn show(&self, cue: EffectCue) -> Result {
        add(&mut self.presentation.borrow_mut().cues, Cue::Effect(cue))
    }

    fn locate(&self, entity: Value) -> Result<Option<(EntityId, Vec3, Quat)>> {
        let id = Seen::from_lua(self, entity)?.id();
        let pose = self.replica().entity(id).map(|entity| entity.pose(self.time.get().blend));
        Ok(pose.map(|(position, turn)| (id, position, turn)))
    }
}

impl Viewer {
    fn read_weather<T>(&self, read: impl FnOnce(&Weather, f64) -> T) -> Result<T> {
        let replica = self.replica.borrow();
        let time = tidelock_view::shown_time(replica.tick, self.time.get().blend);
        Ok(read(&replica.weather, time))
    }
}

crate::effects::passing::effects_namespace!(Viewer);
crate::effects::weather::weather_fields!(Viewer);
