//! Percentiles of times.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::TimeStats;
use crate::report::milliseconds;

/// The lengths of any number of ticks or frames, in bounded memory.
#[derive(Debug, Default)]
pub(crate) struct Histogram {
    /// By the upper half of the bits of the time as an `f32`, which orders like the time.
    buckets: BTreeMap<u32, u64>,
    count: u64,
    total: f64,
    max: f64,
}

impl Histogram {
    pub fn add(&mut self, time: Duration) {
        let time = milliseconds(time);
        *self.buckets.entry((time as f32).to_bits() >> 16).or_default() += 1;
        self.count += 1;
        self.total += time;
        self.max = self.max.max(time);
    }

    pub fn times(&self) -> TimeStats {
        let mean = self.total / self.count.max(1) as f64;
        TimeStats { mean, p50: self.percentile(50), p99: self.percentile(99), max: self.max }
    }

    fn percentile(&self, percent: u64) -> f64 {
        let mut seen = 0;
        let bucket = self.buckets.iter().find(|&(_, count)| {
            seen += count;
            seen * 100 >= self.count * percent
        });
        bucket.map_or(0.0, |(bits, _)| f64::from(f32::from_bits(bits << 16 | 0x8000)).min(self.max))
    }
}
