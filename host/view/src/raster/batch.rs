//! From instances to faces in the picture, sorted into tiles.

use glam::{DVec4, Vec2, Vec3, Vec4};
use wide::f32x4;

use super::clip;
use super::facets::Facet;
use super::geometry::{Placed, Purpose};
use super::grid::{Bins, Rect};
use super::lens::Projection;
use super::matrix::Matrix;
use super::surface::{Paint, plain_paint};

/// The most faces that a batch looks at, which bounds time. Further instances are left out.
const MOST_WORK: usize = 500_000;

/// Faces no more than this many pixels wide and high are painted all alike.
const SPECK: u16 = 3;

/// A convex shape in the picture. Colours and normals are left to the tiles in which it turns out to be seen.
///
/// It fills one line of the cache, since tiles fetch faces from all over memory.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Face {
    /// Its corners, anticlockwise. A triangle has one twice.
    pub xs: f32x4,
    pub ys: f32x4,
    /// The change across, the change down, and the value at the first corner.
    pub nearness: Vec3,
    pub nearest: f32,
    pub rect: Rect,
    /// A [`Paint`]; or, with [`VARIED`] in the first word, an [`Origin`].
    fill: [u32; 2],
}

const _: () = assert!(size_of::<Face>() == 64);

/// Bits that neither a paint's colour nor the index of a facet has.
const VARIED: u32 = 1 << 31;
const FROM_BEHIND: u32 = 1 << 30;

/// What a face whose pixels differ is part of.
pub(super) struct Origin {
    /// The index of its instance, and of its facet in that.
    pub instance: usize,
    pub facet: usize,
    pub is_from_behind: bool,
}

impl Face {
    /// What all its pixels get, if they are alike. A translucent face has none.
    #[inline(always)]
    pub(super) fn paint(&self) -> Option<Paint> {
        let [color, normal] = self.fill;
        (color & VARIED == 0).then_some(Paint { color, normal })
    }

    /// Only for a face that has no paint.
    #[inline(always)]
    pub(super) fn origin(&self) -> Origin {
        let [word, instance] = self.fill;
        let facet = (word & !(VARIED | FROM_BEHIND)) as usize;
        Origin { instance: instance as usize, facet, is_from_behind: word & FROM_BEHIND != 0 }
    }
}

/// What one thread sets up at a time.
#[derive(Default)]
pub(super) struct Batch {
    pub faces: Bins<Face>,
    /// For each point of the instance at hand, its column, row and nearness; and the planes that it is outside of.
    points: Vec<(f32x4, u8)>,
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
        if self.work > MOST_WORK {
            return;
        }
        // Terrain casts shadows with the slopes that face away from the sun: they are few, and cannot speckle the
        // lit ones.
        let by_backs = purpose == Purpose::Shadow && placed.is_terrain;
        let source = Source { placed, index, projection, purpose, sides: (!by_backs, by_backs || instance.two_sided) };
        let matrix = placed.transform.then(&projection.matrix);
        self.points.resize(self.points.len().max(facets.points.len()), (f32x4::ZERO, 0));
        let may_be_cut = clip::may_cut(placed.center, placed.radius, projection);
        for (projected, point) in self.points.iter_mut().zip(&facets.points) {
            let point = matrix.point(*point);
            let outside = if may_be_cut { clip::outside(point.to_array().into(), projection.extent) } else { 0 };
            *projected = (point / point.to_array()[3], outside);
        }
        for (run, first) in facets.faces.chunks(64).zip((0..).step_by(64)) {
            // Half the faces are turned away, in no order that a branch could foresee.
            let mut facing = 0_u64;
            for facet in run.iter().rev() {
                let point = |corner: usize| &self.points[facet.points[corner] as usize];
                let (a, b, c) = (point(0), point(1), point(2));
                facing = facing << 1 | u64::from(source.shows(area(b.0 - a.0, c.0 - a.0)) | (a.1 | b.1 | c.1 != 0));
            }
            while facing != 0 {
                let index = facing.trailing_zeros() as usize;
                facing &= facing - 1;
                let (facet, at) = (&run[index], first + index as u32);
                let point = |corner: usize| &self.points[facet.points[corner] as usize];
                let (a, b, c, d) = (point(0), point(1), point(2), point(3));
                if a.1 | b.1 | c.1 | d.1 == 0 {
                    source.face([a.0, b.0, c.0, d.0], facet, at, &mut self.faces);
                } else if a.1 & b.1 & c.1 & d.1 == 0 {
                    self.add_cut(&source, &matrix, facet, at);
                }
            }
        }
    }

    /// Sorts the faces into tiles, which is quicker for all at once.
    pub(super) fn finish(&mut self) {
        self.faces.list_held(|face| face.rect);
    }

    #[inline(always)]
    fn add_cut(&mut self, source: &Source, matrix: &Matrix, facet: &Facet, at: u32) {
        let mut corners = [Vec4::ZERO; 4];
        for (corner, index) in corners.iter_mut().zip(facet.points) {
            *corner = matrix.point(source.placed.facets.points[index as usize]).to_array().into();
        }
        let count = if facet.points[2] == facet.points[3] { 3 } else { 4 };
        clip::cut(&corners[..count], source.projection.extent, &mut self.polygons);
        let polygon = &self.polygons[0];
        for last in 2..polygon.len() {
            let corners = [0, last - 1, last, last].map(|at| polygon[at].as_vec4() / polygon[at].w as f32);
            if corners.iter().all(|corner| corner.is_finite()) {
                source.face(corners.map(|corner| f32x4::from(corner.to_array())), facet, at, &mut self.faces);
            }
        }
    }
}

