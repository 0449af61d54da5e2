//! What a face is like at each pixel, before it is lit.

use glam::{Vec2, Vec3, Vec4};
use tidelock_assets::Image;
use wide::f32x4;

use super::batch::{Face, Origin};
use super::geometry::Placed;
use super::grid::{Pixels, Place};
use super::lens::Projection;
use super::matrix::vector;
use super::simd::{Cpu, F, I, V};
use super::texture::{self, Filter};
use crate::scene::{Instance, Vertex};

/// How a pixel is lit. It takes the top two bits of a packed normal.
pub(super) mod finish {
    /// Not at all.
    pub const GLOW: u32 = 0;
    /// As bare terrain, which is given some grain.
    pub const GROUND: u32 = 1;
    /// With no highlight.
    pub const MATT: u32 = 2;
    pub const SOLID: u32 = 3;
}

/// A colour as a pixel has it, and a normal of ten bits to an axis with its finish.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint {
    pub color: u32,
    pub normal: u32,
}

pub(super) fn finish_of(instance: &Instance) -> u32 {
    match instance {
        _ if instance.glow => finish::GLOW,
        _ if instance.two_sided => finish::MATT,
        _ if instance.mesh.closed => finish::SOLID,
        _ if instance.texture.is_none() => finish::GROUND,
        _ => finish::MATT,
    }
}

/// The mean paint of a facet that has no texture.
#[inline(always)]
pub(super) fn plain_paint(placed: &Placed, facet: u32, is_from_behind: bool) -> Paint {
    let whole = |values: f32x4, most: f32| {
        values.fast_max(f32x4::ZERO).fast_min(f32x4::splat(most)).fast_trunc_int().cast_unsigned().to_array()
    };
    let (color, normal) = placed.facets.looks[facet as usize];
    let [red, green, blue, _] = whole(lanes(color) * lanes(placed.instance.color) * 255.0 + 0.5, 255.0);
    let [x, y, z, _] = whole(placed.normal(normal, is_from_behind) * 511.0 + 512.5, 1023.0);
    Paint { color: (red << 16 | green << 8 | blue) & 0x00ff_ffff, normal: placed.finish << 30 | x << 20 | y << 10 | z }
}

#[inline(always)]
fn lanes(color: Vec4) -> f32x4 {
    color.to_array().into()
}

/// The normal may have any length.
#[inline(always)]
pub(super) fn pack_normal<C: Cpu>(normal: V<C>, finish: u32) -> I<C> {
    let scale = (normal.dot(normal) + 1e-20).rough_recip_sqrt() * 511.0;
    let V { x, y, z } = V::of(Vec3::splat(512.5)).plus(normal, scale);
    (x.truncate() << 20 | y.truncate() << 10 | z.truncate()) & 0x3fff_ffff | finish << 30
}

/// The normal, of length 1, and the finish.
#[inline(always)]
pub(super) fn unpack_normal<C: Cpu>(packed: I<C>) -> (V<C>, I<C>) {
    (V { x: axis(packed, 20), y: axis(packed, 10), z: axis(packed, 0) }, packed >> 30)
}

#[inline(always)]
fn axis<C: Cpu>(packed: I<C>, shift: u32) -> F<C> {
    (packed & (1023 << shift)).to_float().mul_add(1.0 / (511 << shift) as f32, -512.0 / 511.0)
}

/// A face's colours, normals and places on its texture, as seen in one tile.
pub(super) struct Surface<'a> {
    /// Planes over the tile. The first two, divided by the third, are how far a pixel is along the face's sides.
    planes: [Vec3; 3],
    /// Each at the first corner, and its change along the two sides.
    colors: [f32x4; 3],
    normals: [f32x4; 3],
    places: [Vec2; 3],
    texture: Option<&'a Image>,
    filter: Filter,
    pub finish: u32,
    pub is_curved: bool,
}

