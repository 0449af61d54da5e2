//! Heightfields, in patches that are culled apart, each as coarse as its distance allows.

use std::sync::{Arc, Weak};

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use tidelock_assets::Library;
use tidelock_sim::Heightfield;

use super::patches::{LEVELS, Levels, Neighbours, Patch, Survey, is_whole};
use super::placing::{Look, Placed, Spot};
use super::sight::Sight;
use super::{Mesh, within_reach};

/// Once a frame has drawn this many patches, or looked at the second number, farther heightfields are left out.
const MOST_PATCHES: [usize; 2] = [8192, 65_536];
/// Frames for which a mesh that is not drawn is kept.
const PATIENCE: u64 = 120;
/// How many pixels a coarser patch may be off by.
const ERROR: f32 = 1.5;
/// How many pixels wide its cells may be, since colours and shading are only at their corners.
const WIDEST_CELL: f32 = 28.0;

/// A heightfield in the world.
pub(super) struct Field<'a> {
    pub field: &'a Arc<Heightfield>,
    pub spot: Spot,
    pub look: Look,
}

/// Where the upright heightfields of a frame lie, so that those of one size that abut are shaded as one.
#[derive(Default)]
struct Tiling<'a>(FxHashMap<[i64; 4], &'a Arc<Heightfield>>);

impl<'a> Tiling<'a> {
    /// Steps along a side, to which positions are rounded.
    const STEPS: i64 = 64;

    fn key(field: &Heightfield, position: Vec3, [x, z]: [i64; 2]) -> [i64; 4] {
        let steps = (position / field.size * Self::STEPS as f32).round().as_ivec3().as_i64vec3();
        [
            field.size.x.to_bits().into(),
            field.size.z.to_bits().into(),
            steps.x + x * Self::STEPS,
            steps.z + z * Self::STEPS,
        ]
    }

    fn add(&mut self, field: &'a Arc<Heightfield>, position: Vec3) {
        self.0.insert(Self::key(field, position, [0, 0]), field);
    }

    fn around(&self, field: &Heightfield, position: Vec3) -> Neighbours<'a> {
        [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|way| self.0.get(&Self::key(field, position, way)).copied())
    }
}

/// The address of a heightfield, a patch, its levels, and the addresses of the neighbours that it touches.
type MeshKey = (usize, usize, Levels, [usize; 4]);

struct Kept {
    mesh: Arc<Mesh>,
    last_used: u64,
    /// Keeps the addresses from being given to others.
    _fields: [Option<Weak<Heightfield>>; 5],
}

#[derive(Default)]
pub(super) struct Terrains {
    surveys: FxHashMap<usize, (Weak<Heightfield>, Survey)>,
    meshes: FxHashMap<MeshKey, Kept>,
    frame: u64,
}

fn address(field: &Arc<Heightfield>) -> usize {
    Arc::as_ptr(field).addr()
}

/// The coarsest level that looks like the patch, from an eye in its field's space.
fn level_of(patch: &Patch, eye: Vec3, scale: Vec3, sight: &Sight) -> u8 {
    let [low, high] = patch.bounds.map(|corner| corner * scale);
    let pixels = sight.pixels(eye.distance(eye.max(low).min(high)));
    let cell = patch.cell * scale.x.max(scale.z) * pixels;
    let fits =
        |level: &usize| patch.errors[*level] * scale.y * pixels <= ERROR && cell * (1 << *level) as f32 <= WIDEST_CELL;
    (1..LEVELS).take_while(fits).last().unwrap_or(0) as u8
}

impl Terrains {
    /// Makes instances of the patches of a frame.
    pub fn place<'a>(&mut self, mut fields: Vec<Field>, sight: &Sight, library: &Library) -> Placed<'a> {
        self.frame += 1;
        let (mut placed, mut tiling, mut looked_at) = (Placed::default(), Tiling::default(), 0);
        let is_upright = |spot: &Spot| spot.orientation == Quat::IDENTITY && spot.scale == Vec3::ONE;
        fields.retain(|it| is_whole(it.field) && within_reach(it.field.size) && within_reach(it.spot.position));
        fields.iter().filter(|it| is_upright(&it.spot)).for_each(|it| tiling.add(it.field, it.spot.position));
        fields.sort_by_cached_key(|it| it.spot.position.distance(sight.view.eye).to_bits());
        for field in &fields {
            if placed.opaque.len() + placed.translucent.len() >= MOST_PATCHES[0] || looked_at >= MOST_PATCHES[1] {
                let message = "there is too much terrain around the camera, so the farthest heightfields are not drawn";
                library.warn(message, "use fewer points, or bring the fog nearer");
                break;
            }
            let around =
                if is_upright(&field.spot) { tiling.around(field.field, field.spot.position) } else { [None; 4] };
            looked_at += self.place_one(field, &around, sight, &mut placed);
        }
        let patience = if self.meshes.len() > MOST_PATCHES[0] { 1 } else { PATIENCE };
        self.meshes.retain(|_, kept| self.frame - kept.last_used < patience);
        self.surveys.retain(|_, (field, _)| field.strong_count() > 0);
        placed
    }

    /// Returns how many patches it has.
    fn place_one(
        &mut self,
        Field { field, spot, look }: &Field,
        around: &Neighbours,
        sight: &Sight,
        placed: &mut Placed,
    ) -> usize {
        let survey =
            &self.surveys.entry(address(field)).or_insert_with(|| (Arc::downgrade(field), Survey::of(field))).1;
        let (eye, columns) = (spot.orientation.inverse() * (sight.view.eye - spot.position), survey.runs[0].len());
        let level = |at: usize| level_of(&survey.patches[at], eye, spot.scale, sight);
        for (at, patch) in survey.patches.iter().enumerate() {
            let [low, high] = patch.bounds.map(|corner| corner * spot.scale);
            if !sight.matters(spot.position + spot.orientation * low.midpoint(high), low.distance(high) / 2.0) {
                continue;
            }
            let beside = [
                (at % columns > 0).then(|| at - 1),
                (at % columns + 1 < columns).then_some(at + 1),
                at.checked_sub(columns),
                Some(at + columns).filter(|at| *at < survey.patches.len()),
            ];
            // The field's own edges keep every point, so that they meet whatever field lies there.
            let own = level(at);
            let levels = (own, beside.map(|other| other.map_or(0, |other| level(other).min(own))));
            let touched: Neighbours = std::array::from_fn(|side| around[side].filter(|_| beside[side].is_none()));
            let key = (address(field), at, levels, touched.map(|field| field.map_or(0, address)));
            let kept = self.meshes.entry(key).or_insert_with(|| Kept {
                mesh: survey.mesh(field, at, levels, &touched),
                last_used: 0,
                _fields: std::array::from_fn(|side| {
                    touched.get(side).copied().unwrap_or(Some(*field)).map(Arc::downgrade)
                }),
            });
            kept.last_used = self.frame;
            placed.add(kept.mesh.clone(), *spot, look);
        }
        survey.patches.len()
    }
}
