//! Small random data sets as nested vectors, for comparing the engine with reference implementations.

use homewater::genotypes::{Baseline, Genotypes, Grouping, NO_ALLELE, Ploidy, Sample, Study};
use homewater::index::{ClusterIndex, IndividualIndex};
use homewater::random::{Task, TaskRng, create_rng};
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

pub fn create_seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The ploidy and the number of alleles of each locus.
pub type Loci = Vec<(Ploidy, usize)>;

/// An individual's called copies at each locus.
pub type Individual = Vec<Vec<u16>>;

pub struct DataGenerator {
    pub rng: TaskRng,
    pub loci: Loci,
}

impl DataGenerator {
    /// A mix of haploid and diploid loci, monomorphic ones included.
    pub fn new(seed: u32, locus_count: usize) -> Self {
        let mut rng = create_rng(seed, Task::Named("test data", &[]));
        let mut draw_locus = |_| {
            let ploidy = if rng.random_bool(0.3) { Ploidy::Haploid } else { Ploidy::Diploid };
            (ploidy, rng.random_range(1..7))
        };
        Self { loci: (0..locus_count).map(&mut draw_locus).collect(), rng }
    }

    /// Individuals with missing and half-called genotypes. Each `population` favours its own alleles.
    pub fn draw_individuals(&mut self, count: usize, population: usize) -> Vec<Individual> {
        let Self { rng, loci } = self;
        let mut draw_genotype = |(index, &(ploidy, allele_count)): (usize, &(Ploidy, usize))| {
            let called = (0..ploidy as usize).filter(|_| rng.random_bool(0.9)).count();
            let mut draw_allele = |_| match rng.random_bool(0.6) {
                true => ((population * (index + 1)) % allele_count) as u16,
                false => rng.random_range(0..allele_count as u16),
            };
            (0..called).map(&mut draw_allele).collect()
        };
        (0..count).map(|_| loci.iter().enumerate().map(&mut draw_genotype).collect()).collect()
    }

    pub fn draw_populations(&mut self, sizes: &[usize]) -> Vec<Vec<Individual>> {
        sizes.iter().enumerate().map(|(index, &size)| self.draw_individuals(size, index)).collect()
    }

    pub fn build_genotypes(&self, individuals: &[Individual]) -> Genotypes {
        let mut genotypes = Genotypes::new(individuals.len(), self.loci.len()).unwrap();
        for (locus, &(ploidy, allele_count)) in self.loci.iter().enumerate() {
            let to_pair = |individual: &Individual| {
                [0, 1].map(|c| *individual[locus].get(c).unwrap_or(&NO_ALLELE))
            };
            genotypes
                .push_pairs(ploidy, allele_count, &Vec::from_iter(individuals.iter().map(to_pair)))
                .unwrap();
        }
        genotypes
    }

    pub fn build_study(
        &self,
        catch: &[Individual],
        stocks: &[Vec<Individual>],
        units: Option<Grouping>,
    ) -> Study {
        let baseline = (!stocks.is_empty()).then(|| Baseline {
            genotypes: self.build_genotypes(&stocks.concat()),
            collections: create_grouping(
                stocks.iter().enumerate().flat_map(|(s, fish)| vec![s; fish.len()]),
            ),
            groups: None,
        });
        Study::new(Sample { units, ..Sample::new(self.build_genotypes(catch)) }, baseline).unwrap()
    }
}

pub fn create_grouping(sets: impl IntoIterator<Item = usize>) -> Grouping {
    let index: Vec<_> = sets.into_iter().map(Some).collect();
    let names =
        (0..=index.iter().flatten().copied().max().unwrap()).map(|set| format!("set {set}"));
    Grouping { names: names.collect(), index }
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "actual {actual}, expected {expected}");
}

pub fn wrap_individuals(sets: &[Vec<usize>]) -> Vec<Vec<IndividualIndex>> {
    sets.iter().map(|set| set.iter().copied().map(IndividualIndex).collect()).collect()
}

pub fn wrap_clusters(assignment: &[Option<usize>]) -> Vec<Option<ClusterIndex>> {
    assignment.iter().map(|cluster| cluster.map(ClusterIndex)).collect()
}
