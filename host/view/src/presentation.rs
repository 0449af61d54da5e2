//! What `client.lua` asks for in a frame. Any value is harmless: what cannot be drawn is left out.

use tidelock_sim::{Cue, EntityId};

use crate::{Camera, Display, Drawing, Monitor};

/// All that scripts add to a frame.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// The point of view; `None` gives an overview that frames the entities.
    pub camera: Option<Camera>,
    /// Cameras that are drawn to images first.
    pub monitors: Vec<Monitor>,
    /// Entities that are not drawn and cast no shadow.
    pub hidden: Vec<EntityId>,
    /// What is drawn in the world beside the entities.
    pub drawing: Drawing,
    /// What is shown over the world.
    pub display: Display,
    /// Effects and sounds that only this client has.
    pub cues: Vec<Cue>,
}

impl Presentation {
    /// What stays as it was set; the rest is asked for anew in each frame.
    pub fn kept(&self) -> Self {
        Self { camera: self.camera, drawing: self.drawing.kept(), ..Self::default() }
    }
}
