//! The instructions behind eight lanes: AVX2 where the processor has it, and `wide` everywhere else.
//!
//! This is the rasteriser's only `unsafe` code. It is sound because `Avx2` is private, and only [`run`] hands it out,
//! after asking the processor.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use wide::{f32x8, i32x8, u32x8};

/// Work that can be compiled for any [`Cpu`].
pub trait Job {
    /// Does it. This must be `#[inline(always)]`, as must all that it calls with lanes.
    fn run<C: Cpu>(self);
}

/// Does a job with the best instructions that the processor has, or with those that all have.
pub fn run(job: impl Job, portable: bool) {
    #[cfg(target_arch = "x86_64")]
    if !portable && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        return super::apart!(Avx2, job.run::<Avx2>());
    }
    let _ = portable;
    job.run::<Portable>();
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
struct Avx2;

#[derive(Clone, Copy)]
struct Portable;

/// Declares each operation once, with its body for AVX2 and then for any processor.
macro_rules! operations {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty { $avx2:expr, $portable:expr })*) => {
        /// A set of instructions. Lanes of floats, of integers and of masks all live in one type of register.
        pub trait Cpu: Copy + 'static {
            type R: Copy;

            /// Calls a closure from a function of its own that may use these instructions.
            fn enter<T>(work: impl FnOnce() -> T) -> T;

            $(fn $name($($argument: $type),*) -> $result;)*
        }

        #[cfg(target_arch = "x86_64")]
        impl Cpu for Avx2 {
            type R = __m256;

            #[inline(always)]
            fn enter<T>(work: impl FnOnce() -> T) -> T {
                #[inline(never)]
                #[target_feature(enable = "avx2,fma")]
                fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: the processor has these features, or `run` would not have named this type.
                unsafe { with_avx2(work) }
            }

            $(
                #[inline(always)]
                fn $name($($argument: $type),*) -> $result {
                    // SAFETY: as in `enter`. Those that follow a pointer say below why they stay in bounds.
                    unsafe { $avx2 }
                }
            )*
        }

        impl Cpu for Portable {
            type R = f32x8;

            #[inline(never)]
            fn enter<T>(work: impl FnOnce() -> T) -> T {
                work()
            }

            $(
                #[inline(always)]
                fn $name($($argument: $type),*) -> $result {
                    $portable
                }
            )*
        }
    };
}

/// An AVX2 instruction for integers, on registers.
#[cfg(target_arch = "x86_64")]
macro_rules! whole {
    ($instruction:ident($($register:expr),* $(; $other:expr)?)) => {
        _mm256_castsi256_ps($instruction($(_mm256_castps_si256($register)),* $(, $other)?))
    };
}

/// Hides where a register came from. A choice between a new value and what is in memory would otherwise be compiled to
/// a masked store, which AMD's processors take dozens of cycles over.
#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut register: __m256) -> __m256 {
    // SAFETY: it holds no instruction.
    unsafe { std::arch::asm!("/* {0} */", inout(ymm_reg) register, options(pure, nomem, nostack, preserves_flags)) };
    register
}

/// Each index, brought down to `last`. They pass through memory, which is quicker than taking a register apart; and
/// eight loads are quicker than the instruction that gathers.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn bounded(indices: __m256, last: u32) -> [usize; 8] {
    // SAFETY: only `Avx2` calls this.
    let stored = Avx2::store_bits(unsafe { whole!(_mm256_min_epu32(indices; _mm256_set1_epi32(last as i32))) });
    // SAFETY: it reads through a reference.
    std::array::from_fn(|lane| unsafe { std::ptr::read_volatile(&stored[lane]) } as usize)
}

#[inline(always)]
fn signed(register: f32x8) -> i32x8 {
    register.to_bits().cast_signed()
}

#[inline(always)]
fn register(integers: i32x8) -> f32x8 {
    f32x8::from_bits(integers.cast_unsigned())
}

/// The last index from which `length` elements can be read.
#[inline(always)]
fn last_start<T>(table: &[T], length: usize) -> u32 {
    table.len().checked_sub(length).expect("a table is never that short").min(i32::MAX as usize) as u32
}

/// Reads at each index, brought within the table.
#[inline(always)]
fn pick<T: Copy>(table: &[T], indices: f32x8) -> [T; 8] {
    let (last, indices) = (last_start(table, 1), indices.to_bits().to_array());
    std::array::from_fn(|lane| table[indices[lane].min(last) as usize])
}

