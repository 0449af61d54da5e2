//! The faces that a projection sees.

use glam::{Mat3, Vec3};
use rayon::prelude::*;
use wide::f32x4;

use super::batch::{Batch, Face};
use super::facets::Facets;
use super::grid::Place;
use super::lens::Projection;
use super::matrix::{Matrix, unit, vector};
use super::simd::{self, Cpu, Job};
use super::surface::finish_of;
use crate::scene::Instance;

/// Runs of instances that are set up side by side.
const BATCHES: usize = 16;

/// What faces are set up for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Shadow,
    Opaque,
    Translucent,
}

/// An instance, with what every projection needs of it. Positions are from the eye.
pub(super) struct Placed<'a> {
    pub instance: &'a Instance,
    pub facets: &'a Facets,
    pub transform: Matrix,
    /// Takes normals to the world. It keeps their length unless the instance `is_stretched`.
    normals: Matrix,
    is_stretched: bool,
    pub finish: u32,
    pub is_terrain: bool,
    /// A sphere around it.
    pub center: Vec3,
    pub radius: f32,
    /// Whether its texture has texels that are not opaque.
    pub has_holes: bool,
}

impl<'a> Placed<'a> {
    pub(super) fn all(instances: &'a [Instance], eye: Vec3) -> Vec<Self> {
        let place = |instance: &'a Instance| {
            let (scale, turn) = (instance.scale, Mat3::from_quat(instance.orientation));
            let transform = Matrix::new(&turn, scale, instance.position - eye);
            let [low, high] = instance.mesh.bounds;
            let (center, radius) = (vector(transform.point(low.midpoint(high))), ((high - low) * scale).length() / 2.0);
            let longest = scale.abs().max_element();
            Self {
                instance,
                facets: instance.mesh.facets(),
                transform,
                normals: Matrix::new(&turn, (longest / scale).min(Vec3::splat(1e6)).max(Vec3::splat(-1e6)), Vec3::ZERO),
                is_stretched: scale != Vec3::splat(longest),
                finish: finish_of(instance),
                is_terrain: !instance.mesh.closed && !instance.two_sided,
                center,
                radius,
                has_holes: instance.texture.as_ref().is_some_and(|texture| !texture.is_opaque()),
            }
        };
        instances.par_iter().with_min_len(32).map(place).collect()
    }

    /// A normal of the mesh, in the world.
    #[inline(always)]
    pub(super) fn normal(&self, normal: Vec3, is_from_behind: bool) -> f32x4 {
        let normal = self.normals.step(normal);
        let normal = if self.is_stretched { unit(normal) } else { normal };
        if is_from_behind { -normal } else { normal }
    }
}

/// The faces of some instances, as one projection sees them.
#[derive(Default)]
pub(super) struct Geometry([Batch; BATCHES]);

/// What to set up.
pub(super) struct Order<'a, W> {
    pub placed: &'a [Placed<'a>],
    pub projection: &'a Projection,
    pub purpose: Purpose,
    /// Tells which instances are wanted.
    pub wanted: W,
    pub portable: bool,
}

impl Geometry {
    pub(super) fn set_up(&mut self, order: &Order<impl Fn(&Placed) -> bool + Sync>) {
        let batches = self.0.par_iter_mut().enumerate().with_max_len(1);
        batches.for_each(|(index, batch)| simd::run(SetUp { order, batch, index }, order.portable));
    }

    /// Replaces `faces` with those that may touch a tile, in the order of their instances.
    pub(super) fn list(&self, tile: Place, faces: &mut Vec<Face>) {
        // Copied, since a tight loop fetches many from memory at once.
        faces.clear();
        self.0.iter().for_each(|batch| faces.extend(batch.faces.in_tile(tile)));
    }
}

struct SetUp<'a, W> {
    order: &'a Order<'a, W>,
    batch: &'a mut Batch,
    index: usize,
}

impl<W: Fn(&Placed) -> bool> Job for SetUp<'_, W> {
    #[inline(always)]
    fn run<C: Cpu>(self) {
        let Order { placed, projection, purpose, wanted, .. } = self.order;
        self.batch.reset(projection.size);
        let own = placed.len() * self.index / BATCHES..placed.len() * (self.index + 1) / BATCHES;
        for (placed, index) in placed[own.clone()].iter().zip(own) {
            if wanted(placed) {
                self.batch.add(placed, index as u32, projection, *purpose);
            }
        }
        self.batch.finish();
    }
}
