//! The faces that a projection sees.

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::batch::{Batch, Face};
use super::facets::Facets;
use super::grid::Place;
use super::lens::Projection;
use super::simd::{self, Cpu, Job};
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
    pub transform: Affine3A,
    /// Multiplies a normal before `transform` does.
    unstretch: Vec3A,
    /// A sphere around it.
    pub center: Vec3,
    pub radius: f32,
    /// Whether its texture has texels that are not opaque.
    pub has_holes: bool,
}

impl<'a> Placed<'a> {
    pub(super) fn all(instances: &'a [Instance], eye: Vec3) -> Vec<Self> {
        let place = |instance: &'a Instance| {
            let ((center, radius), scale) = (instance.sphere(), Vec3A::from(instance.scale));
            Self {
                instance,
                facets: instance.mesh.facets(),
                transform: Affine3A::from_mat3_translation(instance.basis(), instance.position - eye),
                unstretch: scale.max_element() / (scale * scale),
                center: center - eye,
                radius,
                has_holes: instance.texture.as_ref().is_some_and(|texture| !texture.is_opaque()),
            }
        };
        instances.par_iter().with_min_len(32).map(place).collect()
    }

    #[inline(always)]
    pub(super) fn is_terrain(&self) -> bool {
        !self.instance.mesh.closed && !self.instance.two_sided
    }

    /// A normal of the mesh, in the world.
    #[inline(always)]
    pub(super) fn normal(&self, normal: Vec3, is_from_behind: bool) -> Vec3A {
        let normal = (self.transform.matrix3 * (Vec3A::from(normal) * self.unstretch)).normalize_or(Vec3A::Y);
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
    }
}
