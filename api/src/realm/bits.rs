//! `bit`, as LuaJIT has it.

use super::Realm;
use crate::declare::{FromLua, Rest, Result, namespace};

fn word(number: f64) -> i32 {
    (number.round_ties_even() % 4_294_967_296.0) as i64 as i32
}

fn fold(first: f64, rest: Rest, operation: fn(i32, i32) -> i32) -> Result<f64> {
    let next = |total, value| f64::from_lua(&(), value).map(|number| operation(total, word(number)));
    rest.0.into_iter().try_fold(word(first), next).map(f64::from)
}

namespace!(
    /// Operations on 32 bits, with signed results. Luau's `bit32` is faster, and unsigned.
    pub static BIT: Namespace<Realm> = Functions("bit");

    /// Wraps a number to 32 bits.
    fn tobit(_: &Realm, x: f64) -> f64 {
        word(x).into()
    }

    /// Returns up to 8 hexadecimal digits; capitals for a negative count.
    fn tohex(_: &Realm, x: f64, digits: Option<i64>) -> String {
        let digits = digits.unwrap_or(8);
        let text = if digits < 0 { format!("{:08X}", word(x)) } else { format!("{:08x}", word(x)) };
        text[8 - digits.unsigned_abs().min(8) as usize..].into()
    }

    /// Flips every bit.
    fn bnot(_: &Realm, x: f64) -> f64 {
        (!word(x)).into()
    }

    /// Returns the bits set in all.
    fn band(_: &Realm, x: f64, others: Rest) -> Result<f64> {
        fold(x, others, |a, b| a & b)
    }

    /// Returns the bits set in any.
    fn bor(_: &Realm, x: f64, others: Rest) -> Result<f64> {
        fold(x, others, |a, b| a | b)
    }

    /// Returns the bits set in an odd number.
    fn bxor(_: &Realm, x: f64, others: Rest) -> Result<f64> {
        fold(x, others, |a, b| a ^ b)
    }

    /// Shifts left.
    fn lshift(_: &Realm, x: f64, count: f64) -> f64 {
        word(x).wrapping_shl(word(count) as u32).into()
    }

    /// Shifts right, filling with zeros.
    fn rshift(_: &Realm, x: f64, count: f64) -> f64 {
        ((word(x) as u32).wrapping_shr(word(count) as u32) as i32).into()
    }

    /// Shifts right, keeping the sign.
    fn arshift(_: &Realm, x: f64, count: f64) -> f64 {
        word(x).wrapping_shr(word(count) as u32).into()
    }

    /// Rotates left.
    fn rol(_: &Realm, x: f64, count: f64) -> f64 {
        word(x).rotate_left(word(count) as u32).into()
    }

    /// Rotates right.
    fn ror(_: &Realm, x: f64, count: f64) -> f64 {
        word(x).rotate_right(word(count) as u32).into()
    }

    /// Reverses the bytes.
    fn bswap(_: &Realm, x: f64) -> f64 {
        word(x).swap_bytes().into()
    }
);
