//! Joins a crowd of clients without scripts to `tidelock serve` of `mods/crowd`, and prints as JSON what each received,
//! and how fresh the entities near its player were.

use std::error::Error;
use std::f64::consts::{PI, TAU};
use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use clap::Parser;
use glam::{DVec2, Vec2, Vec3Swizzles};
use serde_json::{Value, json};
use tidelock_net::session::{Fetching, Guest, GuestEvent, GuestStats, Phase};
use tidelock_net::transport::{Credentials, Identity};
use tidelock_sim::{ActionValue, EntityId, Input, PlayerId, Replica, TICK_RATE, TICK_SECONDS};
use tidelock_vfs::Catalog;

/// Metres within which entities must be fresh.
const NEAR: f64 = 50.0;
/// How stale an entity counts as when the client does not have it at all.
const MISSING_MS: f64 = 10_000.0;
/// A client looks at the world in one tick of so many. It is prime, so that it keeps to no rhythm of the server's.
const TICKS_BETWEEN_LOOKS: u64 = 59;
const WARM_UP: Duration = Duration::from_secs(3);
const LONGEST_JOIN: Duration = Duration::from_secs(120);

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Options {
    /// Where the server listens
    address: SocketAddr,
    /// How many join
    #[arg(long, default_value_t = 32)]
    clients: u64,
    /// How long to measure, once all are in the game
    #[arg(long, default_value_t = 10)]
    seconds: u64,
}

/// The circle that one of the mod's runners keeps to.
struct Orbit {
    id: EntityId,
    center: DVec2,
    radius: f64,
    radians_a_tick: f64,
}

impl Orbit {
    fn of(id: u64) -> Self {
        let (radius, speed) = ((3 + id % 6) as f64, (2 + id % 4) as f64 * if id % 5 < 2 { -1.0 } else { 1.0 });
        let center = DVec2::new(((id - 1) % 100) as f64, ((id - 1) / 100) as f64) * 5.0;
        Self { id: EntityId(id), center, radius, radians_a_tick: speed / radius * TICK_SECONDS }
    }

    fn angle(&self, tick: u64) -> f64 {
        self.id.0 as f64 + self.radians_a_tick * tick as f64
    }

    fn place(&self, tick: u64) -> DVec2 {
        self.center + DVec2::from_angle(self.angle(tick)) * self.radius
    }

    fn is_near(&self, player: DVec2, tick: u64) -> bool {
        self.center.distance(player) <= NEAR + self.radius && self.place(tick).distance(player) <= NEAR
    }

    /// How many ticks before `tick` it was closest to `place`.
    fn ticks_since(&self, place: DVec2, tick: u64) -> f64 {
        ((self.angle(tick) - (place - self.center).to_angle() + PI).rem_euclid(TAU) - PI) / self.radians_a_tick
    }
}

/// One for each near entity at each look.
#[derive(Default)]
struct Samples {
    /// From the last tick at which the client knows how it stood, to the server's newest.
    stale_ms: Vec<f64>,
    /// From when it truly was where it is shown, to the server's newest tick. The delay for interpolation is in this.
    shown_age_ms: Vec<f64>,
    /// From where it is shown, to where it truly was in the tick that is shown.
    error_m: Vec<f64>,
    missing: u64,
}

struct Client {
    number: u64,
    guest: Guest,
    /// Empty until the server's settings have come.
    orbits: Vec<Orbit>,
    owed_ticks: f64,
    ticks: u64,
    samples: Samples,
    last_place: Option<DVec2>,
    walked: f64,
}

impl Client {
    fn join(number: u64, address: SocketAddr, cache: &Path) -> Self {
        let (identity, name) = (Identity::random(), format!("Client {number}"));
        let credentials = Credentials { identity, name, password: String::new(), is_spectator: false };
        let fetching = Fetching { cache_dir: cache.into(), local: Catalog::scan(&[], &[], &[]), most_bytes: 1 << 30 };
        Self {
            number,
            guest: Guest::join(address, credentials, fetching),
            orbits: Vec::new(),
            owed_ticks: 0.0,
            ticks: number,
            samples: Samples::default(),
            last_place: None,
            walked: 0.0,
        }
    }

    fn hear(&mut self, now: Instant) -> Outcome<()> {
        for event in self.guest.poll(now) {
            match event {
                GuestEvent::Game { announcement, .. } => {
                    let count = announcement.settings.get("crowd").and_then(|settings| settings.get("count"));
                    self.orbits = (1..=count.map_or(Ok(10_000), |count| count.parse())?).map(Orbit::of).collect();
                    self.guest.ready();
                }
                GuestEvent::Ended(problem) => return Err(problem.message.into()),
                GuestEvent::Closed(reason) => return Err(format!("the server closed: {reason}").into()),
                _ => {}
            }
        }
        Ok(())
    }

    /// Walks in a circle of 15 m, and looks round now and then.
    fn play(&mut self, elapsed: Duration, server_tick: u64) {
        self.owed_ticks += elapsed.as_secs_f64().min(0.25) * self.guest.speed() * f64::from(TICK_RATE);
        while self.owed_ticks >= 1.0 {
            (self.owed_ticks, self.ticks) = (self.owed_ticks - 1.0, self.ticks + 1);
            let value = ActionValue::Axis2(Vec2::from_angle(self.number as f32 + self.ticks as f32 / 180.0));
            let inputs = [Input::Action { player: PlayerId(0), name: "move".into(), value }];
            if !self.ticks.is_multiple_of(TICKS_BETWEEN_LOOKS) {
                self.guest.tick_unseen(&inputs);
            } else if let Some(seen) = self.guest.tick(&inputs) {
                self.look(&seen.replica, server_tick);
            }
        }
    }

