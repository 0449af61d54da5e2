//! `camera`: the point of view.

use glam::Vec3;
use tidelock_view::Camera;

use super::world::Seen;
use super::{Viewer, add};
use crate::declare::{Result, namespace};

namespace!(
    /// The point of view. Until a script sets one, it frames all entities.
    pub static CAMERA: Namespace<Viewer> = Functions("camera");

    /// Places the camera, until it is placed again. `fov` is the angle from the picture's bottom to its top; 1.1 by default.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     local hero = game.player and game.player.entity
    ///     if hero then camera.look_at(hero.position + vector.create(0, 4, 8), hero.position) end
    /// end)
    /// ```
    fn look_at(viewer: &Viewer, eye: Vec3, target: Vec3, fov: Option<f32>) {
        viewer.presentation.borrow_mut().camera = Some(Camera { eye, target, fov: fov.unwrap_or(1.1) });
    }

    /// Leaves an entity out of this frame, as a first-person view does with the player's own.
    fn hide(viewer: &Viewer, entity: Seen) -> Result {
        add(&mut viewer.presentation.borrow_mut().hidden, entity.id())
    }

    /// Captures the mouse for looking around, or frees it.
    fn capture_pointer(viewer: &Viewer, captured: bool) {
        viewer.wants_pointer.set(captured);
    }
);