/// Eight pixels of a surface.
pub(super) struct Sample<C: Cpu> {
    pub color: V<C>,
    pub normal: V<C>,
    /// The opacity of the vertices, and of the texture.
    pub opacity: F<C>,
    pub texel_opacity: F<C>,
}

impl<'a> Surface<'a> {
    #[inline(always)]
    pub(super) fn new(face: &Face, placed: &Placed<'a>, projection: &Projection, tile: Place, filter: Filter) -> Self {
        let (instance, Origin { facet, is_from_behind, .. }) = (placed.instance, face.origin());
        let ([a, b, c], vertices) = (placed.facets.faces[facet].vertices, &instance.mesh.vertices);
        let (a, b, c) = (&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]);
        // Working from the whole facet, before the division by depth, makes it all one whether it was cut.
        let matrix = placed.transform.then(&projection.matrix);
        let corner = f32x4::from([tile.corner().x, tile.corner().y, 0.0, 0.0]);
        let start = in_tile(matrix.point(a.position), corner);
        let to_b = in_tile(matrix.step(b.position - a.position), corner);
        let to_c = in_tile(matrix.step(c.position - a.position), corner);
        let normal = |vertex: &Vertex| placed.normal(vertex.normal, is_from_behind);
        let is_curved = (a.normal != b.normal) | (a.normal != c.normal);
        let (tint, tiling, color) = (lanes(instance.color), instance.tiling, lanes(a.color));
        Self {
            planes: [cross(to_c, start), cross(start, to_b), cross(to_b, to_c)],
            colors: [color * tint, (lanes(b.color) - color) * tint, (lanes(c.color) - color) * tint],
            normals: [normal(a), normal(b) - normal(a), normal(c) - normal(a)],
            places: match instance.texture {
                Some(_) => [a.uv * tiling, (b.uv - a.uv) * tiling, (c.uv - a.uv) * tiling],
                None => [Vec2::ZERO; 3],
            },
            texture: instance.texture.as_deref(),
            filter,
            finish: placed.finish,
            is_curved,
        }
    }

    #[inline(always)]
    pub(super) fn at<C: Cpu>(&self, pixels: Pixels<C>) -> Sample<C> {
        let scale = pixels.on(self.planes[2]).recip();
        let along = [pixels.on(self.planes[0]) * scale, pixels.on(self.planes[1]) * scale];
        let ([a, b, c], [normal, to_b, to_c]) = (self.colors, self.normals);
        let mut sample = Sample {
            color: V::of(vector(a)).plus(vector(b), along[0]).plus(vector(c), along[1]),
            normal: V::of(vector(normal)).plus(vector(to_b), along[0]).plus(vector(to_c), along[1]),
            opacity: along[0].mul_add(b.to_array()[3], along[1].mul_add(c.to_array()[3], a.to_array()[3])),
            texel_opacity: F::of(1.0),
        };
        if let Some(image) = self.texture {
            let [a, b, c] = self.places;
            let u = along[0].mul_add(b.x, along[1].mul_add(c.x, a.x));
            let v = along[0].mul_add(b.y, along[1].mul_add(c.y, a.y));
            let texels = texture::tiled(image, u, v, self.filter);
            sample.color = sample.color * V::unpack(texels);
            sample.texel_opacity = texels.byte(3) * (1.0 / 255.0);
        }
        sample
    }
}

/// A projected point or step, with pixels counted from a tile's corner.
#[inline(always)]
fn in_tile(projected: f32x4, corner: f32x4) -> f32x4 {
    projected - corner * projected.to_array()[3]
}

/// The cross product of the X, Y and W of two.
#[inline(always)]
fn cross(a: f32x4, b: f32x4) -> Vec3 {
    let turned = |lanes: f32x4| {
        let [x, y, z, w] = lanes.to_array();
        f32x4::from([y, w, z, x])
    };
    let [w, x, _, y] = (a * turned(b) - turned(a) * b).to_array();
    Vec3::new(x, y, w)
}
