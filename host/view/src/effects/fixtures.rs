//! Lamps, mists, waters and decals: those that tell most in a picture, up to its budget.

use glam::{Quat, Vec3};
use tidelock_sim::{EffectKind, Light, Scenery, scatter, wander};

use super::passing::Group;
use super::sprites::{Sprites, speck};
use super::{Budget, Sight, keep_least, patterns, rgb, share};
use crate::Frame;
use crate::scene::{Decal, Lamp, Mist, PlacedScenery, Scene, Sprite, Water, unit_color};

/// Metres that can be seen through the sea.
const SEA_CLARITY: f32 = 5.0;

pub(super) fn add_lamps(
    scene: &mut Scene,
    frame: &Frame,
    slots: &[PlacedScenery],
    budget: &Budget,
    halos: &mut Sprites,
) {
    let (time, sight, daylight) = (scene.time, halos.sight, frame.replica.weather.daylight(scene.time));
    let mut add = |light: &Light, (position, turn): (Vec3, Quat), seed: u64, mut strength: f32| {
        if !sight.sees(position, light.radius.max(light.halo)) {
            return;
        }
        if light.night_only {
            // They do not all come on at the same moment.
            let dusk = 0.8 + scatter(seed, 0) * 0.15;
            strength *= share(daylight, dusk, dusk - 0.03);
        }
        let waver = wander(seed, time * 7.0) * 0.6 + wander(!seed, time * 19.0) * 0.4;
        strength *= 1.0 - light.flicker * (waver * 0.5 + 0.5);
        let (color, intensity) = (rgb(light.color), light.intensity * strength);
        if intensity <= 0.0 {
            return;
        }
        let cone = light.cone.map(|angle| (turn * Vec3::NEG_Z, angle.cos()));
        scene.lamps.push(Lamp { position, color, intensity, radius: light.radius, cone });
        if light.halo > 0.0 {
            let toward_eye = (sight.view.eye - position).normalize_or_zero();
            let facing = cone.map_or(1.0, |(axis, _)| share(axis.dot(toward_eye), -0.6, 0.6));
            let glow = color.extend(strength * facing * (0.6 - daylight * 0.35));
            // It stands before the lamp's own glass, which would hide its middle.
            let place = position + toward_eye * (light.halo * 0.25).min(sight.distance(position) / 2.0);
            halos.add(Sprite { additive: true, ..speck(place, light.halo, glow) }, 0.0);
        }
    };
    for slot in slots {
        if let Scenery::Light(light) = slot.scenery {
            add(light, (slot.position, slot.orientation), slot.seed(), 1.0);
        }
    }
    for passing in frame.effects.of(Group::Flashes) {
        if let (EffectKind::Flash(light), Some(pose)) = (&passing.effect.kind, passing.pose(frame)) {
            add(light, pose, passing.seed, passing.left(time).powi(2));
        }
    }
    let weight = |lamp: &Lamp| lamp.intensity.sqrt() * lamp.radius / (sight.distance(lamp.position) + lamp.radius);
    keep_least(&mut scene.lamps, budget.lamps + 1, |lamp| -weight(lamp));
    if let Some(cut) = scene.lamps.get(budget.lamps).map(weight) {
        scene.lamps.pop();
        // Those that are about to lose their place dim, so that none goes out with a jump.
        let weakest = budget.lamps - budget.lamps / 4;
        scene.lamps[weakest..].iter_mut().for_each(|lamp| lamp.intensity *= share(weight(lamp), cut * 0.99, cut * 1.2));
    }
}

pub(super) fn add_mists(scene: &mut Scene, slots: &[PlacedScenery], sight: &Sight, budget: &Budget) {
    for &PlacedScenery { scenery, position, orientation, .. } in slots {
        if let Scenery::Fog { size, color, density } = *scenery
            && density > 0.0
            && sight.sees(position, scenery.reach())
        {
            scene.mists.push(Mist { position, orientation, radii: size / 2.0, color: rgb(color), density });
        }
    }
    keep_least(&mut scene.mists, budget.mists, |mist| sight.distance(mist.position) - mist.radii.max_element());
}

pub(super) fn add_waters(scene: &mut Scene, frame: &Frame, slots: &[PlacedScenery], sight: &Sight, budget: &Budget) {
    let (weather, time) = (&frame.replica.weather, scene.time);
    let stirred = weather.steady_wind(time).length() / 20.0 + weather.rain(time) as f32 * 0.15;
    for &PlacedScenery { scenery, position, .. } in slots {
        if let Scenery::Water { size, color, clarity, waves } = *scenery
            && sight.sees(position, scenery.reach())
        {
            let waves = waves.unwrap_or((0.12 + stirred * 0.6).min(1.0));
            scene.waters.push(Water { position, size: Some(size), color: rgb(color), clarity, waves });
        }
    }
    if let Some(level) = weather.sea_level(time) {
        let (color, waves) = (rgb(weather.sea_color()), (0.2 + stirred).min(1.0));
        scene.waters.push(Water { position: Vec3::Y * level as f32, size: None, color, clarity: SEA_CLARITY, waves });
    }
    let gap = |water: &Water| water.size.map_or(f32::MIN, |size| sight.distance(water.position) - size.length() / 2.0);
    keep_least(&mut scene.waters, budget.waters, gap);
}

pub(super) fn add_decals(scene: &mut Scene, frame: &Frame, sight: &Sight, budget: &Budget) {
    let mut seen = Vec::new();
    for passing in frame.effects.of(Group::Decals) {
        let EffectKind::Decal { size, color, pattern, fade } = &passing.effect.kind else { continue };
        let Some((position, orientation)) = passing.pose(frame) else { continue };
        let pixels = size.x.max(size.y) / sight.pixel(position);
        if pixels > 1.0 && sight.sees(position, size.length() / 2.0) {
            let left = passing.effect.duration - passing.age(scene.time);
            let mut color = unit_color(*color);
            color.w *= share(left, 0.0, fade.max(1e-6));
            let texture = patterns::image(pattern, frame.assets);
            seen.push((passing.seed, pixels, Decal { position, orientation, size: *size, color, texture }));
        }
    }
    keep_least(&mut seen, budget.decals, |(_, pixels, _)| -pixels);
    seen.sort_by_key(|(order, ..)| *order);
    scene.decals = seen.into_iter().map(|(.., decal)| decal).collect();
}
