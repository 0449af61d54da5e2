//! From instances to faces in the picture, sorted into tiles.

use glam::{DVec4, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::clip;
use super::facets::Facet;
use super::geometry::{Placed, Purpose};
use super::grid::{Bins, Rect};
use super::lens::Projection;
use super::surface::{Paint, plain_paint};

/// The most faces that a batch looks at, which bounds time. Further instances are left out.
const MAX_WORK: usize = 500_000;

/// A convex shape in the picture. Colours and normals are left to the tiles in which it turns out to be seen.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Its corners, anticlockwise. A triangle has one twice.
    pub xs: Vec4,
    pub ys: Vec4,
    /// The change across, the change down, and the value at the first corner.
    pub nearness: Vec3,
    pub nearest: f32,
    pub rect: Rect,
    /// The index of its instance, and of its facet in that.
    pub instance: u32,
    pub facet: u32,
    /// What all its pixels get, if they are alike.
    pub paint: Option<Paint>,
    pub is_from_behind: bool,
}

/// What one thread sets up at a time.
#[derive(Default)]
pub(super) struct Batch {
    pub faces: Bins<Face>,
    /// For each point of the instance at hand, its column, row and nearness; and the planes that it is outside of.
    points: Vec<(Vec4, u8)>,
    polygons: [Vec<DVec4>; 2],
    work: usize,
}

/// The instance at hand.
struct Source<'a> {
    placed: &'a Placed<'a>,
    index: u32,
    projection: &'a Projection,
    purpose: Purpose,
    /// Whether faces are drawn from the front, and from behind.
    sides: (bool, bool),
}

impl Batch {
    pub(super) fn reset(&mut self, size: (usize, usize)) {
        self.faces.reset(size);
        self.work = 0;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, placed: &Placed, index: u32, projection: &Projection, purpose: Purpose) {
        let (facets, instance) = (placed.facets, placed.instance);
        self.work += facets.faces.len();
        if self.work > MAX_WORK {
            return;
        }
        // Terrain casts shadows with the slopes that face away from the sun: they are few, and cannot speckle the
        // lit ones.
        let by_backs = purpose == Purpose::Shadow && placed.is_terrain();
        let source = Source { placed, index, projection, purpose, sides: (!by_backs, by_backs || instance.two_sided) };
        let matrix = projection.matrix * Mat4::from(placed.transform);
        self.points.resize(self.points.len().max(facets.points.len()), (Vec4::ZERO, 0));
        for (projected, point) in self.points.iter_mut().zip(&facets.points) {
            let point = matrix * point.extend(1.0);
            *projected = (point / point.w, clip::outside(point, projection.extent));
        }
        for (facet, at) in facets.faces.iter().zip(0..) {
            let point = |corner: usize| &self.points[facet.points[corner] as usize];
            let (a, b, c, d) = (point(0), point(1), point(2), point(3));
            if a.1 | b.1 | c.1 | d.1 == 0 {
                source.face([a.0, b.0, c.0, d.0], facet, at, &mut self.faces);
            } else if a.1 & b.1 & c.1 & d.1 == 0 {
                self.add_cut(&source, &matrix, facet, at);
            }
        }
    }

    #[inline(always)]
    fn add_cut(&mut self, source: &Source, matrix: &Mat4, facet: &Facet, at: u32) {
        let mut corners = [Vec4::ZERO; 4];
        for (corner, index) in corners.iter_mut().zip(facet.points) {
            *corner = *matrix * source.placed.facets.points[index as usize].extend(1.0);
        }
        let count = if facet.points[2] == facet.points[3] { 3 } else { 4 };
        clip::cut(&corners[..count], source.projection.extent, &mut self.polygons);
        let polygon = &self.polygons[0];
        for last in 2..polygon.len() {
            let corners = [0, last - 1, last, last].map(|at| polygon[at].as_vec4() / polygon[at].w as f32);
            if corners.iter().all(|corner| corner.is_finite()) {
                source.face(corners, facet, at, &mut self.faces);
            }
        }
    }
}

impl Source<'_> {
    #[inline(always)]
    fn face(&self, [a, b, c, d]: [Vec4; 4], facet: &Facet, index: u32, faces: &mut Bins<Face>) {
        let (to_b, to_c) = (b - a, c - a);
        let area = to_c.xy().perp_dot(to_b.xy());
        if !(area > 1e-6 && self.sides.0 || area < -1e-6 && self.sides.1) {
            return;
        }
        let (low, high) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
        let Some(rect) = Rect::new(low.xy(), high.xy(), self.projection.extent) else { return };
        let is_from_behind = area < 0.0;
        let corners =
            if is_from_behind { Mat4::from_cols(a, d, c, b) } else { Mat4::from_cols(a, b, c, d) }.transpose();
        let slope = (to_c.yx() * to_b.z - to_b.yx() * to_c.z) / area;
        let paint = match self.purpose {
            Purpose::Shadow => (!self.placed.has_holes).then(Paint::default),
            Purpose::Opaque => plain_paint(self.placed, facet, is_from_behind),
            Purpose::Translucent => None,
        };
        let face = Face {
            xs: corners.x_axis,
            ys: corners.y_axis,
            nearness: Vec3::new(-slope.x, slope.y, a.z),
            nearest: high.z,
            rect,
            instance: self.index,
            facet: index,
            paint,
            is_from_behind,
        };
        faces.push(rect, face);
    }
}
