//! Stock proportions by the multinomial-Dirichlet model that the paper suggests, conditional on
//! the best partition. Each of c sources has a prior weight of 1/c (Pella and Masuda 2001).

use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF};
use tsify::Tsify;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Proportion {
    /// The number of individuals allocated.
    pub count: usize,
    pub mean: f64,
    pub sd: f64,
    pub lower: f64,
    pub upper: f64,
}

pub(super) struct ProportionPosterior {
    counts: Vec<usize>,
    /// Members of a sampling unit are one draw from the mixture, not several.
    unit_count: usize,
    level: f64,
}

impl ProportionPosterior {
    pub fn new(counts: Vec<usize>, unit_count: usize, level: f64) -> Self {
        Self { counts, unit_count, level }
    }

    /// The posterior summary of the total proportion of `sources`.
    pub fn summarise_sources(&self, sources: &[usize]) -> Proportion {
        let count: usize = sources.iter().map(|&source| self.counts[source]).sum();
        if sources.len() == self.counts.len() {
            return Proportion { count, mean: 1.0, sd: 0.0, lower: 1.0, upper: 1.0 };
        }
        let observed = count as f64 / self.counts.iter().sum::<usize>() as f64;
        let weight =
            observed * self.unit_count as f64 + sources.len() as f64 / self.counts.len() as f64;
        let total = self.unit_count as f64 + 1.0;
        let beta = Beta::new(weight, total - weight)
            .expect("both beta shape parameters include a positive prior");
        let (mean, tail) = (weight / total, (1.0 - self.level) / 2.0);
        Proportion {
            count,
            mean,
            sd: (mean * (1.0 - mean) / (total + 1.0)).sqrt(),
            lower: beta.inverse_cdf(tail),
            upper: beta.inverse_cdf(1.0 - tail),
        }
    }
}
