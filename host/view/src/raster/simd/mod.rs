//! Arithmetic on eight pixels at once.
//!
//! Code that uses it is generic over a [`Cpu`], and is compiled once for each. Only what is inlined into [`run`] or
//! [`apart!`] gets the better instructions, so every function that touches lanes is `#[inline(always)]`, and none does
//! so in a closure.
//!
//! glam's square roots are an instruction of the older kind, which costs a hundred cycles among the newer. Where lanes
//! are in use, take `length_squared().sqrt()`.

mod cpu;
mod vector;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub use cpu::{Cpu, Job, run};
pub use vector::V;

/// Compiles an expression as a function of its own, which keeps each stage small and shows it in profiles.
macro_rules! apart {
    ($cpu:ty, $work:expr) => {
        <$cpu>::enter(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use apart;

/// Eight floats, or a mask, whose lanes have all bits set or none.
#[derive(Clone, Copy)]
pub struct F<C: Cpu>(C::R);

/// Eight integers, which wrap.
#[derive(Clone, Copy)]
pub struct I<C: Cpu>(C::R);

/// Lanes, or one number that stands for eight.
pub trait Lanes<T>: Copy {
    fn lanes(self) -> T;
}

macro_rules! conversions {
    ($($from:ty => $to:ident, |$value:ident| $body:expr;)*) => {$(
        impl<C: Cpu> Lanes<$to<C>> for $from {
            #[inline(always)]
            fn lanes(self) -> $to<C> {
                let $value = self;
                $body
            }
        }
    )*};
}

conversions! {
    f32 => F, |value| F(C::splat(value));
    u32 => I, |value| I(C::splat_bits(value));
    glam::Vec3 => V, |value| V { x: F::of(value.x), y: F::of(value.y), z: F::of(value.z) };
    F<C> => F, |value| value;
    I<C> => I, |value| value;
    V<C> => V, |value| value;
}

macro_rules! operators {
    ($($type:ident: $trait:ident $method:ident $operation:ident;)*) => {$(
        impl<C: Cpu, T: Lanes<Self>> $trait<T> for $type<C> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(C::$operation(self.0, other.lanes().0))
            }
        }
    )*};
}

operators! {
    F: Add add add; F: Sub sub sub; F: Mul mul mul; F: Div div div; F: BitAnd bitand and; F: BitOr bitor or;
    I: Add add add_int; I: Sub sub sub_int; I: Mul mul mul_int; I: BitAnd bitand and; I: BitOr bitor or;
    I: BitXor bitxor xor;
}

/// Declares methods that are always inlined.
macro_rules! inlined {
    ($($(#[$doc:meta])* fn $name:ident($($arguments:tt)*) -> $result:ty $body:block)*) => {
        $($(#[$doc])* #[inline(always)] pub fn $name($($arguments)*) -> $result $body)*
    };
}
use inlined;

impl<C: Cpu> F<C> {
    inlined! {
        fn of(value: impl Lanes<Self>) -> Self { value.lanes() }
        fn load(values: [f32; 8]) -> Self { Self(C::load(values)) }
        fn array(self) -> [f32; 8] { C::store(self.0) }
        fn bits(self) -> I<C> { I(self.0) }
        fn truncate(self) -> I<C> { I(C::truncate(self.0)) }
        fn floor(self) -> Self { Self(C::floor(self.0)) }
        fn fract(self) -> Self { self - self.floor() }
        fn abs(self) -> Self { (self.bits() & 0x7fff_ffff).as_float() }
        fn square(self) -> Self { self * self }
        fn sqrt(self) -> Self { Self(C::sqrt(self.0)) }
        fn recip(self) -> Self { Self::of(1.0) / self }
        /// One over the square root, to three digits.
        fn rough_recip_sqrt(self) -> Self { Self(C::rough_recip_sqrt(self.0)) }
        /// One less this.
        fn rest(self) -> Self { Self::of(1.0) - self }
        fn mul_add(self, factor: impl Lanes<Self>, term: impl Lanes<Self>) -> Self {
            Self(C::mul_add(self.0, factor.lanes().0, term.lanes().0))
        }
        fn lerp(self, other: impl Lanes<Self>, share: impl Lanes<Self>) -> Self {
            (other.lanes() - self).mul_add(share, self)
        }
        fn min(self, other: impl Lanes<Self>) -> Self { Self(C::min(self.0, other.lanes().0)) }
        fn max(self, other: impl Lanes<Self>) -> Self { Self(C::max(self.0, other.lanes().0)) }
        fn saturate(self) -> Self { self.max(0.0).min(1.0) }
        /// From 0 at `from` straight to 1 at `to`, and no further.
        fn ramp(self, from: f32, to: f32) -> Self { self.mul_add(1.0 / (to - from), from / (from - to)).saturate() }
        /// Rounds off both ends of a ramp.
        fn eased(self) -> Self { self.square() * self.mul_add(-2.0, 3.0) }
        fn less(self, other: impl Lanes<Self>) -> Self { Self(C::less(self.0, other.lanes().0)) }
        fn greater(self, other: impl Lanes<Self>) -> Self { other.lanes().less(self) }
        fn at_least(self, other: impl Lanes<Self>) -> Self { Self(C::at_most(other.lanes().0, self.0)) }
        /// Of a mask: the first where it is set, and the second elsewhere.
        fn select(self, set: impl Lanes<Self>, clear: impl Lanes<Self>) -> Self {
            Self(C::select(self.0, set.lanes().0, clear.lanes().0))
        }
        fn select_int(self, set: impl Lanes<I<C>>, clear: impl Lanes<I<C>>) -> I<C> {
            I(C::select(self.0, set.lanes().0, clear.lanes().0))
        }
        /// Of a mask: a bit for each lane that is set.
        fn set_lanes(self) -> u32 { C::signs(self.0) }
        fn any(self) -> bool { self.set_lanes() != 0 }
        fn all(self) -> bool { self.set_lanes() == 255 }
        fn shuffle(self, lanes: I<C>) -> Self { Self(C::shuffle(self.0, lanes.0)) }
        /// The least of its lanes.
        fn least(self) -> f32 {
            let mut least = self;
            for lanes in [[4, 5, 6, 7, 0, 1, 2, 3], [2, 3, 0, 1, 6, 7, 4, 5], [1, 0, 3, 2, 5, 4, 7, 6]] {
                least = least.min(least.shuffle(I::load(lanes)));
            }
            least.array()[0]
        }
        /// The first `side` numbers, of three at most, in as many rows from each index on. The rest mean nothing. An
        /// index past the end gives some others of the table.
        fn gather_square(table: &[f32], stride: usize, side: usize, indices: I<C>) -> [[Self; 3]; 3] {
            let [[a, b, c], [d, e, f], [g, h, i]] = C::gather_square(table, stride, side, indices.0);
            [[Self(a), Self(b), Self(c)], [Self(d), Self(e), Self(f)], [Self(g), Self(h), Self(i)]]
        }
    }
}

impl<C: Cpu> I<C> {
    inlined! {
        fn of(value: impl Lanes<Self>) -> Self { value.lanes() }
        fn load(values: [u32; 8]) -> Self { Self(C::load_bits(values)) }
        /// The eight numbers from an index on.
        fn read(values: &[u32], at: usize) -> Self { Self::load(values[at..at + 8].try_into().expect("eight")) }
        fn array(self) -> [u32; 8] { C::store_bits(self.0) }
        /// The same bits.
        fn as_float(self) -> F<C> { F(self.0) }
        /// The same numbers, taken as signed.
        fn to_float(self) -> F<C> { F(C::to_float(self.0)) }
        fn less(self, other: impl Lanes<Self>) -> F<C> { F(C::less_int(self.0, other.lanes().0)) }
        fn min_unsigned(self, other: Self) -> Self { Self(C::min_unsigned(self.0, other.0)) }
        fn equals(self, other: impl Lanes<Self>) -> F<C> { F(C::equal_int(self.0, other.lanes().0)) }
        fn shuffle(self, lanes: Self) -> Self { Self(C::shuffle(self.0, lanes.0)) }
        /// The number at each index. An index past the end gives the last.
        fn gather(table: &[u32], indices: Self) -> Self { Self(C::gather(table, indices.0)) }
        /// One byte of each lane, from 0 to 255.
        fn byte(self, index: u32) -> F<C> { (self >> (index * 8) & 255).to_float() }
        /// Likewise from 0 to 1, for any byte but the top one.
        fn channel(self, index: u32) -> F<C> {
            (self & (255 << (index * 8))).to_float() * (1.0 / (255 << (index * 8)) as f32)
        }
        /// Mixes each byte with that of others, in 64ths.
        fn mix_coarsely(self, other: Self, share: Self) -> Self { Self(C::mix_bytes(self.0, other.0, share.0)) }
        /// Mixes each byte with that of others: a `share` of 0 gives these, and 256 those.
        fn mix(self, other: Self, share: Self) -> Self {
            const EVEN: u32 = 0x00ff_00ff;
            let (even, odd) = (self & EVEN, self >> 8 & EVEN);
            let even = ((other & EVEN) - even) * share + (even << 8) + 0x0080_0080;
            let odd = ((other >> 8 & EVEN) - odd) * share + (self & !EVEN) + 0x0080_0080;
            (even >> 8 & EVEN) | (odd & !EVEN)
        }
    }
}

impl<C: Cpu> Neg for F<C> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        (self.bits() ^ 0x8000_0000).as_float()
    }
}

impl<C: Cpu> Not for F<C> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        (self.bits() ^ u32::MAX).as_float()
    }
}

impl<C: Cpu> Shl<u32> for I<C> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(C::shift_left(self.0, bits))
    }
}

impl<C: Cpu> Shr<u32> for I<C> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(C::shift_right(self.0, bits))
    }
}
