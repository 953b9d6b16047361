//! The model that updates each source's frequencies from its fish. Frequencies and shares are
//! integrated out.
//!
//! A source's label is a collection or, numbered after those, a class of external source (one that
//! is absent from the baseline). A class is a centre and a drift from it.

use statrs::function::gamma::ln_gamma;

use super::drift_classes::DRIFT_CLASSES;
use super::frequencies::{DriftCentre, FrequencyPrior, apply_drift, compute_drifted_counts};
use super::homozygotes::HomozygoteThinning;

use crate::error::Result;
use crate::genotypes::Genotypes;
use crate::likelihood::{Counts, GeneCopies, find_max_index};
use crate::memory::count_bytes;
use crate::mixture::alleles::AlleleMap;
use crate::mixture::conditional::ScaledLikelihoods;
use crate::mixture::posterior::StratumUnits;
use crate::mixture::reference::ReportingGroups;
use crate::mixture::scores::{LogLikelihoods, Scorer};
use crate::mixture::settings::MIN_PRIOR_WEIGHT;
use crate::progress::Progress;

/// The drift from each centre at which the surrogate likelihood is computed.
const SURROGATE_DRIFT: f64 = 0.025;

/// Log-likelihood ratios in a proposal are clamped to plus or minus this.
pub(crate) const MAX_LN_RATIO: f64 = 300.0;

/// A group's update period is its unit count divided by at least `MIN_UNITS_PER_PERIOD`, clamped to
/// `1..=MAX_PERIOD` sweeps.
const MIN_UNITS_PER_PERIOD: usize = 50;
const MAX_PERIOD: usize = 5;

pub(crate) struct LearningModel<'a> {
    pub alleles: &'a AlleleMap,
    /// Each collection's counts, its catch of known origin included.
    pub collections: Vec<Counts>,
    /// Each collection's Dirichlet parameter, its catch of known origin included.
    pub prior: Vec<f64>,
    /// Empty if no unknown stock is allowed.
    pub centres: Vec<DriftCentre>,
    pub units: Vec<Unit>,
    /// The surrogate for proposals: each unit's log-likelihood before any update, in each
    /// collection and then at [`SURROGATE_DRIFT`] from each centre.
    pub surrogate: LogLikelihoods,
    pub scaled_surrogate: ScaledLikelihoods,
    /// The units that fit each collection best.
    pub units_by_best_collection: Vec<Vec<usize>>,
    /// See [`super::drift_classes::DriftClass::compute_prior_odds`].
    dilution: f64,
    /// For each label, the term of [`Self::compute_ln_weight`] that is independent of its units.
    ln_constants: Vec<f64>,
}

pub(crate) struct Unit {
    pub copies: GeneCopies,
    /// Its log-likelihood in its best collection, to which proposals are scaled.
    pub ln_scale: f64,
    /// `ln_scale` under the surrogate, which counts both copies of every homozygote.
    ln_best_surrogate: f64,
    /// The surrogate likelihood at each centre, relative to `ln_best_surrogate`.
    pub centre_likelihoods: Vec<f64>,
    /// The prior mean of `centre_likelihoods`: the likelihood as the only unit of a new source.
    pub new_source_likelihood: f64,
    /// The unit is updated once every `period` sweeps.
    pub period: usize,
}

impl<'a> LearningModel<'a> {
    /// Each fish's gene copies and surrogate scores, and the counts of the priors and of each
    /// chain.
    pub fn estimate_bytes(
        genotypes: &Genotypes,
        fish_count: usize,
        collection_count: usize,
        chain_count: usize,
    ) -> f64 {
        // There are two centres per collection, and a chain has about 8 further count vectors.
        let entry_count = genotypes.allele_count() + genotypes.locus_count();
        let vector_count = collection_count * (chain_count + 6) + 8 * chain_count;
        count_bytes::<[u32; 3]>(&[fish_count, genotypes.locus_count()])
            + count_bytes::<[f64; 7]>(&[fish_count, collection_count])
            + count_bytes::<f64>(&[entry_count, vector_count])
    }