operations! {
    fn splat(value: f32) -> Self::R { _mm256_set1_ps(value), f32x8::splat(value) }
    fn splat_bits(value: u32) -> Self::R {
        _mm256_castsi256_ps(_mm256_set1_epi32(value as i32)), f32x8::from_bits(u32x8::splat(value))
    }
    // A register is eight numbers, and any bits are valid in either.
    fn load(values: [f32; 8]) -> Self::R { std::mem::transmute::<[f32; 8], __m256>(values), values.into() }
    fn load_bits(values: [u32; 8]) -> Self::R {
        std::mem::transmute::<[u32; 8], __m256>(values), f32x8::from_bits(values.into())
    }
    fn store(a: Self::R) -> [f32; 8] { std::mem::transmute::<__m256, [f32; 8]>(a), a.to_array() }
    fn store_bits(a: Self::R) -> [u32; 8] { std::mem::transmute::<__m256, [u32; 8]>(a), a.to_bits().to_array() }

    fn add(a: Self::R, b: Self::R) -> Self::R { _mm256_add_ps(a, b), a + b }
    fn sub(a: Self::R, b: Self::R) -> Self::R { _mm256_sub_ps(a, b), a - b }
    fn mul(a: Self::R, b: Self::R) -> Self::R { _mm256_mul_ps(a, b), a * b }
    fn div(a: Self::R, b: Self::R) -> Self::R { _mm256_div_ps(a, b), a / b }
    fn mul_add(a: Self::R, b: Self::R, c: Self::R) -> Self::R { _mm256_fmadd_ps(a, b, c), a * b + c }
    fn min(a: Self::R, b: Self::R) -> Self::R { _mm256_min_ps(a, b), a.fast_min(b) }
    fn max(a: Self::R, b: Self::R) -> Self::R { _mm256_max_ps(a, b), a.fast_max(b) }
    fn sqrt(a: Self::R) -> Self::R { _mm256_sqrt_ps(a), a.sqrt() }
    fn rough_recip_sqrt(a: Self::R) -> Self::R { _mm256_rsqrt_ps(a), f32x8::ONE / a.sqrt() }
    fn floor(a: Self::R) -> Self::R {
        _mm256_floor_ps(a),
        {
            // Baseline x86-64 has no instruction that rounds down.
            let whole = a.fast_trunc_int().round_float();
            whole - (a.simd_lt(whole) & f32x8::ONE)
        }
    }
    fn less(a: Self::R, b: Self::R) -> Self::R { _mm256_cmp_ps::<_CMP_LT_OQ>(a, b), a.simd_lt(b) }
    fn at_most(a: Self::R, b: Self::R) -> Self::R { _mm256_cmp_ps::<_CMP_LE_OQ>(a, b), a.simd_le(b) }

    fn and(a: Self::R, b: Self::R) -> Self::R { _mm256_and_ps(a, b), a & b }
    fn or(a: Self::R, b: Self::R) -> Self::R { _mm256_or_ps(a, b), a | b }
    fn xor(a: Self::R, b: Self::R) -> Self::R { _mm256_xor_ps(a, b), a ^ b }
    fn select(mask: Self::R, a: Self::R, b: Self::R) -> Self::R {
        opaque(_mm256_blendv_ps(b, a, mask)), mask.select(a, b)
    }
    fn signs(a: Self::R) -> u32 { _mm256_movemask_ps(a) as u32, a.to_bitmask() }

    fn truncate(a: Self::R) -> Self::R { _mm256_castsi256_ps(_mm256_cvttps_epi32(a)), register(a.fast_trunc_int()) }
    fn to_float(a: Self::R) -> Self::R { _mm256_cvtepi32_ps(_mm256_castps_si256(a)), signed(a).round_float() }
    fn add_int(a: Self::R, b: Self::R) -> Self::R { whole!(_mm256_add_epi32(a, b)), register(signed(a) + signed(b)) }
    fn sub_int(a: Self::R, b: Self::R) -> Self::R { whole!(_mm256_sub_epi32(a, b)), register(signed(a) - signed(b)) }
    fn mul_int(a: Self::R, b: Self::R) -> Self::R { whole!(_mm256_mullo_epi32(a, b)), register(signed(a) * signed(b)) }
    fn min_unsigned(a: Self::R, b: Self::R) -> Self::R {
        whole!(_mm256_min_epu32(a, b)), f32x8::from_bits(a.to_bits().min(b.to_bits()))
    }
    fn less_int(a: Self::R, b: Self::R) -> Self::R {
        whole!(_mm256_cmpgt_epi32(b, a)), register(signed(a).simd_lt(signed(b)))
    }
    fn equal_int(a: Self::R, b: Self::R) -> Self::R {
        whole!(_mm256_cmpeq_epi32(a, b)), register(signed(a).simd_eq(signed(b)))
    }
    fn shift_left(a: Self::R, bits: u32) -> Self::R {
        whole!(_mm256_sll_epi32(a; _mm_cvtsi32_si128(bits as i32))), f32x8::from_bits(a.to_bits() << bits)
    }
    fn shift_right(a: Self::R, bits: u32) -> Self::R {
        whole!(_mm256_srl_epi32(a; _mm_cvtsi32_si128(bits as i32))), f32x8::from_bits(a.to_bits() >> bits)
    }
    fn shuffle(a: Self::R, lanes: Self::R) -> Self::R {
        _mm256_permutevar8x32_ps(a, _mm256_castps_si256(lanes)), pick(a.as_array(), lanes).into()
    }

    fn pack_bytes(red: Self::R, green: Self::R, blue: Self::R) -> Self::R {
        {
            let [red, green, blue] = [_mm256_castps_si256(red), _mm256_castps_si256(green), _mm256_castps_si256(blue)];
            let planes = _mm256_packus_epi16(_mm256_packs_epi32(blue, green), _mm256_packs_epi32(red, red));
            let order = _mm_setr_epi8(0, 4, 8, -1, 1, 5, 9, -1, 2, 6, 10, -1, 3, 7, 11, -1);
            _mm256_castsi256_ps(_mm256_shuffle_epi8(planes, _mm256_broadcastsi128_si256(order)))
        },
        {
            let byte = |channel| signed(channel).max(i32x8::ZERO).min(i32x8::splat(255));
            register(byte(red) << 16 | byte(green) << 8 | byte(blue))
        }
    }
    fn mix_bytes(a: Self::R, b: Self::R, share: Self::R) -> Self::R {
        {
            let [a, b, share] = [_mm256_castps_si256(a), _mm256_castps_si256(b), _mm256_castps_si256(share)];
            // In each pair of bytes, 64 less the share, and then the share.
            let weights = _mm256_mullo_epi32(share, _mm256_set1_epi32(0x00ff_00ff));
            let weights = _mm256_add_epi32(weights, _mm256_set1_epi16(64));
            let low = _mm256_maddubs_epi16(_mm256_unpacklo_epi8(a, b), _mm256_unpacklo_epi32(weights, weights));
            let high = _mm256_maddubs_epi16(_mm256_unpackhi_epi8(a, b), _mm256_unpackhi_epi32(weights, weights));
            let scale = _mm256_set1_epi16(512);
            _mm256_castsi256_ps(_mm256_packus_epi16(_mm256_mulhrs_epi16(low, scale), _mm256_mulhrs_epi16(high, scale)))
        },
        super::I::<Self>(a).mix(super::I(b), super::I(share) << 2).0
    }

    // Both of these first bring each index within the table.
    fn gather(table: &[u32], indices: Self::R) -> Self::R {
        {
            let at = bounded(indices, last_start(table, 1));
            Self::load_bits(std::array::from_fn(|lane| *table.get_unchecked(at[lane])))
        },
        f32x8::from_bits(pick(table, indices).into())
    }
    fn gather_square(table: &[f32], stride: usize, side: usize, indices: Self::R) -> [[Self::R; 3]; 3] {
        {
            let at = bounded(indices, last_start(table, stride.saturating_mul(2).saturating_add(4)));
            let mut rows = [[indices; 3]; 3];
            for (index, row) in rows.iter_mut().enumerate().take(side) {
                let line = table.as_ptr().add(index * stride);
                let start = |lane: usize| line.add(at[lane]);
                let (a, b) = (_mm256_loadu2_m128(start(4), start(0)), _mm256_loadu2_m128(start(5), start(1)));
                let (c, d) = (_mm256_loadu2_m128(start(6), start(2)), _mm256_loadu2_m128(start(7), start(3)));
                let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
                let third = _mm256_shuffle_ps::<0x44>(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
                *row = [_mm256_shuffle_ps::<0x44>(low, high), _mm256_shuffle_ps::<0xee>(low, high), third];
            }
            rows
        },
        {
            let mut rows = [[indices; 3]; 3];
            for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
                rows[row][column] = pick(&table[row * stride + column..], indices).into();
            }
            rows
        }
    }
}
