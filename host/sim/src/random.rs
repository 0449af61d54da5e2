//! Seeded streams of random numbers, and noise. Saves and replays depend on the exact numbers, so they are fixed here.

/// Scatters numbers evenly from 0 to 1. The same two always give the same, so it is no draw from a random stream.
pub fn scatter(seed: u64, index: u64) -> f32 {
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ index.wrapping_add(1).wrapping_mul(0xd1b5_4a32_d192_ed03);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 40) as f32 / (1 << 24) as f32
}

/// Wanders smoothly between -1 and 1, and turns about once as `at` grows by 1.
pub fn wander(seed: u64, at: f64) -> f32 {
    let (step, share) = (at.floor() as i64 as u64, (at - at.floor()) as f32);
    let (from, to) = (scatter(seed, step), scatter(seed, step.wrapping_add(1)));
    (from + (to - from) * share * share * (3.0 - 2.0 * share)) * 2.0 - 1.0
}

/// One stream: the xoshiro256** generator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random([u64; 4]);

impl Random {
    /// The stream of that name in a game with that seed.
    pub fn new(seed: u64, stream: &str) -> Self {
        let digest = blake3::Hasher::new().update(&seed.to_le_bytes()).update(stream.as_bytes()).finalize();
        let (words, _) = digest.as_bytes().as_chunks();
        Self(std::array::from_fn(|index| u64::from_le_bytes(words[index])))
    }

    /// Continues a stream from its [`state`](Self::state).
    pub fn from_state(state: [u64; 4]) -> Self {
        // No stream reaches all zeros, and from there `range` would never return.
        if state == [0; 4] { Self::new(0, "") } else { Self(state) }
    }

    /// All that a save needs of it.
    pub fn state(&self) -> [u64; 4] {
        self.0
    }

    /// A number from 0 up to, but not including, 1.
    pub fn next_f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A whole number from `lo` to `hi`, both included and given in either order.
    pub fn range(&mut self, lo: i64, hi: i64) -> i64 {
        let span = lo.abs_diff(hi);
        loop {
            let draw = self.next_u64().checked_shr(span.leading_zeros()).unwrap_or(0);
            if draw <= span {
                return lo.min(hi).wrapping_add_unsigned(draw);
            }
        }
    }

    fn next_u64(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), (b ^ d).rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }
}
