//! Cameras that are drawn to images, for portraits, maps and screens in the world.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tidelock_assets::Image;
use tidelock_sim::Replica;

use crate::scene::{Quality, SceneBuilder};
use crate::{Effects, Frame, Monitor, Picture, Presentation, Rasteriser};

#[derive(Default)]
struct Drawn {
    builder: SceneBuilder,
    /// The last image, and the game time that it shows.
    last: Option<(Arc<Image>, f64)>,
}

/// The monitors of the last frame.
#[derive(Default)]
pub(crate) struct Monitors {
    drawn: FxHashMap<String, Drawn>,
    rasteriser: Rasteriser,
}

impl Monitors {
    /// Draws those that are due, and puts the images of all in the library.
    pub fn draw(&mut self, frame: &Frame) {
        let (monitors, now) = (&frame.presentation.monitors, frame.time());
        self.drawn.retain(|path, _| monitors.iter().any(|monitor| monitor.path == *path));
        for monitor in monitors {
            let Drawn { builder, last } = self.drawn.entry(monitor.path.clone()).or_default();
            last.take_if(|(image, time)| {
                image.size() != monitor.size || !(0.0..monitor.interval).contains(&(now - *time))
            });
            let (image, _) = last.get_or_insert_with(|| (draw(monitor, frame, builder, &mut self.rasteriser), now));
            frame.assets.put_camera_image(&monitor.path, image.clone());
        }
    }
}

fn draw(monitor: &Monitor, frame: &Frame, builder: &mut SceneBuilder, rasteriser: &mut Rasteriser) -> Arc<Image> {
    // It sees what the player's own camera hides, and not what is drawn in front of that camera.
    let presentation = Presentation { drawing: frame.presentation.drawing.kept(), ..Presentation::default() };
    let few = monitor.only.as_ref().map(|only| {
        let mut entities: Vec<_> = only.iter().filter_map(|id| frame.replica.entity(*id).cloned()).collect();
        entities.sort_by_key(|entity| entity.id);
        let Replica { tick, weather, .. } = frame.replica;
        (Replica { tick: *tick, weather: weather.clone(), entities, ..Replica::default() }, Effects::default())
    });
    let (replica, effects) =
        few.as_ref().map_or((frame.replica, frame.effects), |(replica, effects)| (replica, effects));
    let frame = Frame { replica, effects, presentation: &presentation, quality: Quality::Low, ..*frame };
    let mut picture = Picture::new(monitor.size.0, monitor.size.1);
    let (width, height) = picture.size();
    rasteriser.draw(&builder.build(&frame, Some(&monitor.camera), (width, height)), 1.0, &mut picture);
    Arc::new(Image::new(width, height, picture.pixels().iter().map(|pixel| pixel | 0xff00_0000).collect()))
}
