//! Which entities a client has, and which of them it hears of next.

mod links;

use std::collections::VecDeque;

use glam::Vec3;
use tidelock_sim::EntityId;

use self::links::Link;
use super::Round;
use super::post::{Cargo, Fate};
use crate::replication::packet::{Notice, Update};
use crate::replication::pose::Grain;
use crate::replication::source::{BLOCK, Mark};
use crate::replication::{MOST_CARRIERS, MOST_ENTITIES};

/// Within so many metres, a change is urgent once it has waited so many ticks.
const NEAR: f32 = 51.0;
const NEAR_TICKS: u64 = 5;
/// Beyond so many metres, an entity that only goes on moving is looked at once in so many ticks.
const FAR: f32 = 2.0 * NEAR;
const FAR_TICKS: u64 = 4;
/// Whether an entity at rest is in reach is asked once in so many ticks.
const REVIEW: u64 = 16;
/// After the player has moved so many metres in a tick, it is asked of all.
const LEAP: f32 = 20.0;
/// An entity stays until it is this much farther than it came at.
const SLACK: f32 = 1.1;
/// For priority, one that has just come into reach has waited so many ticks.
const HEAD_START: u64 = 60;

/// What a packet said of entities.
#[derive(Clone, Copy)]
pub enum News {
    /// An entity as of this version; 0 if some of it was held back.
    Update {
        slot: u32,
        version: u64,
    },
    Thing {
        slot: u32,
        aspect: u8,
        id: u64,
    },
    Gone(Gone),
}

#[derive(Clone, Copy)]
pub struct Gone {
    id: EntityId,
    /// What packets before this one said of it no longer holds.
    sequence: u64,
}

/// The part of a link that each tick looks at.
#[derive(Clone, Copy)]
struct Pace {
    /// The version that the client has or is getting. No change is newer than [`Self::CLOSED`]'s.
    sent: u64,
    /// The clock as it was last sent, ahead by [`HEAD_START`]; and the clock before which it is not sent again.
    last: u64,
    wakes: u64,
}

impl Pace {
    const CLOSED: Self = Self { sent: u64::MAX, last: 0, wakes: 0 };

    fn is_open(&self) -> bool {
        self.sent != u64::MAX
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    priority: f32,
    distance: f32,
    slot: u32,
}

#[derive(Default)]
pub struct Entities {
    /// These two are by slot.
    paces: Vec<Pace>,
    links: Vec<Link>,
    /// By block, a bit for each slot that was beyond [`FAR`] when it was last looked at.
    far: Vec<u64>,
    open: usize,
    /// How many the client must still get before it is ready.
    awaited: usize,
    gone: VecDeque<Gone>,
    urgent: Vec<Candidate>,
    others: Vec<Candidate>,
    /// Lower priorities had no chance in the last tick, and are not listed.
    cutoff: f32,
    /// Bytes that the others may have, however much is urgent.
    reserve: i64,
    /// As of the last survey.
    version: u64,
    outlook: Option<(Option<Vec3>, f32)>,
}

/// Leaves the `count` highest, highest first.
fn keep_highest(candidates: &mut Vec<Candidate>, count: usize) {
    let order = |a: &Candidate, b: &Candidate| b.priority.total_cmp(&a.priority);
    if candidates.len() > count {
        candidates.select_nth_unstable_by(count, order);
        candidates.truncate(count);
    }
    candidates.sort_unstable_by(order);
}

impl Entities {
    pub fn have_arrived(&self) -> bool {
        self.awaited == 0
    }

    pub fn settle(&mut self, news: News, fate: Fate, sequence: u64) {
        match (news, fate) {
            (News::Update { slot, version }, Fate::Arrived) => {
                self.awaited -= usize::from(self.links[slot as usize].confirm(version, sequence));
            }
            (News::Update { slot, .. }, Fate::Lost) => {
                if let Some(version) = self.links[slot as usize].fall_back(sequence) {
                    self.paces[slot as usize].sent = version;
                }
            }
            (News::Thing { slot, aspect, id }, Fate::Arrived) => {
                self.links[slot as usize].build_on(aspect, id, sequence)
            }
            (News::Gone(gone), Fate::Lost) => self.gone.push_back(gone),
            (News::Thing { .. }, Fate::Lost) | (News::Gone(_), Fate::Arrived) => {}
        }
    }