    pub(in crate::mixture) fn new(
        scorer: &'a Scorer,
        genotypes: &Genotypes,
        units: &StratumUnits,
        prior: &[f64],
        is_closed: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let alleles = &scorer.alleles;
        let FrequencyPrior { mut collections, mut centres } = match is_closed {
            true => FrequencyPrior { collections: scorer.counts.clone(), centres: Vec::new() },
            false => FrequencyPrior::new(scorer, progress)?,
        };
        let calls = alleles.list_genotype_entries(genotypes);
        let mut thinning = if is_closed {
            HomozygoteThinning::disabled(calls)
        } else {
            HomozygoteThinning::new(scorer, calls)
        };
        for counts in
            collections.iter_mut().chain(centres.iter_mut().map(|centre| &mut centre.counts))
        {
            thinning.deflate_counts(alleles, counts);
        }
        let mut collect_copies = |rows: &[usize]| {
            let codes = rows.iter().flat_map(|&row| genotypes.iter_codes(units.fish[row]));
            GeneCopies::new(codes.filter_map(|code| thinning.thin_genotype(code)))
        };
        for (rows, collection) in &units.known {
            collect_copies(rows).add_to(&mut collections[*collection], 1.0);
        }
        let score_units = |sources: &[Counts]| {
            LogLikelihoods::new(alleles, sources, genotypes, &units.fish)
                .sum_rows(&units.unknown_origin)
        };
        let drifted_centres = centres
            .iter()
            .map(|centre| compute_drifted_counts(alleles, &centre.counts, SURROGATE_DRIFT));
        let prior = Vec::from_iter(prior.iter().map(|weight| weight.max(MIN_PRIOR_WEIGHT)));
        let prior_total = (prior.iter().sum::<f64>() - units.known.len() as f64).max(1.0);

        let mut model = Self {
            alleles,
            surrogate: score_units(&Vec::from_iter(
                collections.iter().cloned().chain(drifted_centres),
            )),
            scaled_surrogate: ScaledLikelihoods::new(&score_units(&collections)),
            units_by_best_collection: vec![Vec::new(); collections.len()],
            dilution: prior_total
                / (prior_total + (units.unknown_origin.len() + units.known.len()) as f64),
            units: Vec::new(),
            ln_constants: Vec::new(),
            collections,
            prior,
            centres,
        };
        for (unit, rows) in units.unknown_origin.iter().enumerate() {
            progress.check_cancelled()?;
            let scores = &model.surrogate.row(unit)[..model.collections.len()];
            let (best, copies) = (find_max_index(scores), collect_copies(rows));
            model.units_by_best_collection[best].push(unit);
            let ln_scale = copies.compute_ln_predictive(&model.collections[best], false);
            model.units.push(Unit {
                copies,
                ln_scale,
                ln_best_surrogate: scores[best],
                centre_likelihoods: Vec::new(),
                new_source_likelihood: 0.0,
                period: 1,
            });
            model.units[unit].centre_likelihoods = (0..model.centres.len())
                .map(|centre| model.get_centre_ln_likelihood(unit, centre).exp())
                .collect();
            model.units[unit].new_source_likelihood = model.iter_new_source_weights(unit).sum();
        }
        model.set_update_periods(&scorer.reference.groups);
        model.ln_constants = model.compute_ln_constants(progress)?;
        Ok(model)
    }

    /// Updates the units of a dominant group less often. Otherwise most of a sweep moves them among
    /// that group's collections, which changes no group's share.
    fn set_update_periods(&mut self, groups: &ReportingGroups) {
        let sizes = groups
            .sum_by_group(self.units_by_best_collection.iter().map(|units| units.len() as f64));
        let units_per_period = (self.units.len() / 12).max(MIN_UNITS_PER_PERIOD);
        for (units, &group) in self.units_by_best_collection.iter().zip(&groups.group_of) {
            let period = (sizes[group] as usize / units_per_period).clamp(1, MAX_PERIOD);
            units.iter().for_each(|&unit| self.units[unit].period = period);
        }
    }

