//! Time of day, weather and wind. Every value is a function of game time, in seconds, so a tick has nothing to do.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use glam::{DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Color, between, scatter, wander};

/// Seconds that the ground takes to get wet through, and to dry.
const SOAKING: f64 = 10.0;
const DRYING: f64 = 60.0;

/// The most seconds of a change, or of a day.
const LONGEST: f64 = 1e9;

/// A value that moves evenly to another, and stays there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Ramp<T> {
    from: T,
    to: T,
    start: f64,
    end: f64,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Ramp<T> {
    fn still(value: T) -> Self {
        Self { from: value, to: value, start: 0.0, end: 0.0 }
    }

    /// How much of the way it has come, unless it has arrived.
    fn share(&self, time: f64) -> Option<f64> {
        (time < self.end && self.start < self.end).then(|| (time - self.start).max(0.0) / (self.end - self.start))
    }

    fn at(&self, time: f64) -> T {
        self.share(time).map_or(self.to, |share| self.from + (self.to - self.from) * share)
    }

    /// The integral since its start.
    fn sum(&self, time: f64) -> T {
        (self.from + self.at(time)) * ((time.min(self.end) - self.start) / 2.0) + self.to * (time - self.end).max(0.0)
    }

    fn check(&self, check: impl Fn(T) -> Result<(), String>) -> Result<(), String> {
        between("start", self.start, 0.0, 1e15).and(between("end", self.end, self.start, 1e15))?;
        check(self.to).and(check(self.from))
    }
}

/// Time of day, weather and wind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weather {
    /// Hours since the first day's midnight. From the ramp's end they pass by `day_length`.
    hours: Ramp<f64>,
    day_length: f64,
    sun_heading: Ramp<f64>,
    clouds: Ramp<f64>,
    rain: Ramp<f64>,
    /// At the start of `rain`.
    wetness: f64,
    fog_distance: Ramp<f64>,
    wind: Ramp<DVec3>,
    /// At the start of `wind`.
    drift: DVec3,
    gusts: Ramp<f64>,
    lightning: Ramp<f64>,
    sea_level: Option<Ramp<f64>>,
    sea_color: Color,
}

/// New values for some of the weather. Each is what [`Weather`]'s function of the same name gives.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct WeatherChange {
    pub time_of_day: Option<f64>,
    pub day_length: Option<f64>,
    pub sun_heading: Option<f64>,
    pub clouds: Option<f64>,
    pub rain: Option<f64>,
    pub fog_distance: Option<f64>,
    pub steady_wind: Option<Vec3>,
    pub gusts: Option<f64>,
    pub lightning: Option<f64>,
    pub sea_level: Option<Option<f64>>,
    pub sea_color: Option<Color>,
}

/// A stroke of lightning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    /// When it struck.
    pub time: f64,
    /// What tells it from all others.
    pub seed: u64,
}

impl Default for Weather {
    /// A fine, still morning that lasts.
    fn default() -> Self {
        Self {
            hours: Ramp::still(9.5),
            day_length: 0.0,
            sun_heading: Ramp::still(0.0),
            clouds: Ramp::still(0.0),
            rain: Ramp::still(0.0),
            wetness: 0.0,
            fog_distance: Ramp::still(300.0),
            wind: Ramp::still(DVec3::ZERO),
            drift: DVec3::ZERO,
            gusts: Ramp::still(0.3),
            lightning: Ramp::still(0.0),
            sea_level: None,
            sea_color: Color([24, 84, 112, 255]),
        }
    }
}

