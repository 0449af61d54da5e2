//! What weather, slots and cues put in a scene.

use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use tidelock_assets::Library;
use tidelock_sim::{
    Content, Effect, EffectCue, EffectKind, Emitter, EntityId, Figure, Light, Model, ModelPart, Pattern, ReplicaEntity,
    Scenery, Shape, TICK_SECONDS, WeatherChange,
};
use tidelock_view::scene::SceneBuilder;
use tidelock_view::{Effects, Frame, Quality, Scene};

use crate::stage::{Stage, WHITE, no_assets};

const LAMP: Light =
    Light { color: WHITE, intensity: 1.0, radius: 5.0, cone: None, flicker: 0.0, halo: 0.0, night_only: false };

struct Show {
    stage: Stage,
    effects: Effects,
    assets: Library,
}

impl Show {
    fn new() -> Self {
        Self { stage: Stage::new(), effects: Effects::default(), assets: no_assets() }
    }

    fn add(&mut self, scenery: Scenery, position: Vec3) -> &mut ReplicaEntity {
        let model = Some(Arc::new(Model::of(vec![ModelPart::new(Content::Scenery(Box::new(scenery)), WHITE)])));
        let entities = &mut self.stage.replica.entities;
        let id = EntityId(entities.len() as u64 + 1);
        entities.push(ReplicaEntity { model, ..ReplicaEntity::at(id, "test:thing".into(), position) });
        entities.last_mut().unwrap()
    }

    fn weather(&mut self, change: WeatherChange) {
        self.stage.replica.weather.change(&change, 0.0, 0.0).unwrap();
    }

    fn start(&mut self, kind: EffectKind, entity: Option<EntityId>, duration: f32) {
        let effect = Effect { kind, position: Vec3::ZERO, orientation: Quat::IDENTITY, entity, duration };
        self.effects.start(&EffectCue::Start(Box::new(effect)), self.stage.replica.tick as f64 * TICK_SECONDS);
    }

    fn at(&mut self, tick: u64) -> Scene {
        self.stage.replica.tick = tick;
        self.effects.advance(tick as f64 * TICK_SECONDS);
        let (replica, presentation) = (&self.stage.replica, &self.stage.shown);
        let (effects, assets, quality) = (&self.effects, &self.assets, Quality::Medium);
        let frame = Frame { replica, blend: 1.0, presentation, effects, assets, quality };
        SceneBuilder::default().build(&frame, presentation.camera.as_ref(), (1280, 720))
    }
}

/// A hundred particles at a time, that stay where they are born for a second.
fn specks() -> Emitter {
    Emitter {
        rate: 100.0,
        count: 30,
        life: 1.0,
        variation: 0.0,
        velocity: Vec3::ZERO,
        spread: 0.0,
        radius: 0.0,
        area: Vec3::ZERO,
        gravity: 0.0,
        drag: 0.0,
        wind: 0.0,
        turbulence: 0.0,
        spin: 0.0,
        streak: 0.0,
        size: vec![0.1],
        color: vec![WHITE],
        pattern: Pattern::Soft,
        additive: false,
        glow: false,
        trail: true,
    }
}

/// The least and the greatest corner of a box around the sprites.
fn extent(scene: &Scene) -> (Vec3, Vec3) {
    scene.sprites.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it.position), high.max(it.position)))
}

#[test]
fn an_emitter_is_in_full_flow_at_once_and_stands_still_in_a_pause() {
    let mut show = Show::new();
    show.add(Scenery::Emitter(vec![Emitter { velocity: Vec3::Y * 2.0, ..specks() }]), Vec3::ZERO);
    let scene = show.at(0);
    assert_eq!(scene.sprites.len(), 100);
    assert!((extent(&scene).1.y - 2.0).abs() < 0.03);
    assert_eq!(format!("{:?}", scene.sprites), format!("{:?}", show.at(0).sprites));
}

#[test]
fn a_burst_flies_by_gravity_drag_and_wind() {
    let mut show = Show::new();
    show.weather(WeatherChange { steady_wind: Some(Vec3::Z * -4.0), gusts: Some(0.0), ..Default::default() });
    let layer = Emitter { velocity: Vec3::X * 6.0, gravity: 10.0, drag: 2.0, wind: 1.0, ..specks() };
    show.start(EffectKind::Burst(vec![layer]), None, 1.0);
    let (mut position, mut velocity) = (Vec3::ZERO, Vec3::X * 6.0);
    for _ in 0..5000 {
        velocity += (Vec3::Y * -10.0 - velocity * 2.0) * 1e-4;
        position += velocity * 1e-4;
    }
    let scene = show.at(30);
    let flown = scene.sprites[0].position;
    assert!(scene.sprites.len() == 30 && flown.with_z(0.0).distance(position) < 0.01 && flown.z < -0.5, "{flown}");
    assert!(show.at(61).sprites.is_empty());
}

#[test]
fn a_trail_begins_at_a_spawn_goes_round_corners_and_outlives_its_entity() {
    let mut show = Show::new();
    show.at(0);
    show.add(Scenery::Emitter(vec![specks()]), Vec3::ZERO).velocity = Vec3::X * 6.0;
    for tick in 1..=40 {
        let entity = &mut show.stage.replica.entities[0];
        entity.position += if tick <= 20 { Vec3::X } else { Vec3::Y } * 0.1;
        show.at(tick);
    }
    show.stage.replica.entities.clear();
    let scene = show.at(41);
    let (low, high) = extent(&scene);
    assert!(low.x > 0.0 && low.x < 0.3 && high.y > 1.8, "{low} {high}");
    assert!(scene.sprites.iter().all(|sprite| sprite.position.y < 0.1 || sprite.position.x > 1.9));
    assert!((42..=101).map(|tick| show.at(tick).sprites.len()).last() == Some(0));
}

