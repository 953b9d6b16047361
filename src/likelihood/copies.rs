//! The predictive of a whole sampling unit as one product, with a single logarithm.

use std::f64::consts::LN_2;

use super::GenotypeEntries;

/// The factors multiplied between rescalings. Each lies well within 1e-16 to 1e16.
const ENTRIES_PER_RESCALE: usize = 64;

/// The gene copies of a sampling unit, grouped by their entry in a count vector.
pub struct GeneCopies {
    alleles: Entries,
    totals: Entries,
    /// ln 2 for each heterozygote, which has two orders of its copies.
    ln_orders: f64,
}

/// Entries of a vector of counts, grouped by the number of copies that the unit adds.
#[derive(Default)]
struct Entries {
    once: Vec<u32>,
    twice: Vec<u32>,
    more: Vec<(u32, u32)>,
}

impl GeneCopies {
    pub fn new(genotypes: impl Iterator<Item = GenotypeEntries>) -> Self {
        let (mut alleles, mut totals, mut ln_orders) = (Vec::new(), Vec::new(), 0.0);
        for GenotypeEntries { first, second, total } in genotypes {
            for allele in [first].into_iter().chain(second) {
                alleles.push(allele);
                totals.push(total);
            }
            if second.is_some_and(|second| second != first) {
                ln_orders += LN_2;
            }
        }
        Self { alleles: Entries::new(alleles), totals: Entries::new(totals), ln_orders }
    }

    /// Adds `sign` times the copies to `counts`.
    pub fn add_to(&self, counts: &mut [f64], sign: f64) {
        for Entries { once, twice, more } in [&self.alleles, &self.totals] {
            once.iter().for_each(|&entry| counts[entry as usize] += sign);
            twice.iter().for_each(|&entry| counts[entry as usize] += 2.0 * sign);
            more.iter().for_each(|&(entry, n)| counts[entry as usize] += f64::from(n) * sign);
        }
    }

    /// The log predictive of the unit's genotypes. If `is_counted`, `counts` include them, and they
    /// are first left out.
    pub fn compute_ln_predictive(&self, counts: &[f64], is_counted: bool) -> f64 {
        let own = f64::from(u8::from(is_counted));
        let (numerator, denominator) = (
            self.alleles.compute_rising_product(counts, own),
            self.totals.compute_rising_product(counts, own),
        );
        (numerator.mantissa / denominator.mantissa).ln()
            + (numerator.exponent - denominator.exponent) as f64 * LN_2
            + self.ln_orders
    }
}

impl Entries {
    fn new(mut indexes: Vec<u32>) -> Self {
        indexes.sort_unstable();
        let mut entries = Self::default();
        for run in indexes.chunk_by(|a, b| a == b) {
            match run.len() {
                1 => entries.once.push(run[0]),
                2 => entries.twice.push(run[0]),
                copy_count => entries.more.push((run[0], copy_count as u32)),
            }
        }
        entries
    }

    /// The product of x (x + 1) ... (x + m - 1), over counts x that gain m copies.
    #[inline]
    fn compute_rising_product(&self, counts: &[f64], own: f64) -> Product {
        let mut product = Product::ONE;
        product.multiply_entries(&self.once, |entry| counts[entry as usize] - own);
        product.multiply_entries(&self.twice, |entry| {
            let count = counts[entry as usize] - 2.0 * own;
            count * (count + 1.0)
        });
        for &(entry, copy_count) in &self.more {
            let count = counts[entry as usize] - f64::from(copy_count) * own;
            (0..copy_count).for_each(|copy| product.multiply(count + f64::from(copy)));
        }
        product
    }
}

/// A positive number with a separate binary exponent, so that it cannot overflow or underflow.
struct Product {
    mantissa: f64,
    exponent: i64,
}

impl Product {
    const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    #[inline]
    fn multiply(&mut self, factor: f64) {
        let bits = (self.mantissa * factor).to_bits();
        let exponent = (bits >> 52) as i64 - 1023;
        self.mantissa = f64::from_bits(bits.wrapping_sub((exponent << 52) as u64));
        self.exponent += exponent;
    }

    /// Uses four independent running products, to hide the latency of multiplication.
    #[inline]
    fn multiply_entries(&mut self, entries: &[u32], factor: impl Fn(u32) -> f64) {
        for block in entries.chunks(ENTRIES_PER_RESCALE) {
            let (quads, remainder) = block.as_chunks::<4>();
            let mut products = [1.0; 4];
            for quad in quads {
                (0..4).for_each(|lane| products[lane] *= factor(quad[lane]));
            }
            remainder
                .iter()
                .zip(&mut products)
                .for_each(|(&entry, product)| *product *= factor(entry));
            products.into_iter().for_each(|product| self.multiply(product));
        }
    }
}
