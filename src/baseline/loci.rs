//! Accuracy against the number of loci. Loci are ranked on one half of each collection and tested
//! on the other, which avoids high-grading bias (Anderson 2010).

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::assignment::Assignment;
use super::trials::Trials;
use super::{compute_fraction, compute_mean};
use crate::error::Result;
use crate::genotypes::{Genotypes, Locus, NO_ALLELE};
use crate::index::{IndividualIndex, LocusIndex};
use crate::memory::count_bytes;
use crate::mixture::{Reference, Scorer};
use crate::random::{Task, create_rng};

/// The maximum length of [`LociCurve::ranking`].
const MAX_RANKED_LOCI: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct LociCurve {
    /// From one locus to all.
    pub points: Vec<LociPoint>,
    /// At most 1,000 loci, by descending informativeness over all fish.
    pub ranking: Vec<RankedLocus>,
}

/// Fractions of fish that self-assign to their labelled group. A fish that is untyped at these loci
/// counts as incorrect.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LociPoint {
    #[serde(rename = "loci")]
    pub locus_count: usize,
    /// The fraction of all fish, with the top-ranked loci.
    pub accuracy: f64,
    /// The fraction of all fish, with randomly chosen loci.
    pub random_accuracy: f64,
    /// The fraction of each group's fish, with the top-ranked loci.
    pub recall: Vec<f64>,
    /// The mean of `recall`.
    pub mean_recall: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct RankedLocus {
    /// The index in the study.
    pub locus: LocusIndex,
    /// The informativeness for assignment, In of Rosenberg et al. (2003), in nats per gene copy.
    pub informativeness: f64,
}

/// Fish, by group.
type FishByGroup = Vec<Vec<IndividualIndex>>;

impl Trials<'_> {
    pub fn compute_loci_curve(&self) -> Result<LociCurve> {
        let genotypes = self.reference.genotypes;
        // The largest panel is a copy of the whole baseline, counted and scored again.
        let panel_bytes =
            count_bytes::<u16>(&[genotypes.individual_count(), genotypes.locus_count()])
                + Reference::estimate_bytes(genotypes, self.reference.collections.len())
                + Scorer::estimate_leave_one_out_bytes(self.reference);
        self.budget.check_available(panel_bytes, "Use fewer fish or loci.")?;
        let panel_sizes = list_panel_sizes(genotypes.locus_count());
        self.progress.begin_stage("Choosing loci", 4 * panel_sizes.len());
        let mut rng = create_rng(self.seed, Task::LocusRanking);
        let (first, second): (FishByGroup, FishByGroup) = (0..self.count_groups())
            .map(|group| self.split_collections(group, &mut rng).into())
            .unzip();
        let all_fish = Vec::from_iter(first.iter().zip(&second).map(|(a, b)| [&a[..], b].concat()));

        // Each half is tested on the other's ranking, and then on a random order.
        let tested = [&first, &second];
        let best = [&second, &first].map(|half| {
            Vec::from_iter(rank_loci(genotypes, half).iter().map(|ranked| ranked.locus))
        });
        let mut random = best.clone();
        random.iter_mut().for_each(|order| order.shuffle(&mut rng));
        let typed_count: usize = all_fish.iter().map(Vec::len).sum();
        let build_point = |locus_count: usize| {
            let count_both_halves = |orders: &[Vec<LocusIndex>; 2]| -> Result<Vec<usize>> {
                let count_half =
                    |half: usize| self.count_correct(&orders[half][..locus_count], tested[half]);
                Ok(count_half(0)?.iter().zip(count_half(1)?).map(|(a, b)| a + b).collect())
            };
            let compute_accuracy = |correct_counts: &[usize]| {
                correct_counts.iter().sum::<usize>() as f64 / typed_count as f64
            };
            let (best, random) = (count_both_halves(&best)?, count_both_halves(&random)?);
            let recall = best
                .iter()
                .zip(&all_fish)
                .filter_map(|(&correct_count, fish)| compute_fraction(correct_count, fish.len()));
            Ok(LociPoint {
                locus_count,
                accuracy: compute_accuracy(&best),
                random_accuracy: compute_accuracy(&random),
                mean_recall: compute_mean(recall.clone()),
                recall: recall.collect(),
            })
        };
        let points = panel_sizes.into_iter().map(build_point).collect::<Result<_>>()?;
        Ok(LociCurve {
            points,
            ranking: rank_loci(genotypes, &all_fish).into_iter().take(MAX_RANKED_LOCI).collect(),
        })
    }

    /// For each group, the number of `tested` fish that `loci` assign to it under leave-one-out.
    fn count_correct(&self, loci: &[LocusIndex], tested: &FishByGroup) -> Result<Vec<usize>> {
        self.progress.complete_step()?;
        let panel = select_loci(self.reference.genotypes, loci)?;
        if !tested.iter().flatten().any(|&fish| panel.is_typed(fish)) {
            return Ok(vec![0; tested.len()]);
        }
        let (collections, groups) = self.build_labels();
        let reference = Reference::from_labels(&panel, &collections, Some(&groups))?;
        let assignments =
            Assignment::assign_all(&reference, &Scorer::new(&reference).score_leave_one_out());
        let get_labelled_group =
            |fish: &Assignment| Some(reference.groups.group_of[fish.labelled?.0]);
        let is_correct = |&&fish: &&IndividualIndex| {
            assignments[fish]
                .is_some_and(|fish| get_labelled_group(&fish) == Some(fish.groups[0].index))
        };
        Ok(tested.iter().map(|fish| fish.iter().filter(is_correct).count()).collect())
    }
}

