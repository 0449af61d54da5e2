//! Solids that are given point by point.

use std::any::Any;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Memo;
use super::hull::hull;
use crate::limits::{LARGEST, SMALLEST};
use crate::physics::Solid;

/// A convex hull or a mesh, around the origin that its points have.
#[derive(Debug, Serialize, Deserialize)]
pub struct Polyhedron {
    points: Vec<Vec3>,
    /// `None` for the hull of the points.
    triangles: Option<Vec<[u32; 3]>>,
    #[serde(skip)]
    surface: Memo<Result<Surface, String>>,
    #[serde(skip)]
    pub(crate) solid: Memo<Solid>,
    /// Where a renderer keeps what it has made of it.
    #[serde(skip)]
    pub prepared: Memo<Box<dyn Any + Send + Sync>>,
}

/// The triangles of a [`Polyhedron`].
pub struct Surface {
    /// Their corners.
    pub points: Vec<Vec3>,
    /// Indices of points, anticlockwise from outside. There is at least one, and each has an area.
    pub triangles: Vec<[u32; 3]>,
    /// The sides of a box around it that is centred on the origin.
    pub extent: Vec3,
}

impl PartialEq for Polyhedron {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.points == other.points && self.triangles == other.triangles
    }
}

impl Polyhedron {
    /// The most corners of a hull.
    pub const MOST_CORNERS: usize = 256;
    /// The most triangles of a mesh, which may have three times as many points.
    pub const MOST_TRIANGLES: usize = 100_000;

    /// The hull of some points. Of too many, the most telling are kept.
    pub fn hull(mut points: Vec<Vec3>) -> Self {
        if points.len() > Self::MOST_CORNERS && points.iter().all(is_near) {
            points = hull(&points, Self::MOST_CORNERS).map_or_else(Vec::new, |(corners, _)| corners);
        }
        Self::new(points, None)
    }

    /// A mesh, whose triangles are indices of its points.
    pub fn mesh(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self::new(points, Some(triangles))
    }

    fn new(points: Vec<Vec3>, triangles: Option<Vec<[u32; 3]>>) -> Self {
        let (surface, solid, prepared) = Default::default();
        Self { points, triangles, surface, solid, prepared }
    }

    /// Whether it is a hull.
    pub fn is_convex(&self) -> bool {
        self.triangles.is_none()
    }

    /// About how many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.triangles.as_ref().map_or(2 * self.points.len(), |triangles| triangles.len().max(self.points.len() / 3))
    }

    /// Its triangles, or what is wrong with it.
    pub fn surface(&self) -> Result<&Surface, &String> {
        self.surface.get(|| self.survey()).as_ref()
    }

    fn survey(&self) -> Result<Surface, String> {
        if let Some(point) = self.points.iter().find(|point| !is_near(point)) {
            return Err(format!(
                "a shape's points must be within {} m of its origin, but one is {point}",
                LARGEST / 2.0
            ));
        }
        let (points, triangles) = match &self.triangles {
            Some(triangles) => (self.points.clone(), self.sound_triangles(triangles)?),
            None if self.points.len() > Self::MOST_CORNERS => {
                return Err("a convex shape has at most 256 `points`".into());
            }
            None => hull(&self.points, Self::MOST_CORNERS).filter(is_thick).ok_or(
                "a convex shape needs at least 4 `points` that are not all in one plane, or nearly so\n\
                 help: give it some thickness, or make it a `mesh`",
            )?,
        };
        let extent = points.iter().fold(Vec3::splat(SMALLEST), |extent, point| extent.max(2.0 * point.abs()));
        Ok(Surface { points, triangles, extent })
    }

    fn sound_triangles(&self, triangles: &[[u32; 3]]) -> Result<Vec<[u32; 3]>, String> {
        let count = self.points.len();
        if self.triangle_count() > Self::MOST_TRIANGLES {
            return Err("a mesh has at most 100,000 triangles and 300,000 vertices".into());
        }
        if let Some(at) = triangles.iter().position(|corners| corners.iter().any(|&corner| corner as usize >= count)) {
            return Err(format!("triangle {} names a vertex that is not from 1 to {count}", at + 1));
        }
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
            (b - a).cross(c - a).length() > SMALLEST * SMALLEST
        };
        let sound: Vec<_> = triangles.iter().copied().filter(has_area).collect();
        if sound.is_empty() {
            Err("a mesh needs at least one of its `triangles` to have an area".into())
        } else {
            Ok(sound)
        }
    }
}

fn is_near(point: &Vec3) -> bool {
    point.abs().cmple(Vec3::splat(LARGEST / 2.0)).all()
}

/// Whether a hull is a millimetre thick, by its volume over half its area.
fn is_thick((points, triangles): &(Vec<Vec3>, Vec<[u32; 3]>)) -> bool {
    let (volume, area) = triangles.iter().fold((0.0, 0.0), |(volume, area), corners| {
        let [a, b, c] = corners.map(|corner| (points[corner as usize] - points[0]).as_dvec3());
        (volume + a.dot(b.cross(c)) / 6.0, area + (b - a).cross(c - a).length() / 2.0)
    });
    2.0 * volume >= f64::from(SMALLEST) * area
}
