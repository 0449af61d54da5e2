//! Scenes to draw, and ways to read pictures.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use tidelock_assets::Library;
use tidelock_sim::{Color, Content, EntityId, Heightfield, Model, ModelPart, Replica, ReplicaEntity, Shape};
use tidelock_vfs::{Catalog, Selection};
use tidelock_view::{Camera, Effects, Frame, Line, Picture, Presentation, Quality, Renderer};

pub const RED: Color = Color([255, 0, 0, 255]);
pub const GREEN: Color = Color([0, 255, 0, 255]);
pub const WHITE: Color = Color([255; 4]);

#[derive(Clone, Default)]
pub struct Stage {
    pub replica: Replica,
    pub shown: Presentation,
}

impl Stage {
    /// An empty world with no fog, seen from ten metres along +Z.
    pub fn new() -> Self {
        let mut stage = Self::default();
        stage.shown.drawing.environment.fog_distance = Some(0.0);
        stage.look(Vec3::Z * 10.0, Vec3::ZERO);
        stage
    }

    pub fn look(&mut self, eye: Vec3, target: Vec3) {
        self.shown.camera = Some(Camera::new(eye, target, 1.0));
    }

    pub fn add(&mut self, shape: Shape, color: Color, position: Vec3) -> &mut ModelPart {
        let model = Some(Arc::new(Model::of(vec![ModelPart::new(Content::Shape(shape), color)])));
        let entities = &mut self.replica.entities;
        let id = EntityId(entities.len() as u64 + 1);
        entities.push(ReplicaEntity { model, ..ReplicaEntity::at(id, "test:thing".into(), position) });
        &mut Arc::make_mut(entities.last_mut().unwrap().model.as_mut().unwrap()).parts[0]
    }

    pub fn draw(&self) -> Picture {
        self.draw_with(&mut Renderer::new(), (320, 180))
    }

    pub fn draw_with(&self, renderer: &mut Renderer, size: (usize, usize)) -> Picture {
        self.draw_between(renderer, size, 1.0)
    }

    pub fn draw_between(&self, renderer: &mut Renderer, (width, height): (usize, usize), blend: f32) -> Picture {
        let (replica, presentation, quality) = (&self.replica, &self.shown, Quality::default());
        let (effects, assets, mut picture) = (&Effects::default(), &no_assets(), Picture::new(width, height));
        renderer.draw(&Frame { replica, blend, presentation, effects, assets, quality }, &mut picture);
        picture
    }

    /// A terrain of 65 by 65 points, 200 shapes of every kind, and a line.
    pub fn valley() -> Self {
        let ground = |x: f32, z: f32| (x * 0.11).sin() * (z * 0.09).cos() * 1.6 + (x * x + z * z) * 0.0022;
        let heights: Vec<_> =
            (0..65 * 65).map(|at| ground((at % 65 * 2 - 64) as f32, (at / 65 * 2 - 64) as f32)).collect();
        let colors =
            heights.iter().map(|h| Color([(104.0 + h * 6.0) as u8, 140, (70.0 + h * 4.0) as u8, 255])).collect();
        let field = Heightfield { columns: 65, rows: 65, size: vec3(128.0, 1.0, 128.0), heights, colors };
        let mut stage = Self::default();
        stage.add(Shape::Heightfield(Arc::new(field)), WHITE, Vec3::ZERO);
        for index in 0..200 {
            let spot = Vec2::from_angle(index as f32 * 2.4) * (index as f32).sqrt() * 3.0;
            let (shape, color, lift) = match index % 5 {
                0 => (cube(1.4), [186, 134, 78], 0.6),
                1 => (Shape::Sphere { radius: 0.8 }, [70, 120, 200], 0.8),
                2 => (Shape::Capsule { radius: 0.4, height: 1.8 }, [192, 64, 48], 0.9),
                3 => (Shape::Cylinder { radius: 0.6, height: 2.4 }, [200, 196, 186], 1.1),
                _ => (Shape::Cone { radius: 1.3, height: 4.5 }, [44, 110, 66], 2.1),
            };
            let color = Color([color[0], color[1], color[2], if index % 31 == 1 { 130 } else { 255 }]);
            let part = stage.add(shape, color, vec3(spot.x, ground(spot.x, spot.y) + lift, spot.y));
            (part.rotation.y, part.glow) = (index as f32, index % 50 == 11);
        }
        stage.look(vec3(-12.0, 5.5, 20.0), vec3(0.0, 2.0, 0.0));
        let (from, to) = (vec3(-10.0, 4.0, 19.0), vec3(2.0, 2.0, -5.0));
        stage.shown.drawing.lines.push(Line { from, to, width: 0.04, color: Color([255, 220, 120, 255]) });
        stage
    }
}

pub fn no_assets() -> Library {
    Library::new(Catalog::scan(&[], &[("test/init.lua", b"")], &[]).select(&Selection::default()).unwrap().vfs)
}

pub fn cube(side: f32) -> Shape {
    Shape::Box { size: Vec3::splat(side) }
}

pub fn rgb(picture: &Picture, x: usize, y: usize) -> [u8; 3] {
    let [_, red, green, blue] = picture.pixels()[y * picture.size().0 + x].to_be_bytes();
    [red, green, blue]
}

pub fn middle(picture: &Picture) -> [u8; 3] {
    rgb(picture, picture.size().0 / 2, picture.size().1 / 2)
}

/// The left, top, right and bottom edges of a box around the pixels in which two pictures differ.
pub fn changed(one: &Picture, other: &Picture) -> Option<[usize; 4]> {
    let width = one.size().0;
    let differing = (0..one.pixels().len()).filter(|at| one.pixels()[*at] != other.pixels()[*at]);
    let boxes = differing.map(|at| [at % width, at / width, at % width + 1, at / width + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}