    fn close(&mut self, slot: usize, sequence: u64) {
        let link = std::mem::take(&mut self.links[slot]);
        self.gone.extend(link.id.filter(|_| link.was_sent()).map(|id| Gone { id, sequence }));
        (self.paces[slot], self.open) = (Pace::CLOSED, self.open - 1);
        self.awaited -= usize::from(link.is_awaited);
    }

    fn open(&mut self, round: &Round, slot: usize, is_awaited: bool) {
        let Some(id) = round.source.entries[slot].id.filter(|_| self.open + self.gone.len() < MOST_ENTITIES) else {
            return;
        };
        self.links[slot] = Link::new(id, round.post.sequence(), is_awaited);
        (self.paces[slot], self.open) = (Pace { sent: 0, last: round.clock, wakes: 0 }, self.open + 1);
        self.awaited += usize::from(is_awaited);
    }

    /// Opens and closes links, and lists the entities that have changed.
    pub fn survey(&mut self, round: &Round, own: Option<usize>) {
        let (source, clock, sequence) = (round.source, round.clock, round.post.sequence());
        self.paces.resize(source.marks.len(), Pace::CLOSED);
        self.links.resize_with(source.marks.len(), Link::default);
        self.far.resize(source.marks.len().div_ceil(BLOCK), 0);
        self.urgent.clear();
        self.others.clear();
        let has_leapt = self.outlook.replace((round.center, round.distance)).is_none_or(|(center, distance)| {
            let step = center.zip(round.center).map(|(from, to)| from.distance(to));
            distance != round.distance || step.map_or(center != round.center, |step| step > LEAP)
        });
        let is_awaited = has_leapt && !round.is_ready && (clock == 1 || self.awaited > 0 && clock < HEAD_START);
        let seen = std::mem::replace(&mut self.version, source.version);
        for (block, marks) in source.marks.chunks(BLOCK).enumerate() {
            let (turn, mut far) = (block as u64 + clock, self.far[block]);
            let is_reviewed = has_leapt || turn.is_multiple_of(REVIEW);
            let mut due = u64::MAX >> (BLOCK - marks.len());
            if far != 0 && !is_reviewed && !turn.is_multiple_of(FAR_TICKS) {
                let own = own.filter(|own| own / BLOCK == block).map_or(0, |own| 1 << (own % BLOCK));
                due &= !far | source.stirred_after(block, seen) | own;
            }
            while due != 0 {
                let bit = due.trailing_zeros() as usize;
                due &= due - 1;
                let (slot, mark) = (block * BLOCK + bit, &marks[bit]);
                if !is_reviewed && mark.changed <= seen && mark.changed <= self.paces[slot].sent && Some(slot) != own {
                    continue;
                }
                if mark.stirred > seen && self.paces[slot].is_open() && self.links[slot].id != source.entries[slot].id {
                    self.close(slot, sequence);
                }
                // A player who is nowhere sees all, and all alike.
                let distance =
                    round.center.map_or(0.0, |center| (mark.position.distance(center) - mark.radius).max(0.0));
                far = far & !(1 << bit) | u64::from(distance > FAR) << bit;
                let reach = if mark.is_ordinary { mark.reach.max(round.distance) } else { mark.reach };
                match self.paces[slot].is_open() {
                    true if distance > reach * SLACK + 1.0 && Some(slot) != own => self.close(slot, sequence),
                    false if distance <= reach || Some(slot) == own => self.open(round, slot, is_awaited),
                    _ => {}
                }
                self.list(slot, mark, distance, clock);
            }
            self.far[block] = far;
        }
    }

    #[inline]
    fn list(&mut self, slot: usize, mark: &Mark, distance: f32, clock: u64) {
        let pace = &self.paces[slot];
        if mark.changed <= pace.sent || clock < pace.wakes {
            return;
        }
        let (age, slot) = (clock + HEAD_START - pace.last, slot as u32);
        // Each has its own turn, so that they do not all fall due together.
        if distance <= NEAR && (age >= NEAR_TICKS || (u64::from(slot) + clock).is_multiple_of(NEAR_TICKS)) {
            return self.urgent.push(Candidate { priority: age as u32 as f32 - distance / NEAR, distance, slot });
        }
        // What a class has asked to have sent from afar counts as being no farther than a few hundred metres.
        let felt = distance.clamp(20.0, if mark.reach > 0.0 { 200.0 } else { 2000.0 });
        let weight = match pace.sent {
            0 => 16.0,
            sent if mark.stirred > sent => 4.0,
            _ => 1.0,
        };
        let age = age as u32 as f32;
        let priority = age * weight / (felt * felt);
        if priority >= self.cutoff && age * weight * NEAR >= distance.min(6.0 * NEAR) {
            self.others.push(Candidate { priority, distance, slot });
        }
    }