    fn compute_ln_constants(&self, progress: &Progress) -> Result<Vec<f64>> {
        let mut counts = vec![0.0; self.alleles.layout.entry_count()];
        let compute_constant = |label| {
            self.reset_counts(label, &mut counts);
            let ln_prior = match self.decode_label(label) {
                Some((centre, drift)) => (self.centres[centre].probability
                    * DRIFT_CLASSES[drift].compute_prior_odds(self.dilution))
                .ln(),
                None => -ln_gamma(self.prior[label]),
            };
            progress
                .check_cancelled()
                .map(|()| ln_prior - self.alleles.layout.compute_ln_beta(&counts))
        };
        (0..self.collections.len() + self.centres.len() * DRIFT_CLASSES.len())
            .map(compute_constant)
            .collect()
    }

    /// The centre and drift class of `label`. `None` for a collection.
    pub fn decode_label(&self, label: usize) -> Option<(usize, usize)> {
        label
            .checked_sub(self.collections.len())
            .map(|class| (class / DRIFT_CLASSES.len(), class % DRIFT_CLASSES.len()))
    }

    pub fn encode_label(&self, centre: usize, drift: usize) -> usize {
        self.collections.len() + centre * DRIFT_CLASSES.len() + drift
    }

    /// Sets `counts` to those of an empty source.
    pub fn reset_counts(&self, label: usize, counts: &mut [f64]) {
        match self.decode_label(label).map(|(centre, drift)| (&self.centres[centre], drift)) {
            Some((centre, drift)) => {
                apply_drift(self.alleles, &centre.counts, DRIFT_CLASSES[drift].f, counts)
            }
            None => counts.copy_from_slice(&self.collections[label]),
        }
    }

    /// A source's Dirichlet parameter.
    pub fn get_prior_weight(&self, label: usize) -> f64 {
        self.decode_label(label)
            .map_or_else(|| self.prior[label], |(_, drift)| DRIFT_CLASSES[drift].get_prior_weight())
    }

    /// The prior's factor for each unit of a source.
    pub fn get_decay(&self, label: usize) -> f64 {
        self.decode_label(label).map_or(1.0, |(_, drift)| DRIFT_CLASSES[drift].decay)
    }

    /// The prior weight of a new source of one unit, in each drift class.
    pub fn compute_new_source_rates(&self) -> [f64; DRIFT_CLASSES.len()] {
        DRIFT_CLASSES.map(|drift| drift.compute_prior_odds(self.dilution) * drift.decay)
    }

    /// The log factor of a non-empty source in the posterior.
    pub fn compute_ln_weight(&self, label: usize, counts: &[f64], unit_count: usize) -> f64 {
        self.ln_constants[label]
            + ln_gamma(self.get_prior_weight(label) + unit_count as f64)
            + unit_count as f64 * self.get_decay(label).ln()
            + self.alleles.layout.compute_ln_beta(counts)
    }

    /// The surrogate log-likelihood of `unit` at `centre`, relative to its best collection.
    pub fn get_centre_ln_likelihood(&self, unit: usize, centre: usize) -> f64 {
        let ln = self.surrogate.row(unit)[self.collections.len() + centre];
        (ln - self.units[unit].ln_best_surrogate).clamp(-MAX_LN_RATIO, MAX_LN_RATIO)
    }

    /// Each centre's term of [`Unit::new_source_likelihood`].
    pub fn iter_new_source_weights(&self, unit: usize) -> impl Iterator<Item = f64> {
        self.centres
            .iter()
            .zip(&self.units[unit].centre_likelihoods)
            .map(|(centre, likelihood)| centre.probability * likelihood)
    }
}
