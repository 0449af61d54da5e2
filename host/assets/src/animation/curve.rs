//! Values between keys.

use crate::Interpolation;

/// Gives `put` each number of the value at `time`, with its index. `values` is laid out as in a [`Track`](crate::Track).
#[inline]
pub(super) fn sample(times: &[f32], values: &[f32], how: Interpolation, time: f32, mut put: impl FnMut(usize, f32)) {
    let (before, after, share) = span(times, time);
    let stride = values.len() / times.len();
    let (from, to) = (&values[before * stride..][..stride], &values[after * stride..][..stride]);
    match how {
        Interpolation::Step => from.iter().enumerate().for_each(|(index, &value)| put(index, value)),
        Interpolation::Linear => {
            (0..stride).for_each(|index| put(index, from[index] + (to[index] - from[index]) * share))
        }
        Interpolation::Cubic => {
            let (width, seconds, rest) = (stride / 3, times[after] - times[before], 1.0 - share);
            let arrived = share * share * (3.0 - 2.0 * share);
            for index in 0..width {
                let (start, end) = (from[width + index], to[width + index]);
                let bulge = from[2 * width + index] * rest - to[index] * share;
                put(index, start + (end - start) * arrived + bulge * seconds * share * rest);
            }
        }
    }
}

/// The keys before and after `time`, and how far it lies between them.
#[inline]
pub(super) fn span(times: &[f32], time: f32) -> (usize, usize, f32) {
    match times.partition_point(|key| *key <= time) {
        0 => (0, 0, 0.0),
        after if after == times.len() => (after - 1, after - 1, 0.0),
        after => (after - 1, after, (time - times[after - 1]) / (times[after] - times[after - 1])),
    }
}

/// One number of a clip that is written as data.
pub(super) struct Curve {
    times: Vec<f32>,
    values: Vec<f32>,
    how: Interpolation,
}

impl Curve {
    /// A curve through at least one key, given as seconds and value in order. With a `period` it joins up with itself.
    /// A cubic one never swings past its keys.
    pub fn new(mut keys: Vec<(f32, f32)>, period: Option<f32>, how: Interpolation) -> Self {
        if let Some(period) = period.filter(|period| keys[keys.len() - 1].0 - keys[0].0 < *period) {
            let shifted = |by: f32| keys.iter().map(move |&(time, value)| (time + by, value));
            let (earlier, later) = (shifted(-period).skip(keys.len().saturating_sub(2)), shifted(period).take(2));
            keys = earlier.chain(shifted(0.0)).chain(later).collect();
        }
        let slope = |from: usize| (keys[from + 1].1 - keys[from].1) / (keys[from + 1].0 - keys[from].0).max(1e-4);
        let tangent = |key: usize| match (key > 0 && key + 1 < keys.len()).then(|| (slope(key - 1), slope(key))) {
            Some((into, out)) if into * out > 0.0 => 2.0 * into * out / (into + out),
            _ => 0.0,
        };
        let values = match how {
            Interpolation::Cubic => (0..keys.len()).flat_map(|key| [tangent(key), keys[key].1, tangent(key)]).collect(),
            _ => keys.iter().map(|key| key.1).collect(),
        };
        Self { times: keys.iter().map(|key| key.0).collect(), values, how }
    }

    pub fn at(&self, time: f32) -> f32 {
        let mut found = 0.0;
        sample(&self.times, &self.values, self.how, time, |_, value| found = value);
        found
    }
}
