//! Vectors and colours, eight at once.

use std::ops::{Add, Mul, Sub};

use glam::{Mat3, Vec3};

use super::{Cpu, F, I, Lanes, inlined};

/// Eight vectors, or eight colours as red, green and blue.
#[derive(Clone, Copy)]
pub struct V<C: Cpu> {
    pub x: F<C>,
    pub y: F<C>,
    pub z: F<C>,
}

impl<C: Cpu> V<C> {
    inlined! {
        fn of(value: impl Lanes<Self>) -> Self { value.lanes() }
        fn grey(value: F<C>) -> Self { Self { x: value, y: value, z: value } }
        fn first(self) -> Vec3 { Vec3::new(self.x.array()[0], self.y.array()[0], self.z.array()[0]) }
        fn times(self, factor: impl Lanes<F<C>>) -> Self { self * Self::grey(factor.lanes()) }
        /// This plus `other` times `factor`.
        fn plus(self, other: impl Lanes<Self>, factor: impl Lanes<F<C>>) -> Self {
            let (Self { x, y, z }, factor) = (other.lanes(), factor.lanes());
            Self { x: x.mul_add(factor, self.x), y: y.mul_add(factor, self.y), z: z.mul_add(factor, self.z) }
        }
        fn lerp(self, other: impl Lanes<Self>, share: impl Lanes<F<C>>) -> Self {
            self.plus(other.lanes() - self, share)
        }
        fn dot(self, other: impl Lanes<Self>) -> F<C> {
            let other = other.lanes();
            self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
        }
        /// Of length 1, to three digits.
        fn unit(self) -> Self { self.times((self.dot(self) + 1e-20).rough_recip_sqrt()) }
        fn turned(self, matrix: &Mat3) -> Self {
            Self::of(matrix.x_axis).times(self.x).plus(matrix.y_axis, self.y).plus(matrix.z_axis, self.z)
        }
        /// To three digits, of numbers above zero.
        fn rough_sqrt(self) -> Self {
            self * Self { x: self.x.rough_recip_sqrt(), y: self.y.rough_recip_sqrt(), z: self.z.rough_recip_sqrt() }
        }
        fn shuffle(self, lanes: I<C>) -> Self {
            Self { x: self.x.shuffle(lanes), y: self.y.shuffle(lanes), z: self.z.shuffle(lanes) }
        }
        fn min(self, other: Self) -> Self {
            Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
        }
        /// This where a mask is set, and `other` elsewhere.
        fn or(self, other: impl Lanes<Self>, mask: F<C>) -> Self {
            let Self { x, y, z } = other.lanes();
            Self { x: mask.select(self.x, x), y: mask.select(self.y, y), z: mask.select(self.z, z) }
        }
        /// The colours of pixels, from 0 to 1.
        fn unpack(pixels: I<C>) -> Self {
            Self { x: pixels.channel(2), y: pixels.channel(1), z: pixels.channel(0) }
        }
        /// Colours from 0 to 1, as pixels. `rounding` is added to each byte first, and is below 1.
        fn pack(self, rounding: impl Lanes<F<C>>) -> I<C> {
            let red = self.x.min(1.0).mul_add(255.0, rounding).truncate();
            let green = self.y.min(1.0).mul_add(255.0, rounding).truncate();
            let blue = self.z.min(1.0).mul_add(255.0, rounding).truncate();
            I(C::pack_bytes(red.0, green.0, blue.0))
        }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident)*) => {$(
        impl<C: Cpu, T: Lanes<Self>> $trait<T> for V<C> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let Self { x, y, z } = other.lanes();
                Self { x: self.x.$method(x), y: self.y.$method(y), z: self.z.$method(z) }
            }
        }
    )*};
}

operators!(Add add Sub sub Mul mul);
