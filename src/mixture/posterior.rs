//! Samples the posterior of one stratum, under any of the four models.

use super::bootstrap::Bootstrap;
use super::chains::{MixtureWeights, OriginCounts, run_chains};
use super::conditional::{ConditionalChain, ScaledLikelihoods};
use super::draws::ShareDraws;
use super::learning::{LearningChain, LearningModel, TwoStageChain};
use super::outliers::{BaselineFit, ZHistogram};
use super::reference::{Reference, ReportingGroups};
use super::scores::{LogLikelihoods, Scorer};
use super::settings::MixtureSettings;
use super::stratum::Stratum;
use crate::error::{EngineError, Result, check_range};
use crate::genotypes::Genotypes;
use crate::index::IndividualIndex;
use crate::memory::count_bytes;
use crate::progress::Progress;
use crate::random::{Task, TaskRng, create_rng};

/// The draws and diagnostics of one stratum, sufficient for a summary under any grouping.
#[derive(Debug, Clone, PartialEq)]
pub struct StratumDraws {
    pub(crate) name: String,
    pub(crate) shares: ShareDraws,
    pub(super) unit_count: usize,
    pub(super) fish: Vec<FishDraws>,
    pub(super) z_scores: ZHistogram,
    pub(super) bias: Option<Vec<f64>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct FishDraws {
    pub individual: IndividualIndex,
    pub is_known: bool,
    pub fit: Option<BaselineFit>,
    /// The non-zero columns of [`OriginCounts`] for the fish, with their probabilities.
    pub origins: Vec<(u32, f32)>,
}

/// A stratum's units that have a genotype or a known origin.
pub(super) struct StratumUnits {
    /// The fish of all these units.
    pub fish: Vec<IndividualIndex>,
    /// The units of unknown origin, as indexes into `fish`.
    pub unknown_origin: Vec<Vec<usize>>,
    /// The units of known origin, each with its collection.
    pub known: Vec<(Vec<usize>, usize)>,
}

impl StratumDraws {
    /// `prior` holds each collection's Dirichlet parameter, and replaces the prior of `settings`.
    /// Completes [`MixtureSettings::count_progress_steps`] steps of `progress`. The caller reserves
    /// the memory.
    pub(crate) fn new(
        reference: &Reference,
        stratum: &Stratum,
        prior: &[f64],
        settings: &MixtureSettings,
        seed: u32,
        progress: &Progress,
    ) -> Result<Self> {
        progress.check_cancelled()?;
        let collection_count = reference.collections.len();
        check_range(
            "The number of prior weights",
            prior.len(),
            collection_count..=collection_count,
        )?;
        prior.iter().try_for_each(|&weight| check_range("A prior weight", weight, 0.0..=1e6))?;

        let units = StratumUnits::new(reference, stratum)?;
        let scorer = Scorer::for_mixture(reference, stratum.genotypes, &units.fish);
        let scores = scorer.score_individuals(stratum.genotypes, &units.fish);
        let mixture = units.compute_weights(prior);
        let create_chain_rng = |chain| create_rng(seed, Task::MixtureChain { chain });

        let unit_prior = units.add_known_weights(prior, |_| 1.0);
        let fixed_likelihoods =
            settings.conditional.then(|| scores.sum_rows(&units.unknown_origin));
        let fixed_likelihoods = fixed_likelihoods.as_ref().map(ScaledLikelihoods::new);
        let model = (!settings.closed || !settings.conditional)
            .then(|| {
                LearningModel::new(
                    &scorer,
                    stratum.genotypes,
                    &units,
                    &unit_prior,
                    settings.closed,
                    progress,
                )
            })
            .transpose()?;
        let (rows, groups) = (Vec::from_iter(0..units.unknown_origin.len()), &reference.groups);
        let create_conditional = |fixed_likelihoods, rng: &mut TaskRng| {
            ConditionalChain::new(fixed_likelihoods, &rows, &unit_prior, rng)
        };
        let (shares, origin_counts) = match &model {
            Some(model) => {
                let create_chain = |index, rng: &mut TaskRng| {
                    let second_stage = create_conditional(
                        fixed_likelihoods.as_ref().unwrap_or(&model.scaled_surrogate),
                        rng,
                    );
                    TwoStageChain::new(
                        LearningChain::new(model, index, rng),
                        second_stage,
                        fixed_likelihoods.is_some(),
                    )
                };
                run_chains(&mixture, groups, settings, create_chain, create_chain_rng, progress)
            }
            None => {
                let fixed_likelihoods = fixed_likelihoods
                    .as_ref()
                    .expect("a closed conditional analysis has fixed likelihoods");
                let create_chain =
                    |_, rng: &mut TaskRng| create_conditional(fixed_likelihoods, rng);
                run_chains(&mixture, groups, settings, create_chain, create_chain_rng, progress)
            }
        }?;

        let bias = settings.bias_correct.then(|| {
            let by_collection = shares
                .sum_by_group(&ReportingGroups::new(&reference.list_collection_names(), None)?);
            let shares = &Vec::from_iter(by_collection.iter().map(|series| series.compute_mean()));
            let bootstrap = Bootstrap { scorer: &scorer, prior, shares, units: units.list_sizes() };
            bootstrap.estimate_bias(settings.bootstrap_replicates, seed, progress)
        });
        let fish = units.collect_fish_draws(stratum, &scorer, &scores, &origin_counts);
        Ok(Self {
            name: stratum.name.clone(),
            unit_count: units.list_sizes().len(),
            z_scores: ZHistogram::new(&scorer, fish.iter().filter_map(|fish| fish.fit)),
            bias: bias.transpose()?,
            shares,
            fish,
        })
    }

