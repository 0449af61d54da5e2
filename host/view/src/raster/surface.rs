//! What a face is like at each pixel, before it is lit.

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use tidelock_assets::Image;

use super::batch::Face;
use super::facets::Facet;
use super::geometry::Placed;
use super::grid::{Pixels, Place};
use super::lens::Projection;
use super::simd::{Cpu, F, I, V};
use super::texture::{self, Filter};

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

#[inline(always)]
fn finish_of(placed: &Placed) -> u32 {
    match placed.instance {
        instance if instance.glow => finish::GLOW,
        instance if instance.texture.is_none() && placed.is_terrain() => finish::GROUND,
        instance if instance.two_sided || !instance.mesh.closed => finish::MATT,
        _ => finish::SOLID,
    }
}

/// The paint of a facet, if it is the same all over.
#[inline(always)]
pub(super) fn plain_paint(placed: &Placed, facet: &Facet, is_from_behind: bool) -> Option<Paint> {
    if !facet.is_plain || placed.instance.texture.is_some() {
        return None;
    }
    let whole = |values: Vec4| wide::f32x4::from(values.to_array()).fast_trunc_int().cast_unsigned().to_array();
    let vertex = &placed.instance.mesh.vertices[facet.vertices[0] as usize];
    let [red, green, blue, _] =
        whole((vertex.color * placed.instance.color).max(Vec4::ZERO).min(Vec4::ONE) * 255.0 + 0.5);
    let [x, y, z, _] = whole(placed.normal(vertex.normal, is_from_behind).extend(0.0) * 511.0 + 512.5);
    let color = (red << 16 | green << 8 | blue) & 0x00ff_ffff;
    Some(Paint { color, normal: finish_of(placed) << 30 | x << 20 | y << 10 | z })
}

#[inline(always)]
pub(super) fn pack_normal<C: Cpu>(normal: V<C>, finish: u32) -> I<C> {
    let V { x, y, z } = V::of(Vec3::splat(512.5)).plus(normal, 511.0);
    (x.truncate() << 20 | y.truncate() << 10 | z.truncate()) & 0x3fff_ffff | finish << 30
}

/// The normal, of length 1, and the finish.
#[inline(always)]
pub(super) fn unpack_normal<C: Cpu>(packed: I<C>) -> (V<C>, I<C>) {
    let normal =
        V { x: (packed >> 20 & 1023).to_float(), y: (packed >> 10 & 1023).to_float(), z: (packed & 1023).to_float() };
    ((normal - Vec3::splat(512.0)).unit(), packed >> 30)
}

/// A face's colours, normals and places on its texture, as seen in one tile.
pub(super) struct Surface<'a> {
    /// Planes over the tile. The first two, divided by the third, are how far a pixel is along the face's sides.
    planes: [Vec3; 3],
    /// Each at the first corner, and its change along the two sides.
    colors: [Vec4; 3],
    normals: [Vec3A; 3],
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
        let instance = placed.instance;
        let ([a, b, c], vertices) = (placed.facets.faces[face.facet as usize].vertices, &instance.mesh.vertices);
        let (a, b, c) = (&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]);
        // Working from the whole facet, before the division by depth, makes it all one whether it was cut.
        let (matrix, corner) = (&projection.matrix, tile.corner().extend(0.0));
        let start = in_tile(matrix, placed.transform.transform_point3a(a.position.into()).extend(1.0), corner);
        let to_b =
            in_tile(matrix, (placed.transform.matrix3 * Vec3A::from(b.position - a.position)).extend(0.0), corner);
        let to_c =
            in_tile(matrix, (placed.transform.matrix3 * Vec3A::from(c.position - a.position)).extend(0.0), corner);
        let normal = placed.normal(a.normal, face.is_from_behind);
        let is_curved = a.normal != b.normal || a.normal != c.normal;
        let others = match is_curved {
            true => (placed.normal(b.normal, face.is_from_behind), placed.normal(c.normal, face.is_from_behind)),
            false => (normal, normal),
        };
        let (tint, tiling) = (instance.color, instance.tiling);
        Self {
            planes: [to_c.cross(start).into(), start.cross(to_b).into(), to_b.cross(to_c).into()],
            colors: [a.color * tint, (b.color - a.color) * tint, (c.color - a.color) * tint],
            normals: [normal, others.0 - normal, others.1 - normal],
            places: [a.uv * tiling, (b.uv - a.uv) * tiling, (c.uv - a.uv) * tiling],
            texture: instance.texture.as_deref(),
            filter,
            finish: finish_of(placed),
            is_curved,
        }
    }

    #[inline(always)]
    pub(super) fn at<C: Cpu>(&self, pixels: Pixels<C>) -> Sample<C> {
        let scale = pixels.on(self.planes[2]).recip();
        let along = [pixels.on(self.planes[0]) * scale, pixels.on(self.planes[1]) * scale];
        let ([a, b, c], [normal, to_b, to_c]) = (self.colors, self.normals);
        let mut sample = Sample {
            color: V::of(a.xyz()).plus(b.xyz(), along[0]).plus(c.xyz(), along[1]),
            normal: V::of(Vec3::from(normal)).plus(Vec3::from(to_b), along[0]).plus(Vec3::from(to_c), along[1]),
            opacity: along[0].mul_add(b.w, along[1].mul_add(c.w, a.w)),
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

/// A point or a step as X, Y and W, with pixels counted from a tile's corner.
#[inline(always)]
fn in_tile(matrix: &Mat4, vector: Vec4, corner: Vec3) -> Vec3A {
    let projected = *matrix * vector;
    Vec3A::from_vec4(projected.xyww()) - Vec3A::from(corner) * projected.w
}
