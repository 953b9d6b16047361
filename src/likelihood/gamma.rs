//! Sums of ln Γ, two values per SIMD operation. They dominate the cost of a marginal likelihood.

use std::array::from_fn;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use bytemuck::cast;
use wide::{f64x2, u64x2};

/// Stirling's series is accurate to 1e-9 for x ≥ `SHIFT`. A smaller x is evaluated at x + `SHIFT`.
const SHIFT: f64 = 5.0;

/// Σ ln Γ(value) of positive values, up to a term that depends only on their number.
pub fn sum_ln_gamma(values: &[f64]) -> f64 {
    let (pairs, remainder) = values.as_chunks();
    let (mut shifts, mut sums) = (ShiftProduct::ONE, f64x2::ZERO);
    pairs.iter().for_each(|&pair| sums += shifts.evaluate_stirling(f64x2::from(pair)));
    remainder.iter().for_each(|&last| sums += shifts.evaluate_stirling(f64x2::from([last, 1.0])));
    let [first, second] = (sums - shifts.compute_ln()).to_array();
    first + second
}

/// A sum of log rising factorials, ln Γ(start + count) − ln Γ(start).
pub struct LnRisingSum {
    sum: f64,
    shifts: ShiftProduct,
}

impl LnRisingSum {
    pub const ZERO: Self = Self { sum: 0.0, shifts: ShiftProduct::ONE };

    /// `start` is positive.
    #[inline(always)]
    pub fn add(&mut self, start: f64, count: f64) {
        self.add_quotient([start + count, start]);
    }

    #[inline(always)]
    pub fn subtract(&mut self, start: f64, count: f64) {
        self.add_quotient([start, start + count]);
    }

    #[inline(always)]
    fn add_quotient(&mut self, values: [f64; 2]) {
        let [numerator, denominator] =
            self.shifts.evaluate_stirling(f64x2::from(values)).to_array();
        self.sum += numerator - denominator;
    }

    pub fn compute_total(&self) -> f64 {
        let [numerator, denominator] = self.shifts.compute_ln().to_array();
        self.sum - (numerator - denominator)
    }
}

/// The product of the shift factors of small values, as a mantissa and a binary exponent.
struct ShiftProduct {
    mantissa: f64x2,
    exponent: f64x2,
}

impl ShiftProduct {
    const ONE: Self = Self { mantissa: f64x2::ONE, exponent: f64x2::ZERO };

    /// ln Γ(x) − ln √(2π) + ln(shift factor). Multiplies `self` by the shift factor.
    #[inline(always)]
    fn evaluate_stirling(&mut self, x: f64x2) -> f64x2 {
        let is_small = x.simd_lt(f64x2::splat(SHIFT));
        let outer_terms = x * (x + 4.0);
        let factor = outer_terms * (outer_terms + 3.0) * (x + 2.0);
        let (mantissa, exponent) =
            split_exponent(self.mantissa * is_small.select(factor, f64x2::ONE));
        (self.mantissa, self.exponent) = (mantissa, self.exponent + exponent);

        let x = x + (is_small & f64x2::splat(SHIFT));
        let inverse = f64x2::ONE / x;
        let series = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0];
        (x - 0.5) * compute_ln(x) - x + inverse * evaluate_cubic(inverse * inverse, series)
    }

    fn compute_ln(&self) -> f64x2 {
        compute_ln(self.mantissa) + self.exponent * LN_2
    }
}

/// Requires positive normal `x`. `f64x2::ln` is slower because it handles the special cases.
#[inline(always)]
fn compute_ln(x: f64x2) -> f64x2 {
    let (mantissa, exponent) = split_exponent(x);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let [low, high] = [0, 4].map(|first| from_fn(|n| 2.0 / (2 * (first + n) + 1) as f64));
    let (square, fourth) = (s * s, (s * s) * (s * s));
    exponent * LN_2
        + s * evaluate_cubic(square, low)
        + (s * (fourth * fourth)) * evaluate_cubic(square, high)
}

/// A mantissa from √½ to √2, and its power of 2.
#[inline(always)]
fn split_exponent(x: f64x2) -> (f64x2, f64x2) {
    // 2⁵² with the integer n in its low mantissa bits equals 2⁵² + n.
    const TWO_POW_52: f64 = (1u64 << 52) as f64;
    let (bits, one) = (cast::<_, u64x2>(x), 1f64.to_bits());
    let biased: u64x2 = (bits + u64x2::splat(one - FRAC_1_SQRT_2.to_bits())) >> 52;
    let exponent =
        cast::<_, f64x2>(biased | u64x2::splat(TWO_POW_52.to_bits())) - (TWO_POW_52 + 1023.0);
    (cast(bits + u64x2::splat(one) - (biased << 52)), exponent)
}

/// a + bx + cx² + dx³ by Estrin's scheme, whose two halves have no data dependency.
#[inline(always)]
fn evaluate_cubic(x: f64x2, [a, b, c, d]: [f64; 4]) -> f64x2 {
    (x * b + a) + (x * x) * (x * d + c)
}
