//! A scene that is ready to draw.

use super::decals::Decals;
use super::geometry::{Geometry, Placed};
use super::grid::Bins;
use super::lamps::Lamps;
use super::lens::Lens;
use super::light::Lighting;
use super::mist::Mists;
use super::sprites::Billboard;
use super::texture::Filter;
use super::water::Waters;

/// All that tiles are drawn from, sorted by the tiles that it touches.
pub(super) struct World<'a> {
    pub lens: &'a Lens,
    pub lighting: Lighting<'a>,
    pub filter: Filter,
    pub opaque: (&'a Geometry, &'a [Placed<'a>]),
    pub translucent: (&'a Geometry, &'a [Placed<'a>]),
    pub lamps: &'a Lamps,
    pub decals: Decals<'a>,
    pub mists: &'a Mists,
    pub waters: &'a Waters,
    pub sprites: Bins<Billboard<'a>>,
}