/// Twice the area between two sides, as seen from the front.
#[inline(always)]
fn area(to_b: f32x4, to_c: f32x4) -> f32 {
    let (to_b, to_c) = (to_b.to_array(), to_c.to_array());
    to_c[0] * to_b[1] - to_c[1] * to_b[0]
}

impl Source<'_> {
    #[inline(always)]
    fn shows(&self, area: f32) -> bool {
        ((area > 1e-6) & self.sides.0) | ((area < -1e-6) & self.sides.1)
    }

    #[inline(always)]
    fn face(&self, [a, b, c, d]: [f32x4; 4], facet: &Facet, index: u32, faces: &mut Bins<Face>) {
        let (to_b, to_c) = (Vec4::from((b - a).to_array()), Vec4::from((c - a).to_array()));
        let area = area(b - a, c - a);
        if !self.shows(area) {
            return;
        }
        let [left, top, ..] = a.fast_min(b).fast_min(c.fast_min(d)).to_array();
        let [right, bottom, nearest, _] = a.fast_max(b).fast_max(c.fast_max(d)).to_array();
        let Some(rect) = Rect::new(Vec2::new(left, top), Vec2::new(right, bottom), self.projection.extent) else {
            return;
        };
        let is_from_behind = area < 0.0;
        let [xs, ys, ..] = f32x4::transpose(if is_from_behind { [a, d, c, b] } else { [a, b, c, d] });
        let slope = Vec2::new(to_b.y * to_c.z - to_c.y * to_b.z, to_c.x * to_b.z - to_b.x * to_c.z) * area.recip();
        let is_speck = (rect.right - rect.left).max(rect.bottom - rect.top) <= SPECK;
        let is_plain = (facet.is_plain | is_speck) && self.placed.instance.texture.is_none();
        let paint = match self.purpose {
            Purpose::Shadow => (!self.placed.has_holes).then(Paint::default),
            Purpose::Opaque if is_plain => Some(plain_paint(self.placed, index, is_from_behind)),
            _ => None,
        };
        let origin = [VARIED | if is_from_behind { FROM_BEHIND } else { 0 } | index, self.index];
        let fill = paint.map_or(origin, |paint| [paint.color, paint.normal]);
        faces.hold(Face { xs, ys, nearness: slope.extend(a.to_array()[2]), nearest, rect, fill });
    }
}