    fn look(&mut self, replica: &Replica, server_tick: u64) {
        let player = replica.players.iter().find(|player| Some(player.id) == self.guest.player());
        let Some(walker) = player.and_then(|player| replica.entity(player.entity?)) else { return };
        let behind = (server_tick as f64 - replica.tick as f64) * TICK_SECONDS;
        let place = walker.position.xz().as_dvec2() + walker.velocity.xz().as_dvec2() * behind;
        self.walked += self.last_place.replace(place).map_or(0.0, |last| last.distance(place));
        let samples = &mut self.samples;
        for orbit in self.orbits.iter().filter(|orbit| orbit.is_near(place, server_tick)) {
            let Some((entity, heard)) = replica.entity(orbit.id).zip(self.guest.heard_tick(orbit.id)) else {
                samples.missing += 1;
                samples.stale_ms.push(MISSING_MS);
                continue;
            };
            let shown = entity.position.xz().as_dvec2();
            samples.stale_ms.push(server_tick.saturating_sub(heard) as f64 * TICK_SECONDS * 1000.0);
            samples.shown_age_ms.push(orbit.ticks_since(shown, server_tick) * TICK_SECONDS * 1000.0);
            samples.error_m.push(shown.distance(orbit.place(replica.tick)));
        }
    }

    fn report(&mut self, before: &GuestStats, seconds: f64) -> Value {
        let (after, samples) = (self.guest.stats(), &mut self.samples);
        json!({
            "received_bytes_a_second": (after.received_bytes - before.received_bytes) as f64 / seconds,
            "sent_bytes_a_second": (after.sent_bytes - before.sent_bytes) as f64 / seconds,
            "samples": samples.stale_ms.len(),
            "missing": samples.missing,
            "stale_ms": summary(&mut samples.stale_ms),
            "shown_age_ms": summary(&mut samples.shown_age_ms),
            "error_m": summary(&mut samples.error_m),
            "late_frames": after.late_frames - before.late_frames,
            "walked_m": self.walked,
        })
    }
}

fn summary(values: &mut [f64]) -> Value {
    values.sort_by(f64::total_cmp);
    json!({ "p50": values.get(values.len() / 2), "p99": values.get(values.len() * 99 / 100), "max": values.last() })
}

/// The newest tick that any client has heard of, so that one which hears nothing does not look fresh.
fn server_tick(clients: &[Client]) -> u64 {
    clients.iter().map(|client| client.guest.stats().server_tick).max().unwrap_or(0)
}

/// Runs frames until `is_over`, which is given the time so far; and returns that time.
fn run(clients: &mut [Client], is_over: impl Fn(&[Client], Duration) -> bool) -> Outcome<Duration> {
    let (began, period) = (Instant::now(), Duration::from_secs(1) / TICK_RATE);
    let (mut last, mut due) = (began, began);
    while !is_over(clients, began.elapsed()) {
        due = (due + period).max(Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut last, now);
        let mut newest = server_tick(clients);
        for client in &mut *clients {
            client.hear(now)?;
            newest = newest.max(client.guest.stats().server_tick);
            client.play(elapsed, newest);
        }
    }
    Ok(began.elapsed())
}

fn main() -> Outcome<()> {
    let (options, cache) = (Options::parse(), tempfile::tempdir()?);
    let mut clients = Vec::new();
    // One by one, so that only the first downloads, and the server takes them for no flood.
    for number in 1..=options.clients {
        clients.push(Client::join(number, options.address, cache.path()));
        let are_in = |clients: &[Client]| clients.iter().all(|client| matches!(client.guest.phase(), Phase::Playing));
        if run(&mut clients, |clients, time| are_in(clients) || time > LONGEST_JOIN)? > LONGEST_JOIN {
            return Err(format!("client {number} did not get into the game").into());
        }
    }
    run(&mut clients, |_, time| time > WARM_UP)?;

    clients.iter_mut().for_each(|client| (client.samples, client.walked) = (Samples::default(), 0.0));
    let before: Vec<_> = clients.iter().map(|client| client.guest.stats()).collect();
    let first_tick = server_tick(&clients);
    let seconds = run(&mut clients, |_, time| time.as_secs() >= options.seconds)?.as_secs_f64();
    if clients.iter().any(|client| client.samples.stale_ms.is_empty() || client.walked < 1.0) {
        return Err("a client did not walk, or had nothing near it: is the server's mod `crowd`?".into());
    }

    let each: Vec<_> = clients.iter_mut().zip(&before).map(|(client, before)| client.report(before, seconds)).collect();
    let all = |part: fn(&Samples) -> &Vec<f64>| {
        summary(&mut clients.iter().flat_map(|client| part(&client.samples)).copied().collect::<Vec<_>>())
    };
    let rates = each.iter().filter_map(|client| client["received_bytes_a_second"].as_f64());
    let report = json!({
        "seconds": seconds,
        "server_ticks_a_second": (server_tick(&clients) - first_tick) as f64 / seconds,
        "received_bytes_a_second": summary(&mut rates.collect::<Vec<_>>()),
        "missing": clients.iter().map(|client| client.samples.missing).sum::<u64>(),
        "stale_ms": all(|samples| &samples.stale_ms),
        "shown_age_ms": all(|samples| &samples.shown_age_ms),
        "error_m": all(|samples| &samples.error_m),
        "clients": each,
    });
    println!("{report:#}");
    Ok(())
}