impl Weather {
    /// Starts a change at `time` that takes `seconds`. If any of it is out of range, nothing changes.
    pub fn change(&mut self, change: &WeatherChange, time: f64, seconds: f64) -> Result<(), String> {
        between("seconds", seconds, 0.0, LONGEST)?;
        let (start, end, mut next) = (time, time + seconds, self.clone());
        let ramp = |from, to| Ramp { from, to, start, end };
        let hours = self.hours(time);
        if let Some(hour) = change.time_of_day {
            between("time_of_day", hour, 0.0, 24.0)?;
            let today = (hours / 24.0).floor() * 24.0 + hour;
            next.hours = ramp(hours, if seconds > 0.0 && today < hours { today + 24.0 } else { today });
        } else if change.day_length.is_some() && time >= self.hours.end {
            next.hours = Ramp { end: time, ..ramp(hours, hours) };
        }
        for (value, to) in [
            (&mut next.sun_heading, change.sun_heading),
            (&mut next.clouds, change.clouds),
            (&mut next.rain, change.rain),
            (&mut next.gusts, change.gusts),
            (&mut next.lightning, change.lightning),
        ] {
            *value = to.map_or(*value, |to| ramp(value.at(time), to));
        }
        if change.rain.is_some() {
            // A game that begins in rain begins wet.
            next.wetness = if time > 0.0 { self.wetness(time) } else { next.soaked(time) };
        }
        if let Some(wind) = change.steady_wind {
            (next.drift, next.wind) =
                (self.drift(time), Ramp { from: self.wind.at(time), to: wind.into(), start, end });
        }
        next.fog_distance = change.fog_distance.map_or(self.fog_distance, |to| ramp(self.fog_distance(time), to));
        let tide = |to: f64| ramp(self.sea_level(time).unwrap_or(to), to);
        next.sea_level = change.sea_level.map_or(self.sea_level, |level| level.map(tide));
        next.day_length = change.day_length.unwrap_or(self.day_length);
        next.sea_color = change.sea_color.unwrap_or(self.sea_color);
        next.check().map(|()| *self = next)
    }

    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        for (name, ramp, least, most) in [
            ("time_of_day", Some(self.hours), 0.0, 1e18),
            ("sun_heading", Some(self.sun_heading), -1e3, 1e3),
            ("clouds", Some(self.clouds), 0.0, 1.0),
            ("rain", Some(self.rain), 0.0, 1.0),
            ("fog_distance", Some(self.fog_distance), 0.0, 1e9),
            ("gusts", Some(self.gusts), 0.0, 1.0),
            ("lightning", Some(self.lightning), 0.0, 60.0),
            ("sea_level", self.sea_level, -1e7, 1e7),
        ] {
            ramp.map_or(Ok(()), |ramp| ramp.check(|value| between(name, value, least, most)))?;
        }
        self.wind.check(|wind| between("wind", wind.length(), 0.0, 200.0))?;
        between("wetness", self.wetness, 0.0, 1.0).and(between("drift", self.drift.length(), 0.0, 1e18))?;
        if self.day_length == 0.0 { Ok(()) } else { between("day_length", self.day_length, 1.0, LONGEST) }
    }

    fn hours(&self, time: f64) -> f64 {
        let passed =
            if self.day_length > 0.0 { (time - self.hours.end).max(0.0) * 24.0 / self.day_length } else { 0.0 };
        self.hours.at(time) + passed
    }

    /// Hours since midnight.
    pub fn time_of_day(&self, time: f64) -> f64 {
        self.hours(time) % 24.0
    }

    /// Which day it is, from 1.
    pub fn day(&self, time: f64) -> i64 {
        (self.hours(time) / 24.0) as i64 + 1
    }

    /// Seconds from one midnight to the next; 0 while the clock stands still.
    pub fn day_length(&self) -> f64 {
        self.day_length
    }

    /// The yaw by which the sun's path is turned.
    pub fn sun_heading(&self, time: f64) -> f64 {
        self.sun_heading.at(time)
    }

    /// Toward the sun, of length 1. Unless turned, it rises at 6 in +X, and leans to +Z at noon.
    pub fn sun_direction(&self, time: f64) -> Vec3 {
        let turn = Vec2::from_angle((self.time_of_day(time) as f32 - 6.0) / 24.0 * TAU);
        Quat::from_rotation_y(self.sun_heading(time) as f32) * Vec3::new(turn.x, turn.y * 0.84, turn.y * 0.5426)
    }

    /// From 0 by night to 1 by day.
    pub fn daylight(&self, time: f64) -> f32 {
        (self.sun_direction(time).y / 0.3 + 0.5).clamp(0.0, 1.0)
    }

    /// How much of the sky is cloud, from 0 to 1.
    pub fn clouds(&self, time: f64) -> f64 {
        self.clouds.at(time)
    }

    /// From 0 to 1, a downpour.
    pub fn rain(&self, time: f64) -> f64 {
        self.rain.at(time)
    }

    /// How wet this rain would make things in the end.
    fn soaked(&self, time: f64) -> f64 {
        (self.rain(time) * 2.0).min(1.0)
    }

    /// How wet things are, from 0 to 1. It lags behind the rain.
    pub fn wetness(&self, time: f64) -> f64 {
        let passed = (time - self.rain.start).max(0.0);
        self.soaked(time).clamp(self.wetness - passed / DRYING, self.wetness + passed / SOAKING)
    }

    /// Metres at which fog hides everything; 0 for no fog. It is the fog's density that changes evenly.
    pub fn fog_distance(&self, time: f64) -> f64 {
        let Ramp { from, to, .. } = self.fog_distance;
        let Some(share) = self.fog_distance.share(time) else { return to };
        let density = |distance: f64| if distance > 0.0 { distance.max(1e-3).recip() } else { 0.0 };
        let density = density(from) + (density(to) - density(from)) * share;
        if density > 1e-9 { density.recip().min(1e9) } else { 0.0 }
    }

    /// Metres a second, without gusts.
    pub fn steady_wind(&self, time: f64) -> Vec3 {
        self.wind.at(time).as_vec3()
    }

    /// The share of its speed by which the wind rises and falls.
    pub fn gusts(&self, time: f64) -> f64 {
        self.gusts.at(time)
    }

    /// Metres a second, with gusts.
    pub fn wind(&self, time: f64) -> Vec3 {
        let (steady, gusts) = (self.steady_wind(time), self.gusts(time) as f32);
        let surge = wander(1, time * 0.35) * 0.7 + wander(2, time * 1.3) * 0.3;
        steady * (1.0 + surge * gusts) + steady.cross(Vec3::Y) * (wander(3, time * 0.3) * gusts * 0.4)
    }

    /// How far the steady wind has blown since the game began.
    pub fn drift(&self, time: f64) -> DVec3 {
        self.drift + self.wind.sum(time)
    }

    /// Strikes a minute, on average.
    pub fn lightning(&self, time: f64) -> f64 {
        self.lightning.at(time)
    }

    /// The lightning that has struck in this whole second so far.
    pub fn strike(&self, time: f64) -> Option<Strike> {
        let seed = time as u64;
        let struck = time.floor() + f64::from(scatter(5, seed)) * 0.5;
        (f64::from(scatter(4, seed)) * 60.0 < self.lightning(struck) && struck <= time)
            .then_some(Strike { time: struck, seed })
    }

    /// How bright lightning is, from 0 to 1. Each strike flares twice.
    pub fn flash(&self, time: f64) -> f32 {
        let flare = |age: f64| if age >= 0.0 { (1.0 - age / 0.2).max(0.0) as f32 } else { 0.0 };
        self.strike(time).map_or(0.0, |strike| flare(time - strike.time).max(flare(time - strike.time - 0.22) * 0.7))
    }

    /// The height of the sea, if there is one.
    pub fn sea_level(&self, time: f64) -> Option<f64> {
        self.sea_level.map(|level| level.at(time))
    }

    /// The sea's colour where it is deep.
    pub fn sea_color(&self) -> Color {
        self.sea_color
    }
}
