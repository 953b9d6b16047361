//! Simulation settings and their validation.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{EngineError, Result, check_range};
use crate::genotypes::{Genotype, Locus};
use crate::memory::{MemoryBudget, count_bytes};

const MAX_INDIVIDUAL_COUNT: usize = 1_000_000;
/// A locus or allele name: a `String` and its smallest heap block.
const BYTES_PER_NAME: usize = 32;
/// An individual's entries in the pedigree, the truth and the labels.
const BYTES_PER_INDIVIDUAL: usize = 200;

/// The model of divergence between populations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Divergence {
    /// Drift from one ancestral population to `fst`, through group ancestors if `groups > 1`.
    Drift,
    /// Drift, mutation, and equal migration between all populations.
    Island,
    /// Drift, mutation, and migration between adjacent populations in one dimension.
    SteppingStone,
    /// Drift to `fst`, then a fit of the frequencies to `distances`.
    Distances,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum SimulatedMarker {
    Microsatellite,
    Microhaplotype,
    Snp,
    /// Dominant bands.
    Aflp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Recipe {
    pub model: Divergence,
    pub populations: usize,
    /// One name per population, or empty for `Pop1`, `Pop2` and so on.
    pub names: Vec<String>,
    /// The number of groups of consecutive populations. They are the baseline's reporting groups.
    pub groups: usize,
    /// Drift: the FST expected among the populations of one group.
    pub fst: f64,
    /// Drift: the FST expected among the groups' ancestors.
    pub group_fst: f64,
    /// Migration: Nm, the immigrants per population per generation.
    pub migrants: f64,
    /// Migration: N, the diploid individuals in each population.
    pub population_size: usize,
    /// Migration: the mutation probability per gene copy per generation.
    pub mutation_rate: f64,
    /// Migration: the generations simulated, starting from uniform allele frequencies.
    pub generations: usize,
    /// Distances: Nei's DA as a lower triangle by rows: 2-1, 3-1, 3-2, 4-1 and so on.
    pub distances: Vec<f64>,

    pub marker: SimulatedMarker,
    pub loci: usize,
    /// The allele count of a microsatellite or microhaplotype. Rare alleles may not be sampled.
    pub alleles: usize,
    /// The Dirichlet parameter of ancestral frequencies. Lower values give more rare alleles.
    pub evenness: f64,
    /// SNPs per RAD tag. They are completely linked and share their missing calls.
    pub snps_per_tag: usize,

    /// The number of individuals in the sample or catch.
    pub individuals: usize,
    /// Each population's relative weight in the sample, or empty for equal weights.
    pub shares: Vec<f64>,
    /// Whether the counts per population are a multinomial draw from `shares`, not fixed by them.
    pub random_counts: bool,
    /// Individuals per sampling unit, all from one population.
    pub unit_size: usize,
    /// Baseline sample sizes: one value for all populations, one per population, or empty for no
    /// baseline.
    pub baseline_sizes: Vec<usize>,
    /// Zero-based indexes of the populations excluded from the baseline.
    pub withheld: Vec<usize>,

    /// FIS: the probability that an individual's two gene copies are identical by descent.
    pub inbreeding: f64,
    /// The proportion of each population's sample that is in full sibships.
    pub siblings: f64,
    pub family_size: usize,
    /// The proportion of each population's sample with up to half its ancestry from one other
    /// population.
    pub admixed: f64,

    /// The null allele frequency, at loci that have a null allele. AFLP bands have none.
    pub null_alleles: f64,
    /// The probability that a locus has a null allele.
    pub null_loci: f64,
    /// The probability that a genotype is missing.
    pub missing: f64,
    /// The probability that a gene copy, or a band, is miscalled as another state.
    pub error_rate: f64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            model: Divergence::Drift,
            populations: 4,
            names: Vec::new(),
            groups: 1,
            fst: 0.05,
            group_fst: 0.1,
            // The settings of Duchesne and Turgeon (2012).
            migrants: 1.0,
            population_size: 500,
            mutation_rate: 0.0005,
            generations: 5_000,
            distances: Vec::new(),
            marker: SimulatedMarker::Microsatellite,
            loci: 20,
            alleles: 10,
            evenness: 1.0,
            snps_per_tag: 1,
            individuals: 200,
            shares: Vec::new(),
            random_counts: false,
            unit_size: 1,
            baseline_sizes: Vec::new(),
            withheld: Vec::new(),
            inbreeding: 0.0,
            siblings: 0.0,
            family_size: 10,
            admixed: 0.0,
            null_alleles: 0.0,
            null_loci: 1.0,
            missing: 0.0,
            error_rate: 0.0,
        }
    }
}

