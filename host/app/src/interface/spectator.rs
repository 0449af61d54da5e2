//! A spectator's camera, which works in any game: behind each player in turn, or free.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use tidelock_api::FrameTime;
use tidelock_sim::{Cast, Filter, Plain, PlayerId, Probe, Replica, ReplicaEntity, orientation};
use tidelock_view::Camera;

use super::actions::{FLY, HURRY, LOOK, NEXT, OwnActions, PREVIOUS, RISE};

const FOV: f32 = 1.1;
const RADIANS_A_PIXEL: f32 = 0.0022;
const STEEPEST: f32 = 1.5;
/// Metres a second.
const SPEED: f32 = 10.0;
const FAST_SPEED: f32 = 50.0;
/// The camera looks at a point this far above the one whom it follows, from this far away.
const PIVOT_HEIGHT: f32 = 1.2;
const ARM: f32 = 5.0;
/// How quickly it swings in behind them, in parts a second.
const SWING: f32 = 4.0;
/// The seconds between words to the server on where it is: after a change, and in any case.
const SOONEST_WORD: f64 = 0.25;
const LATEST_WORD: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Wish {
    /// Whoever plays.
    Anyone,
    Follow(PlayerId),
    Fly,
}

pub(super) struct Spectator {
    wish: Wish,
    eye: Vec3,
    /// The yaw and pitch that the spectator has chosen. While following, the yaw counts from `heading`.
    turn: Vec2,
    /// The yaw of the one who is followed, smoothed; 0 in flight.
    heading: f32,
    /// Whether it has flown, or found an entity to follow.
    has_moved: bool,
    probe: Probe,
    /// What the server was last told, and how many seconds ago.
    told: (Plain, f64),
}

impl Default for Spectator {
    fn default() -> Self {
        Self {
            wish: Wish::Anyone,
            eye: Vec3::new(0.0, 10.0, 20.0),
            turn: Vec2::new(0.0, -0.35),
            heading: 0.0,
            has_moved: false,
            probe: Probe::default(),
            told: (Plain::Nil, LATEST_WORD),
        }
    }
}

impl Spectator {
    pub fn followed(&self) -> Option<PlayerId> {
        if let Wish::Follow(player) = self.wish { Some(player) } else { None }
    }

    /// Moves the camera on by a frame. Until it has somewhere to be, the scripts' camera is better.
    pub fn steer(&mut self, replica: &Replica, actions: &mut OwnActions, time: FrameTime) -> Option<Camera> {
        let flight = actions.push(FLY).clamp_length_max(1.0).extend(actions.push(RISE).x.clamp(-1.0, 1.0));
        self.choose(replica, actions, flight != Vec3::ZERO);
        let (look, dt) = (actions.push(LOOK) * RADIANS_A_PIXEL, time.real_dt.min(0.25) as f32);
        self.turn = Vec2::new((self.turn.x - look.x) % TAU, (self.turn.y + look.y).clamp(-STEEPEST, STEEPEST));
        let player = replica.players.iter().find(|player| Some(player.id) == self.followed());
        // One who is dead, or still out of sight, leaves the camera where it is.
        if let Some(entity) = player.and_then(|player| replica.entity(player.entity?)) {
            self.follow(replica, entity, time.blend, dt);
            self.has_moved = true;
        }
        let forward = self.forward();
        let way = forward * flight.y + forward.cross(Vec3::Y).normalize_or_zero() * flight.x + Vec3::Y * flight.z;
        self.eye += way * dt * if actions.is_held(HURRY) { FAST_SPEED } else { SPEED };
        self.has_moved |= flight != Vec3::ZERO;
        // Far enough that the direction keeps its precision far from the origin.
        self.has_moved.then(|| Camera::new(self.eye, self.eye + forward * self.eye.length().max(1.0), FOV))
    }

    /// Where it is, if the server is to be told now.
    pub fn word_for_server(&mut self, elapsed: f64) -> Option<Plain> {
        let place = self.followed().map_or(Plain::Vector(self.eye.round()), |player| Plain::Number(player.0.into()));
        self.told.1 += elapsed;
        let is_due = self.told.1 >= if place == self.told.0 { LATEST_WORD } else { SOONEST_WORD };
        is_due.then(|| self.told = (place.clone(), 0.0)).map(|()| place)
    }

    fn forward(&self) -> Vec3 {
        orientation(Vec3::new(self.turn.y, self.turn.x + self.heading, 0.0)) * Vec3::NEG_Z
    }

    fn choose(&mut self, replica: &Replica, actions: &mut OwnActions, is_flying: bool) {
        let players: Vec<_> = replica.players.iter().filter(|it| !it.is_spectator).map(|it| it.id).collect();
        let (current, [is_next, is_previous]) = (self.followed(), [NEXT, PREVIOUS].map(|it| actions.take_press(it)));
        let next = players.iter().find(|id| Some(**id) > current).or(players.first());
        let previous = players.iter().rfind(|id| Some(**id) < current).or(players.last());
        let is_lost = self.wish != Wish::Fly && current.is_none_or(|id| !players.contains(&id));
        let wish = match () {
            () if is_flying => Wish::Fly,
            () if is_previous => previous.copied().map_or(Wish::Anyone, Wish::Follow),
            () if is_next || is_lost => next.copied().map_or(Wish::Anyone, Wish::Follow),
            () => self.wish,
        };
        if std::mem::replace(&mut self.wish, wish) != wish {
            let yaw = self.turn.x + self.heading;
            (self.turn.x, self.heading) = if self.followed().is_some() { (0.0, yaw) } else { (yaw, 0.0) };
        }
    }

    fn follow(&mut self, replica: &Replica, entity: &ReplicaEntity, blend: f32, dt: f32) {
        let (position, facing) = entity.pose(blend);
        let ahead = facing * Vec3::NEG_Z;
        let lag = ((-ahead.x).atan2(-ahead.z) - self.heading + PI).rem_euclid(TAU) - PI;
        let (heading, pivot) = (self.heading + lag * (1.0 - (-SWING * dt).exp()), position + Vec3::Y * PIVOT_HEIGHT);
        if !heading.is_finite() || !pivot.is_finite() {
            return;
        }
        self.heading = heading % TAU;
        let cast = Cast { origin: pivot, direction: -self.forward(), distance: ARM, radius: 0.25 };
        let filter = Filter { ignore: vec![entity.id], only_static: true, ..Filter::default() };
        let reach = self.probe.bodies(replica, blend, cast, &filter).map_or(ARM, |hit| hit.distance);
        self.eye = pivot + cast.direction * reach;
    }
}