/// 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 500 and so on, and then `locus_count`.
fn list_panel_sizes(locus_count: usize) -> Vec<usize> {
    let large_sizes = (2..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let sizes = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70].into_iter().chain(large_sizes);
    sizes.take_while(|&size| size < locus_count).chain([locus_count]).collect()
}

/// By descending informativeness. Groups have equal weight, and a group that is untyped at a locus
/// contributes no information there.
fn rank_loci(genotypes: &Genotypes, groups: &FishByGroup) -> Vec<RankedLocus> {
    let counts: Vec<_> =
        groups.par_iter().map(|fish| genotypes.count_alleles(fish.iter().copied())).collect();
    let compute_entropy = |p: f64| if p > 0.0 { -p * p.ln() } else { 0.0 };
    let score_locus = |(locus, Locus { alleles, .. }): (usize, &Locus)| {
        let typed_groups = Vec::from_iter(
            (counts.iter().map(|counts| (counts, counts[alleles.clone()].iter().sum::<u32>())))
                .filter(|&(_, copies)| copies > 0),
        );
        let compute_allele_term = |allele: usize| {
            let frequencies = typed_groups
                .iter()
                .map(|&(counts, total)| f64::from(counts[allele]) / f64::from(total));
            compute_entropy(compute_mean(frequencies.clone()))
                - compute_mean(frequencies.map(compute_entropy))
        };
        let sum: f64 = alleles.clone().map(compute_allele_term).sum();
        // A locus with one allele sums to -0.0, which ranks it last. `f64::max` would return either
        // zero, depending on the compiler.
        let among_typed = if sum < 0.0 { 0.0 } else { sum };
        RankedLocus {
            locus: LocusIndex(locus),
            informativeness: among_typed * typed_groups.len() as f64 / counts.len() as f64,
        }
    };
    let mut ranking: Vec<_> = genotypes.loci().par_iter().enumerate().map(score_locus).collect();
    ranking.sort_by(|a, b| b.informativeness.total_cmp(&a.informativeness));
    ranking
}

/// A copy of `genotypes` with only `loci`.
fn select_loci(genotypes: &Genotypes, loci: &[LocusIndex]) -> Result<Genotypes> {
    let mut panel = Genotypes::new(genotypes.individual_count(), loci.len())?;
    for &index in loci {
        let Locus { ploidy, alleles, genotypes: codes } = &genotypes.loci()[index];
        let to_local_allele = |&allele: &u32| (allele as usize - alleles.start) as u16;
        let dictionary =
            Vec::from_iter((genotypes.dictionary()[codes.clone()].iter()).map(|genotype| {
                [0, 1].map(|copy| genotype.copies().get(copy).map_or(NO_ALLELE, to_local_allele))
            }));
        let calls = genotypes
            .iter_individuals()
            .map(|fish| (genotypes.get_code(fish, index) - codes.start) as u16);
        panel.push_locus(*ploidy, alleles.len(), &dictionary, &Vec::from_iter(calls))?;
    }
    Ok(panel)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genotypes::Ploidy;

    #[test]
    fn a_locus_with_one_allele_ranks_below_one_that_is_fixed_in_the_ranked_fish() {
        let mut genotypes = Genotypes::new(3, 2).unwrap();
        genotypes.push_pairs(Ploidy::Diploid, 1, &[[0, 0]; 3]).unwrap();
        genotypes.push_pairs(Ploidy::Diploid, 2, &[[0, 0], [0, 0], [0, 1]]).unwrap();
        let groups = vec![vec![IndividualIndex(0)], vec![IndividualIndex(1)]];
        let ranking = rank_loci(&genotypes, &groups);
        assert_eq!(Vec::from_iter(ranking.iter().map(|ranked| ranked.locus.0)), [1, 0]);
    }
}
