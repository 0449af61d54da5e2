//! A game that tests move by hand, a feed and a mirror, and a link between them that keeps time in ticks.

use std::sync::Arc;

use glam::{Quat, Vec3};
use tidelock_net::replication::{Allowance, Feed, Mirror, Source};
use tidelock_sim::{
    BodyDef, BodyKind, Color, Content, Cue, EntityId, Heightfield, Model, ModelPart, Plain, PlayerId, PlayerView,
    Replica, ReplicaEntity, ReplicaPlayer, Shape, scatter,
};

pub struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    /// From 0 to 1.
    pub fn share(&mut self) -> f32 {
        self.throws += 1;
        scatter(self.seed, self.throws)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f32) as usize
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        (Vec3::new(self.share(), self.share(), self.share()) * 2.0 - 1.0) * reach
    }

    pub fn turn(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector(3.0)).normalize()
    }

    pub fn noise(&mut self, bytes: usize) -> Vec<u8> {
        (0..bytes).map(|_| self.below(256) as u8).collect()
    }
}

/// Delays are in ticks, each way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub loss: f32,
    pub repeats: f32,
    pub delay: u64,
    pub jitter: usize,
}

#[derive(Clone)]
pub enum Parcel {
    State(Vec<u8>),
    Bulk(Vec<u8>),
    Ack(Vec<u8>),
}

pub struct Rig {
    pub game: Replica,
    pub view: PlayerView,
    /// For the next exchange.
    pub cues: Vec<Cue>,
    pub allowance: Allowance,
    pub line: Line,
    pub mirror: Mirror,
    /// Bytes so far, with 64 for the headers of each packet.
    pub bytes: usize,
    /// With a list, all that the server sends is added to it.
    pub tape: Option<Vec<Parcel>>,
    source: Source,
    feed: Feed,
    dice: Dice,
    clock: u64,
    last_bulk: u64,
    under_way: Vec<(u64, Parcel)>,
}

impl Rig {
    pub fn new(seed: u64, line: Line) -> Self {
        let (id, name) = (PlayerId(1), "Ann".into());
        let player =
            ReplicaPlayer { id, name, entity: None, is_spectator: false, score: None, ping: 0, shared: Plain::Nil };
        let (shared, controls, sounds, predicted) = Default::default();
        Self {
            game: Replica { players: vec![player], ..Replica::default() },
            view: PlayerView {
                player: id,
                entity: None,
                center: Some(Vec3::ZERO),
                shared,
                controls,
                sounds,
                predicted,
            },
            cues: Vec::new(),
            allowance: Allowance::default(),
            line,
            mirror: Mirror::default(),
            bytes: 0,
            tape: None,
            source: Source::default(),
            feed: Feed::default(),
            dice: Dice::new(seed),
            clock: 0,
            last_bulk: 0,
            under_way: Vec::new(),
        }
    }

    pub fn clean() -> Self {
        Self::new(0, Line::default())
    }

    pub fn spawn(&mut self, id: u64, position: Vec3) -> &mut ReplicaEntity {
        let at = self.game.entities.partition_point(|entity| entity.id.0 < id);
        self.game.entities.insert(at, ReplicaEntity::at(EntityId(id), "test:thing".into(), position));
        &mut self.game.entities[at]
    }

    /// Runs a tick, in which entities move by their velocities and then `change` has its way.
    pub fn tick(&mut self, change: impl FnOnce(&mut Self)) {
        self.game.tick += 1;
        for entity in &mut self.game.entities {
            (entity.previous_position, entity.previous_orientation) = (entity.position, entity.orientation);
            entity.position += entity.velocity / 60.0;
        }
        change(self);
        self.exchange();
    }

    pub fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.tick(|_| {}));
    }

    /// Runs until the mirror is ready, and says how many ticks that took.
    pub fn fill(&mut self) -> u64 {
        let ready = (1..3000).find(|_| {
            self.run(1);
            self.mirror.is_ready()
        });
        ready.expect("the mirror never got ready")
    }

    /// The bytes that some ticks take.
    pub fn cost(&mut self, ticks: u64, mut change: impl FnMut(&mut Self)) -> usize {
        let before = self.bytes;
        (0..ticks).for_each(|_| self.tick(&mut change));
        self.bytes - before
    }

    pub fn newest(&mut self) -> Replica {
        self.mirror.replica(self.mirror.newest_tick())
    }

    fn post(&mut self, parcel: Parcel) {
        for _ in 0..1 + usize::from(self.dice.share() < self.line.repeats) {
            let due = self.clock + self.line.delay + self.dice.below(self.line.jitter + 1) as u64;
            if self.dice.share() >= self.line.loss {
                self.under_way.push((due, parcel.clone()));
            }
        }
    }

    /// Publishes the game as it is, and delivers what is due.
    pub fn exchange(&mut self) {
        self.clock += 1;
        self.source.update(&self.game);
        let cues = std::mem::take(&mut self.cues);
        let outgoing = self.feed.send(&self.source, &self.view, self.game.tick + 1000, &cues, self.allowance);
        for message in outgoing.bulk {
            self.bytes += message.len() + 64;
            let due = self.clock + self.line.delay + self.dice.below(3 * self.line.jitter + 1) as u64;
            self.last_bulk = self.last_bulk.max(due);
            self.tape.iter_mut().for_each(|tape| tape.push(Parcel::Bulk(message.clone())));
            self.under_way.push((self.last_bulk, Parcel::Bulk(message)));
        }
        for packet in outgoing.state {
            assert!(packet.len() <= 1100);
            self.bytes += packet.len() + 64;
            self.tape.iter_mut().for_each(|tape| tape.push(Parcel::State(packet.clone())));
            self.post(Parcel::State(packet));
        }
        for (_, parcel) in self.under_way.extract_if(.., |(due, _)| *due <= self.clock) {
            match parcel {
                Parcel::State(packet) => self.mirror.hear_state(&packet).unwrap(),
                Parcel::Bulk(message) => self.mirror.hear_bulk(&message).unwrap(),
                Parcel::Ack(ack) => self.feed.hear(&ack),
            }
        }
        self.post(Parcel::Ack(self.mirror.ack()));
    }
}

pub fn text(text: &str) -> Plain {
    Plain::String(text.into())
}

pub fn list(items: impl IntoIterator<Item = Plain>) -> Plain {
    Plain::Table((1..).map(|at: u32| Plain::Number(at.into())).zip(items).collect())
}

pub fn model(shape: Shape) -> Option<Arc<Model>> {
    Some(Model::of(vec![ModelPart::new(Content::Shape(shape), Color([90, 120, 60, 255]))]).into())
}

/// Gives an entity rough terrain, 100 m across.
pub fn lay_ground(entity: &mut ReplicaEntity, side: u32, dice: &mut Dice) {
    let heights = (0..side * side).map(|_| dice.share()).collect();
    let field =
        Heightfield { columns: side, rows: side, size: Vec3::new(100.0, 5.0, 100.0), heights, colors: Vec::new() };
    let shape = Shape::Heightfield(field.into());
    (entity.body, entity.model) = (Some(BodyDef::new(BodyKind::Static, shape.clone()).into()), model(shape));
}
