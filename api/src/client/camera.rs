//! `camera`: the point of view.

use glam::{Vec2, Vec3};
use tidelock_sim::orientation;
use tidelock_view::scene::View;
use tidelock_view::{Camera, Monitor};

use super::world::Seen;
use super::{Client, Viewer, add};
use crate::declare::{Options, Record, Result, alias, namespace};
use crate::vm::Table;

const DEFAULT_FOV: f32 = 1.1;
const MOST_MONITORS: usize = 8;
const MOST_MONITOR_SIDE: i64 = 1024;

/// The keys of a point of view.
pub static VIEW: Record = Record {
    name: "View",
    doc: "A point of view.",
    keys: &[
        ("position", "vector", "Where the eye is."),
        ("rotation", "vector?", "Pitch, yaw and roll; at zero it looks along -Z."),
        ("target", "vector?", "A point to look at, in place of the pitch and yaw."),
        ("fov", "number?", "The angle from the picture's bottom to its top; 1.1 by default."),
        ("extra_sight", "number?", "Metres by which fog recedes, for a view from far above."),
    ],
};

/// The keys of `camera.render`.
pub static RENDER: Record = Record {
    name: "RenderOptions",
    doc: "How a camera is drawn to an image.",
    keys: &[
        ("width", "integer?", "In pixels, at most 1,024; 128 by default."),
        ("height", "integer?", "As the width by default."),
        ("only", "Entity[]?", "The only entities that it sees, as for a portrait."),
        ("interval", "number?", "Seconds of game time between new images; by default each frame has one."),
    ],
};

alias!(ViewTable(Table) = "View");
alias!(RenderOptions(Table) = "RenderOptions");

fn camera_of(view: ViewTable) -> Result<Camera> {
    let options = Options::new(&VIEW, view.0.into())?;
    let (eye, rotation) = (options.get::<Vec3>("position")?, options.get_or("rotation", Vec3::ZERO)?);
    // Far enough that the direction keeps its precision far from the origin.
    let ahead = orientation(rotation) * Vec3::NEG_Z * eye.length().max(1.0);
    Ok(Camera {
        roll: rotation.z,
        extra_sight: options.get_or("extra_sight", 0.0_f32)?.max(0.0),
        ..Camera::new(eye, options.get_or("target", eye + ahead)?, options.get_or("fov", DEFAULT_FOV)?)
    })
}

impl Viewer {
    fn view(&self) -> Option<View> {
        View::of(self.presentation.borrow().camera.as_ref()?)
    }
}

impl Client {
    /// Places the camera, as a script would.
    pub fn place_camera(&self, camera: Camera) {
        self.viewer.presentation.borrow_mut().camera = Some(camera);
    }
}

namespace!(
    /// The point of view. Until a script sets one, it frames all entities. `@std/cameras` has ready-made ones.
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
        viewer.presentation.borrow_mut().camera = Some(Camera::new(eye, target, fov.unwrap_or(DEFAULT_FOV)));
    }

    /// Places the camera, until it is placed again.
    fn set(viewer: &Viewer, view: ViewTable) -> Result {
        viewer.presentation.borrow_mut().camera = Some(camera_of(view)?);
        Ok(())
    }

    /// Leaves an entity out of this frame, as a first-person view does with the player's own.
    fn hide(viewer: &Viewer, entity: Seen) -> Result {
        add(&mut viewer.presentation.borrow_mut().hidden, entity.id())
    }

    /// Captures the mouse for looking around, or frees it.
    fn capture_pointer(viewer: &Viewer, captured: bool) {
        viewer.wants_pointer.set(captured);
    }

    /// Draws another point of view to an image in this frame, and returns that image's path, `camera:NAME`, which
    /// serves wherever an image file does. A frame can have eight.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     local above = { position = vector.create(0, 200, 0), target = vector.zero, fov = 0.5, extra_sight = 1000 }
    ///     camera.render("map", above, { width = 160, interval = 0.5 })
    /// end)
    /// ```
    fn render(viewer: &Viewer, name: String, view: ViewTable, options: Option<RenderOptions>) -> Result<String> {
        let options = Options::optional(&RENDER, options.map(|it| it.0))?;
        let width = options.get_or("width", 128)?;
        let height = options.get_or("height", width)?;
        if [width, height].iter().any(|side| !(1..=MOST_MONITOR_SIDE).contains(side)) {
            return Err("`width` and `height` go from 1 to 1,024".into());
        }
        let only = options.get_in::<_, Option<Vec<Seen>>>(viewer, "only")?;
        let monitor = Monitor {
            path: tidelock_assets::camera_path(&name),
            camera: camera_of(view)?,
            size: (width as usize, height as usize),
            only: only.map(|entities| entities.iter().map(Seen::id).collect()),
            interval: options.get_or("interval", 0.0_f32)?.into(),
        };
        let (path, monitors) = (monitor.path.clone(), &mut viewer.presentation.borrow_mut().monitors);
        monitors.retain(|known| known.path != path);
        if monitors.len() == MOST_MONITORS {
            return Err("more than eight cameras were drawn to images in one frame".into());
        }
        monitors.push(monitor);
        Ok(path)
    }

    /// Returns where a point of the world appears, in the HUD's units from the top left, as X and Y of a vector; `nil`
    /// if it is behind the camera, or no script has placed that.
    fn project(viewer: &Viewer, point: Vec3) -> Option<Vec3> {
        Some(viewer.view()?.project(point, viewer.hud_size())?.extend(0.0))
    }

    /// Returns the direction from the camera through a point of the HUD, such as the pointer; `nil` until a script has
    /// placed the camera.
    fn ray(viewer: &Viewer, point: Vec3) -> Option<Vec3> {
        Some(viewer.view()?.ray(Vec2::new(point.x, point.y), viewer.hud_size()))
    }
);

namespace!(
    /// Its fields are `nil` until a script has placed it.
    pub static CAMERA_FIELDS: Namespace<Viewer> = Fields("camera");

    /// Where it is.
    fn get_position(viewer: &Viewer) -> Option<Vec3> {
        Some(viewer.view()?.eye)
    }

    /// The way that it looks.
    fn get_forward(viewer: &Viewer) -> Option<Vec3> {
        Some(viewer.view()?.forward)
    }

    /// The angle from the picture's bottom to its top.
    fn get_fov(viewer: &Viewer) -> Option<f64> {
        Some(viewer.presentation.borrow().camera?.fov.into())
    }
);