#[test]
fn a_new_emitter_starts_from_nothing_though_a_camera_that_looks_away_is_drawn_first() {
    let mut show = Show::new();
    show.at(0);
    show.add(Scenery::Emitter(vec![specks()]), Vec3::ZERO);
    show.stage.look(Vec3::Z * 500.0, Vec3::Z * 501.0);
    show.at(1);
    show.stage.look(Vec3::Z * 10.0, Vec3::ZERO);
    assert!(show.at(1).sprites.len() <= 1);
}

#[test]
fn night_darkens_particles_that_do_not_glow_and_lights_lamps() {
    let mut show = Show::new();
    show.add(Scenery::Emitter(vec![specks(), Emitter { glow: true, additive: true, ..specks() }]), Vec3::ZERO);
    show.add(Scenery::Light(Light { night_only: true, ..LAMP }), Vec3::Z * -20.0);
    let red = |scene: &Scene, glows| scene.sprites.iter().find(|sprite| sprite.additive == glows).unwrap().color.x;
    let day = show.at(0);
    show.weather(WeatherChange { time_of_day: Some(0.0), ..Default::default() });
    let night = show.at(0);
    assert!(red(&day, false) > 0.9 && red(&night, false) < 0.4 && red(&night, true) == 1.0);
    assert_eq!((day.lamps.len(), night.lamps.len()), (0, 1));
    assert!(night.lights.night == 1.0 && night.lights.sun_direction.y > 0.5, "the moon is up");
}

#[test]
fn the_light_never_jumps_in_a_day() {
    let mut show = Show::new();
    show.weather(WeatherChange { day_length: Some(48.0), ..Default::default() });
    let lights: Vec<_> = (0..2900).map(|tick| show.at(tick).lights).collect();
    for pair in lights.windows(2) {
        let [before, after] =
            [0, 1].map(|at| [pair[at].sun * pair[at].sun_direction.y, pair[at].sky, pair[at].horizon]);
        assert!((0..3).all(|at| before[at].distance(after[at]) < 0.03), "{pair:?}");
    }
}

#[test]
fn a_crowded_scene_keeps_to_its_budget_and_its_nearest_lamp() {
    let mut show = Show::new();
    for index in (0..300).rev() {
        let position = Vec3::Z * -(index as f32);
        show.add(Scenery::Light(LAMP), position);
        show.add(Scenery::Emitter(vec![Emitter { rate: 2000.0, radius: 2.0, size: vec![2.0], ..specks() }]), position);
    }
    let scene = show.at(0);
    assert!(scene.lamps.len() == 16 && scene.lamps[0].position == Vec3::ZERO && scene.lamps[0].intensity == 1.0);
    let depths: Vec<_> = scene.sprites.iter().map(|sprite| 10.0 - sprite.position.z).collect();
    let area: f32 = depths.iter().map(|depth| (2.0 * scene.view.zoom / depth).powi(2)).sum();
    assert!((50..=4400).contains(&depths.len()) && area < 4.01, "{} sprites cover {area}", depths.len());
    assert!(depths.is_sorted_by(|far, near| far + 1e-4 >= *near));
}

#[test]
fn rain_slants_with_the_wind_and_splashes_on_a_roof_that_it_does_not_pass() {
    let mut show = Show::new();
    show.weather(WeatherChange { rain: Some(1.0), steady_wind: Some(Vec3::X * 10.0), ..Default::default() });
    show.stage.add(Shape::Box { size: vec3(8.0, 0.2, 8.0) }, WHITE, Vec3::Y);
    let scene = show.at(100);
    let (drops, splashes): (Vec<_>, Vec<_>) = scene.sprites.iter().partition(|sprite| sprite.stretch.y < -0.1);
    assert!(drops.len() > 300 && drops.iter().all(|drop| drop.stretch.x > 0.05));
    let is_sheltered = |at: Vec3| at.x.abs() < 3.5 && at.z.abs() < 3.5 && at.y < 1.0;
    assert!(!drops.iter().any(|drop| is_sheltered(drop.position)) && drops.iter().any(|drop| drop.position.y < 0.0));
    assert!(splashes.len() > 10 && splashes.iter().all(|splash| (1.1..1.2).contains(&splash.position.y)));
}

#[test]
fn a_decal_moves_with_its_entity_fades_and_goes_with_it() {
    let mut show = Show::new();
    let id = show.add(Scenery::Light(LAMP), Vec3::X).id;
    show.start(EffectKind::Decal { size: Vec3::ONE, color: WHITE, pattern: Pattern::Splat, fade: 1.0 }, Some(id), 2.0);
    assert_eq!(show.at(30).decals[0].color.w, 1.0);
    show.stage.replica.entities[0].position = Vec3::Y;
    let decal = show.at(90).decals.remove(0);
    assert!(decal.position.distance(Vec3::Y) < 1e-5 && (decal.color.w - 0.5).abs() < 0.01);
    show.stage.replica.entities.clear();
    assert!(show.at(91).decals.is_empty());
}

#[test]
fn a_debugging_line_that_is_repeated_each_tick_shows_once() {
    let mut show = Show::new();
    for tick in 1..200 {
        show.stage.replica.tick = tick;
        show.start(EffectKind::Outline { figure: Figure::Line(Vec3::X), color: WHITE }, None, 0.0);
        assert_eq!(show.at(tick).translucent.len(), 1);
    }
    assert!(show.at(200).translucent.is_empty());
}