    fn send_one(&mut self, round: &mut Round, slot: usize, grain: Grain) {
        let (pace, before) = (&mut self.paces[slot], round.post.spent());
        if round.source.marks[slot].changed <= pace.sent || round.clock < pace.wakes {
            return;
        }
        let is_whole = self.links[slot].send(round, slot, grain);
        let rest = round.rest_after(round.post.spent() - before).clamp(1, NEAR_TICKS);
        let is_waiting = is_whole.is_none() || is_whole == Some(false) && !round.source.entries[slot].is_moving;
        pace.wakes = round.clock + if is_waiting { rest.max(3) } else { rest };
        if let Some(is_whole) = is_whole {
            pace.last = round.clock + HEAD_START;
            pace.sent = if is_whole { round.source.version } else { self.links[slot].acknowledged() };
        }
    }

    /// Sends the player's own entity, and what it rides on.
    pub fn send_own(&mut self, round: &mut Round, own: Option<usize>) {
        let source = round.source;
        let carrier = |slot: &usize| source.slot_of(source.entries[*slot].frame.carrier?);
        for slot in std::iter::successors(own, carrier).take(MOST_CARRIERS + 1) {
            if !round.is_ruined() || self.paces[slot].last + NEAR_TICKS <= round.clock + HEAD_START {
                self.send_one(round, slot, Grain::Exact);
            }
        }
    }

    fn send_candidate(&mut self, round: &mut Round, Candidate { slot, distance, .. }: Candidate, is_short: bool) {
        let grain = match if is_short { 4.0 * distance } else { distance } {
            ..20.0 => Grain::Fine,
            ..120.0 => Grain::Medium,
            _ => Grain::Coarse,
        };
        self.send_one(round, slot as usize, grain);
    }

    /// Says which have gone, then sends what is urgent, then spends what is left on the others.
    pub fn send(&mut self, round: &mut Round) {
        let limit = round.post.spent() + round.income / 2;
        while let Some(gone) = self.gone.pop_front_if(|_| round.post.spent() < limit && !round.is_ruined()) {
            round.post.make_room([], Notice::MOST_BYTES);
            let notice = Notice::Gone { id: gone.id, age: round.post.sequence() - gone.sequence };
            round.post.notice(notice, Cargo::Entity(News::Gone(gone)));
        }
        let (mut urgent, mut others) = (std::mem::take(&mut self.urgent), std::mem::take(&mut self.others));
        let is_short = round.is_ready && round.credit < 0;
        keep_highest(&mut urgent, round.income as usize);
        for candidate in &urgent {
            if round.can_borrow() {
                self.send_candidate(round, *candidate, is_short);
            }
        }

        self.reserve = self.reserve.min(0) + round.income / 16;
        let (listed, before, bytes) = (others.len(), round.post.spent(), round.balance().max(self.reserve));
        keep_highest(&mut others, bytes.max(0) as usize / 4 + 16);
        let mut tried = 0;
        for candidate in &others {
            let left = before + bytes - round.post.spent();
            // A further packet is not begun for a few bytes, unless the reserve is all that there is.
            if left <= 0 || !round.post.fits(Update::MOST_BYTES) && left < 256 && (tried > 0 || !is_short) {
                break;
            }
            self.send_candidate(round, *candidate, is_short);
            tried += 1;
        }
        self.reserve = if bytes > self.reserve.max(0) { 0 } else { self.reserve - (round.post.spent() - before) };
        self.cutoff = match others.get(tried) {
            Some(next) => next.priority * 0.9,
            None if tried < listed => self.cutoff,
            None => self.cutoff / 2.0,
        };
        (self.urgent, self.others) = (urgent, others);
    }
}