impl Recipe {
    pub(super) fn validate(&self) -> Result<()> {
        self.check_populations()?;
        self.check_markers()?;
        self.check_sampling()?;
        MemoryBudget::snapshot().check_available(
            self.estimate_bytes(),
            "Simulate fewer loci, individuals or populations.",
        )
    }

    /// The frequencies, both genotype matrices, and the names and truth.
    fn estimate_bytes(&self) -> f64 {
        let baseline_count: usize =
            (0..self.populations).map(|population| self.get_baseline_size(population)).sum();
        let individual_count = baseline_count + self.individuals;
        let genotype_count = self.count_locus_alleles().pow(2).min(individual_count);
        count_bytes::<f64>(&[self.count_segments(), self.populations, self.count_segment_alleles()])
            + count_bytes::<u16>(&[self.loci, individual_count])
            + 2.0 * count_bytes::<Genotype>(&[self.loci, genotype_count])
            + count_bytes::<[u8; BYTES_PER_NAME]>(&[self.loci, self.count_locus_alleles() + 1])
            + 2.0 * count_bytes::<Locus>(&[self.loci])
            + count_bytes::<[u8; BYTES_PER_INDIVIDUAL]>(&[individual_count])
    }

    fn check_populations(&self) -> Result<()> {
        check_range("The number of populations", self.populations, 1..=1_000)?;
        check_range("The number of groups", self.groups, 1..=self.populations)?;
        self.check_count_per_population("names", self.names.len())?;
        let is_invalid = |(index, name): &(usize, &String)| {
            name.trim().is_empty() || self.names[..*index].contains(name)
        };
        if let Some((_, name)) = self.names.iter().enumerate().find(is_invalid) {
            return Err(EngineError::input(
                format!("The name \"{name}\" is blank or repeated."),
                "Give each population a name of its own.",
            ));
        }
        check_range("FST", self.fst, 0.0..=0.9)?;
        check_range("FST among groups", self.group_fst, 0.0..=0.9)?;
        check_range("The population size", self.population_size, 2..=1_000_000)?;
        check_range("The number of migrants", self.migrants, 0.0..=self.population_size as f64)?;
        check_range("The mutation rate", self.mutation_rate, 0.0..=0.1)?;
        check_range("The number of generations", self.generations, 1..=100_000)?;
        let pair_count = self.populations * (self.populations - 1) / 2;
        let expected_count = if self.model == Divergence::Distances { pair_count } else { 0 };
        if self.distances.len() != expected_count {
            return Err(EngineError::input(
                format!(
                    "There are {} distances, and this recipe takes {expected_count}.",
                    self.distances.len()
                ),
                "Choose the distances model and give one for each pair of populations, or give none.",
            ));
        }
        self.distances
            .iter()
            .try_for_each(|&distance| check_range("A distance", distance, 0.0..=1.0))
    }

    fn check_markers(&self) -> Result<()> {
        check_range("The number of loci", self.loci, 1..=1_000_000)?;
        check_range("The number of alleles", self.alleles, 2..=300)?;
        check_range("The evenness", self.evenness, 0.05..=1_000.0)?;
        check_range("The number of SNPs on a tag", self.snps_per_tag, 1..=20)?;
        check_range("The null allele's frequency", self.null_alleles, 0.0..=1.0)?;
        check_range("The share of loci with a null allele", self.null_loci, 0.0..=1.0)?;
        check_range("The share of missing genotypes", self.missing, 0.0..=1.0)?;
        check_range("The error rate", self.error_rate, 0.0..=0.5)
    }