    /// The size of the draws and of each fish's origins, which outlive the sampling.
    pub fn estimate_retained_bytes(
        reference: &Reference,
        fish_count: usize,
        settings: &MixtureSettings,
    ) -> f64 {
        let collection_count = reference.collections.len();
        ShareDraws::estimate_bytes(collection_count, settings)
            + count_bytes::<(u32, f32)>(&[fish_count, collection_count])
    }

    /// The temporary memory of sampling `fish_count` fish of `genotypes`.
    pub fn estimate_working_bytes(
        reference: &Reference,
        genotypes: &Genotypes,
        fish_count: usize,
        settings: &MixtureSettings,
    ) -> f64 {
        let (collection_count, chain_count) = (reference.collections.len(), settings.chains);
        // The scores by fish, then by unit and scaled, and each chain's origin counts.
        let mut bytes = Scorer::estimate_bytes(reference)
            + LogLikelihoods::estimate_bytes(genotypes, fish_count, collection_count)
            + count_bytes::<[f32; 3]>(&[fish_count, collection_count])
            + count_bytes::<[u32; 2]>(&[chain_count, fish_count, collection_count]);
        if !settings.closed || !settings.conditional {
            bytes +=
                LearningModel::estimate_bytes(genotypes, fish_count, collection_count, chain_count);
        }
        if settings.bias_correct {
            let baseline = reference.genotypes;
            bytes += LogLikelihoods::estimate_bytes(
                baseline,
                baseline.individual_count(),
                collection_count,
            );
        }
        bytes
    }

    pub(super) fn measure_bytes(&self) -> f64 {
        let origin_count = self.fish.iter().map(|fish| fish.origins.len()).sum();
        self.shares.measure_bytes()
            + count_bytes::<FishDraws>(&[self.fish.len()])
            + count_bytes::<(u32, f32)>(&[origin_count])
    }
}

impl StratumUnits {
    fn new(reference: &Reference, stratum: &Stratum) -> Result<Self> {
        let mut units = Self { fish: Vec::new(), unknown_origin: Vec::new(), known: Vec::new() };
        for unit in &stratum.units {
            let rows = Vec::from_iter(units.fish.len()..units.fish.len() + unit.fish.len());
            match unit.find_known_collection(reference)? {
                Some(collection) => units.known.push((rows, collection)),
                None if unit.fish.iter().any(|&fish| stratum.genotypes.is_typed(fish)) => {
                    units.unknown_origin.push(rows);
                }
                None => continue,
            }
            units.fish.extend(&unit.fish);
        }
        if units.fish.is_empty() {
            return Err(EngineError::input(
                format!("No fish of {} has a genotype.", stratum.name),
                "Check how missing data are coded.",
            ));
        }
        Ok(units)
    }

    /// Each unit's size, and whether its origin is known.
    fn list_sizes(&self) -> Vec<(usize, bool)> {
        let known = self.known.iter().map(|(rows, _)| (rows.len(), true));
        self.unknown_origin.iter().map(|rows| (rows.len(), false)).chain(known).collect()
    }

    /// `prior` plus the weight of each unit of known origin, which is never resampled.
    fn add_known_weights(
        &self,
        prior: &[f64],
        compute_weight: impl Fn(&Vec<usize>) -> f64,
    ) -> Vec<f64> {
        let mut weights = prior.to_vec();
        self.known
            .iter()
            .for_each(|(rows, collection)| weights[*collection] += compute_weight(rows));
        weights
    }

    fn compute_weights(&self, prior: &[f64]) -> MixtureWeights {
        let units_per_fish =
            (self.unknown_origin.len() + self.known.len()) as f64 / self.fish.len() as f64;
        let compute_weight = |rows: &Vec<usize>| rows.len() as f64 * units_per_fish;
        let known = self.add_known_weights(&vec![0.0; prior.len()], compute_weight);
        MixtureWeights {
            prior: self.add_known_weights(prior, compute_weight),
            has_known_fish: known.iter().map(|&weight| weight > 0.0).collect(),
            unit_weights: self.unknown_origin.iter().map(compute_weight).collect(),
        }
    }

    /// Every fish of the stratum, in the sample's order.
    fn collect_fish_draws(
        &self,
        stratum: &Stratum,
        scorer: &Scorer,
        scores: &LogLikelihoods,
        origin_counts: &OriginCounts,
    ) -> Vec<FishDraws> {
        let count_rows = origin_counts.chunks(2 * scores.column_count());
        let unknown_origin = self.unknown_origin.iter().zip(count_rows).map(|(rows, counts)| {
            let draw_count = counts.iter().sum::<u32>() as f32;
            let nonzero = (0..).zip(counts).filter(|&(_, &count)| count > 0);
            let origins = nonzero.map(|(column, &count)| (column, count as f32 / draw_count));
            (rows, false, Vec::from_iter(origins))
        });
        let known = self
            .known
            .iter()
            .map(|(rows, collection)| (rows, true, vec![(*collection as u32, 1.0)]));
        let mut fish = Vec::new();
        for (rows, is_known, origins) in unknown_origin.chain(known) {
            fish.extend(rows.iter().map(|&row| FishDraws {
                individual: self.fish[row],
                is_known,
                fit: BaselineFit::new(scorer, (stratum.genotypes, self.fish[row]), scores.row(row)),
                origins: origins.clone(),
            }));
        }
        // The sort is stable, so deduplication keeps the empty entry only for an unused fish.
        fish.extend(stratum.units.iter().flat_map(|unit| &unit.fish).map(|&individual| {
            FishDraws { individual, is_known: false, fit: None, origins: Vec::new() }
        }));
        fish.sort_by_key(|fish| fish.individual);
        fish.dedup_by_key(|fish| fish.individual);
        fish
    }
}
