//! What one client is sent, and the sharing of its allowance.

mod cues;
mod entities;
mod library;
mod post;
mod topics;

use glam::Vec3;
use tidelock_sim::{Cue, PlayerView, TICK_RATE};

use self::cues::Cues;
use self::entities::Entities;
use self::library::Library;
use self::post::{Cargo, Fate, Post};
use self::topics::Topics;
use super::packet::{self, Ack, Stamp};
use super::things::Mint;
use super::{Allowance, Outgoing, Source};

/// What the transport spends in a tick on acknowledging the client's packets.
const TICK_OVERHEAD: i64 = 56;
/// The ticks' worth of allowance that can be saved up, and that what is urgent can borrow.
const MOST_SAVED: i64 = 2;
const MOST_BORROWED: i64 = 3;
/// Packets in a tick, while the client's surroundings are on their way.
const MOST_HASTE: f32 = 12.0;

/// One tick of one feed.
struct Round<'a> {
    source: &'a Source,
    view: &'a PlayerView,
    library: &'a mut Library,
    post: &'a mut Post,
    mint: &'a mut Mint,
    /// Counts the feed's ticks.
    clock: u64,
    center: Option<Vec3>,
    distance: f32,
    is_ready: bool,
    /// Bytes for each tick.
    income: i64,
    /// Bytes in hand as the tick began.
    credit: i64,
}

impl Round<'_> {
    fn balance(&self) -> i64 {
        self.credit - self.post.spent()
    }

    fn can_borrow(&self) -> bool {
        self.balance() > -MOST_BORROWED * self.income
    }

    /// Whether even the shares that are kept for topics, cues and far entities must wait.
    fn is_ruined(&self) -> bool {
        self.balance() < -(MOST_BORROWED + 1) * self.income
    }

    /// The ticks for which something should rest after it has taken these bytes, so that it leaves room for the others.
    fn rest_after(&self, bytes: i64) -> u64 {
        (8 * bytes / self.income) as u64
    }
}

/// What one client is sent.
pub struct Feed {
    entities: Entities,
    topics: Topics,
    cues: Cues,
    library: Library,
    post: Post,
    mint: Mint,
    clock: u64,
    credit: i64,
    /// It grows as packets arrive, and shrinks if more than a fifth are lost.
    haste: f32,
    is_ready: bool,
}

impl Default for Feed {
    fn default() -> Self {
        let (entities, topics, cues, library, post) = Default::default();
        let mint = Mint::starting_at(1);
        Self { entities, topics, cues, library, post, mint, clock: 0, credit: 0, haste: 4.0, is_ready: false }
    }
}

impl Feed {
    /// Takes what [`Mirror::ack`](super::Mirror::ack) gave. A false one spoils only what its sender sees.
    pub fn hear(&mut self, ack: &[u8]) {
        if let Ok(ack) = postcard::from_bytes::<Ack>(ack) {
            self.library.hear(ack.bulk);
            self.settle(&ack);
        }
    }

    fn settle(&mut self, ack: &Ack) {
        self.post.settle(ack, |fate, sequence, cargo| {
            self.haste = (self.haste + if fate == Fate::Arrived { 0.25 } else { -1.0 }).clamp(0.0, MOST_HASTE);
            for cargo in cargo {
                match (*cargo, fate) {
                    (Cargo::Entity(news), _) => self.entities.settle(news, fate, sequence),
                    (Cargo::Recipe(id), Fate::Arrived) => self.library.confirm(id),
                    (Cargo::Topic { topic, id }, Fate::Arrived) => self.topics.confirm(topic, id, sequence),
                    (Cargo::Cue(id), Fate::Arrived) => self.cues.confirm(id),
                    (_, Fate::Lost) => {}
                }
            }
        });
    }

    /// Makes this tick's packets. `frame` is the number of the client's last input frame that has been played.
    pub fn send(
        &mut self,
        source: &Source,
        view: &PlayerView,
        frame: u64,
        cues: &[Cue],
        allowance: Allowance,
    ) -> Outgoing {
        if self.post.is_overdue() {
            self.settle(&Ack::default());
        }
        self.is_ready |= self.clock > 0 && self.entities.have_arrived() && self.topics.have_arrived();
        self.clock += 1;
        let steady = i64::from(allowance.bytes_per_second.max(Allowance::LEAST_BYTES_PER_SECOND) / TICK_RATE);
        let is_hasty = !self.is_ready && self.post.has_room();
        let income = if is_hasty { steady.max((self.haste * packet::MOST_BYTES as f32) as i64) } else { steady };
        let credit = (self.credit + income).min(MOST_SAVED * income) - TICK_OVERHEAD;

        let own = view.entity.and_then(|id| source.slot_of(id));
        let center = view.center.or(own.map(|slot| source.marks[slot].position));
        let (clock, is_ready) = (self.clock, self.is_ready);
        let origin = center.unwrap_or_default().round().as_ivec3().to_array();
        self.post.begin(clock, Stamp { tick: source.tick, frame, is_ready, origin });
        self.library.begin(clock);
        let Self { library, post, mint, .. } = self;
        let distance = allowance.distance;
        let round = &mut Round { source, view, library, post, mint, clock, center, distance, is_ready, income, credit };

        self.entities.survey(round, own);
        self.topics.send_authority(round);
        self.entities.send_own(round, own);
        self.topics.send(round);
        self.cues.send(round, cues);
        self.entities.send(round);

        let (balance, state) = (round.balance(), self.post.finish());
        let bulk = self.library.finish(self.post.sequence(), is_ready.then_some(steady));
        let bulk_bytes: i64 = bulk.iter().map(|message| message.len() as i64 + post::OVERHEAD).sum();
        self.credit = if is_hasty { balance.max(0) } else { balance - bulk_bytes.min(steady / 4) };
        Outgoing { state, bulk }
    }
}