    fn check_sampling(&self) -> Result<()> {
        check_range("The number of individuals", self.individuals, 1..=MAX_INDIVIDUAL_COUNT)?;
        self.check_count_per_population("shares", self.shares.len())?;
        self.shares.iter().try_for_each(|&share| check_range("A share", share, 0.0..=1e9))?;
        if !self.shares.is_empty() && self.shares.iter().all(|&share| share == 0.0) {
            return Err(EngineError::input("Every share is 0.", "Give some population a share."));
        }
        check_range("The size of a sampling unit", self.unit_size, 1..=MAX_INDIVIDUAL_COUNT)?;
        if self.baseline_sizes.len() > 1 {
            self.check_count_per_population("baseline sizes", self.baseline_sizes.len())?;
        }
        for &size in &self.baseline_sizes {
            check_range("A baseline size", size, 0..=MAX_INDIVIDUAL_COUNT)?;
        }
        for &population in &self.withheld {
            check_range("A withheld population's number", population, 0..=self.populations - 1)?;
        }
        if self.baseline_sizes.is_empty() && !self.withheld.is_empty() {
            return Err(EngineError::input(
                "Populations are withheld, but there is no baseline to withhold them from.",
                "Give a baseline size, or withhold none.",
            ));
        }
        check_range("FIS", self.inbreeding, 0.0..=1.0)?;
        check_range("The share of siblings", self.siblings, 0.0..=1.0)?;
        check_range("The family size", self.family_size, 2..=MAX_INDIVIDUAL_COUNT)?;
        check_range("The share of admixed individuals", self.admixed, 0.0..=1.0)?;
        check_range("The share of siblings and admixed", self.siblings + self.admixed, 0.0..=1.0)?;
        if self.admixed > 0.0 && self.populations == 1 {
            return Err(EngineError::input(
                "There is one population, and so none to be admixed with.",
                "Simulate two or more populations, or no admixed individuals.",
            ));
        }
        Ok(())
    }

    fn check_count_per_population(&self, label: &str, count: usize) -> Result<()> {
        if count == 0 || count == self.populations {
            return Ok(());
        }
        Err(EngineError::input(
            format!("The number of {label} is {count}, and of populations {}.", self.populations),
            "Give one for each population, or none.",
        ))
    }

    /// The loci per segment. A segment is a non-recombining unit: a RAD tag or a single locus.
    pub(super) fn count_loci_per_segment(&self) -> usize {
        if self.marker == SimulatedMarker::Snp { self.snps_per_tag } else { 1 }
    }

    pub(super) fn count_segments(&self) -> usize {
        self.loci.div_ceil(self.count_loci_per_segment())
    }

    /// The allele count of a segment. Each SNP of a tag adds one haplotype.
    pub(super) fn count_segment_alleles(&self) -> usize {
        self.count_locus_alleles() + self.count_loci_per_segment() - 1
    }

    /// The allele count of a locus.
    pub(super) fn count_locus_alleles(&self) -> usize {
        match self.marker {
            SimulatedMarker::Microsatellite | SimulatedMarker::Microhaplotype => self.alleles,
            SimulatedMarker::Snp | SimulatedMarker::Aflp => 2,
        }
    }

    pub(super) fn get_group(&self, population: usize) -> usize {
        population * self.groups / self.populations
    }

    pub(super) fn get_baseline_size(&self, population: usize) -> usize {
        let size = self.baseline_sizes.get(population).or(self.baseline_sizes.first());
        size.filter(|_| !self.withheld.contains(&population)).map_or(0, |&size| size)
    }

    /// `shares`, normalised to sum to 1.
    pub(super) fn compute_proportions(&self) -> Vec<f64> {
        let get_weight = |population| self.shares.get(population).copied().unwrap_or(1.0);
        let total: f64 = (0..self.populations).map(get_weight).sum();
        (0..self.populations).map(|population| get_weight(population) / total).collect()
    }
}
