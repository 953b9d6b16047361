mod differentiation;
mod diversity;
mod duplicates;
mod filters;
mod hardy_weinberg;
mod pca;
mod reference_programs;

use homewater::genotypes::{Ploidy, Sample};
use rand::RngExt;

use crate::support::random_data::{DataGenerator, Individual, create_grouping};
use crate::support::rubias_files::{self, Csv};

fn build_sample(generator: &DataGenerator, populations: &[Vec<Individual>]) -> Sample {
    let sites =
        populations.iter().enumerate().flat_map(|(site, members)| vec![site; members.len()]);
    Sample {
        sites: Some(create_grouping(sites)),
        ..Sample::new(generator.build_genotypes(&populations.concat()))
    }
}

/// The fully called genotypes at a locus.
fn list_complete_calls<'a>(
    generator: &DataGenerator,
    individuals: &'a [Individual],
    locus: usize,
) -> Vec<&'a [u16]> {
    let calls = individuals.iter().map(|individual| &individual[locus][..]);
    calls.filter(|call| call.len() == generator.loci[locus].0 as usize).collect()
}

fn compute_frequency(calls: &[&[u16]], allele: usize) -> f64 {
    let copies = calls.concat();
    copies.iter().filter(|&&copy| usize::from(copy) == allele).count() as f64
        / copies.len().max(1) as f64
}

#[track_caller]
fn assert_option_close(actual: Option<f64>, expected: Option<f64>) {
    assert_eq!(actual.is_some(), expected.is_some(), "expected {expected:?}, got {actual:?}");
    crate::support::random_data::assert_close(actual.unwrap_or(0.0), expected.unwrap_or(0.0), 1e-9);
}

/// One row per individual and one character per diploid locus: the count of the second allele, or
/// `-` for a missing call.
fn parse_snps(rows: &[&str]) -> Sample {
    let generator = DataGenerator {
        loci: vec![(Ploidy::Diploid, 2); rows[0].len()],
        ..DataGenerator::new(1, 0)
    };
    let parse_call = |digit| match digit {
        '-' => vec![],
        _ => vec![u16::from(digit == '2'), u16::from(digit != '0')],
    };
    let individuals = Vec::from_iter(rows.iter().map(|row| row.chars().map(parse_call).collect()));
    Sample::new(generator.build_genotypes(&individuals))
}

/// A randomly mating population. `to_allele` maps a uniform variate on [0, 1) to an allele.
fn draw_panmictic_population(
    generator: &mut DataGenerator,
    individual_count: usize,
    to_allele: impl Fn(f64) -> u16,
) -> Vec<Individual> {
    let DataGenerator { rng, loci } = generator;
    let mut draw_call = |_| vec![to_allele(rng.random()), to_allele(rng.random())];
    (0..individual_count).map(|_| (0..loci.len()).map(&mut draw_call).collect()).collect()
}

fn create_diploid_generator(seed: u32, locus_count: usize, allele_count: usize) -> DataGenerator {
    DataGenerator {
        loci: vec![(Ploidy::Diploid, allele_count); locus_count],
        ..DataGenerator::new(seed, 0)
    }
}

/// The chinook baseline with its collections as sites, and each fish's name.
fn read_chinook() -> Option<(Sample, Vec<String>)> {
    let baseline = rubias_files::read_baseline("chinook")?;
    let file = Csv::read("stocks/chinook.csv.gz")?;
    let sample = Sample { sites: Some(baseline.collections), ..Sample::new(baseline.genotypes) };
    Some((sample, file.get_column("indiv").into_iter().map(String::from).collect()))
}
