//! Reads the clean, diploid files of rubias's layout, and its results. Real readers are in
//! `www/src/formats`.

use std::collections::BTreeSet;

use homewater::genotypes::{Baseline, Genotypes, Grouping, NO_ALLELE, Ploidy, Sample, Study};

use crate::support::reference_data;

/// A CSV file with no commas inside its cells.
pub struct Csv {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Csv {
    pub fn read(path: &str) -> Option<Self> {
        let text = reference_data::read_text(path)?;
        let split_line =
            |line: &str| line.split(',').map(|cell| cell.trim_matches('"').into()).collect();
        let mut rows: Vec<Vec<String>> = text.lines().map(split_line).collect();
        Some(Self { headings: rows.remove(0), rows })
    }

    /// One of rubias's results, such as `self_assign_chinook`.
    pub fn read_expected(name: &str) -> Option<Self> {
        Self::read(&format!("expected/rubias/{name}.csv.gz"))
    }

    pub fn get_column(&self, heading: &str) -> Vec<&str> {
        let index = self.headings.iter().position(|other| other == heading).expect(heading);
        self.rows.iter().map(|row| row[index].as_str()).collect()
    }

    pub fn parse_column(&self, heading: &str) -> Vec<f64> {
        self.get_column(heading).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// The statistic `heading` of one group in one mixture, under each of rubias's seeds.
    pub fn get_values_by_seed(&self, heading: &str, mixture: &str, group: &str) -> Vec<f64> {
        let keys =
            self.get_column("mixture_collection").into_iter().zip(self.get_column("repunit"));
        let rows = keys.zip(self.parse_column(heading));
        rows.filter(|(key, _)| *key == (mixture, group)).map(|(_, value)| value).collect()
    }

    fn iter_pairs(&self, locus: &str) -> impl Iterator<Item = [&str; 2]> {
        let seconds = self.get_column(&format!("{locus}.1"));
        self.get_column(locus).into_iter().zip(seconds).map(|(a, b)| [a, b])
    }
}

/// Sets in order of first appearance.
fn create_grouping(labels: &[&str]) -> Grouping {
    let mut names: Vec<String> = Vec::new();
    let mut get_index = |&label: &&str| {
        names.iter().rposition(|name| name == label).or_else(|| {
            names.push(label.into());
            Some(names.len() - 1)
        })
    };
    Grouping { index: labels.iter().map(&mut get_index).collect(), names }
}

/// A baseline of `stocks/`, such as `chinook`.
pub fn read_baseline(name: &str) -> Option<Baseline> {
    Some(read_stock_files(&[name])?.0)
}

/// A baseline and a catch of `stocks/`, such as `chinook` and `chinook_mix`.
pub fn read_study(baseline: &str, catch: &str) -> Option<Study> {
    let (baseline, mut catches) = read_stock_files(&[baseline, catch])?;
    Some(Study::new(catches.remove(0), Some(baseline)).unwrap())
}

fn read_stock_files(names: &[&str]) -> Option<(Baseline, Vec<Sample>)> {
    let files = names.iter().map(|name| Csv::read(&format!("stocks/{name}.csv.gz")));
    let files: Vec<Csv> = files.collect::<Option<_>>()?;
    let loci = Vec::from_iter(
        (files[0].headings.windows(2).filter(|pair| pair[1] == format!("{}.1", pair[0])))
            .map(|pair| &pair[0]),
    );
    let mut matrices = Vec::from_iter(
        files.iter().map(|file| Genotypes::new(file.rows.len(), loci.len()).unwrap()),
    );
    for locus in loci {
        let labels = files.iter().flat_map(|file| file.iter_pairs(locus)).flatten();
        let mut alleles = BTreeSet::new();
        alleles.extend(labels.filter(|&label| label != "NA"));
        let encode =
            |label| alleles.iter().position(|&a| a == label).map_or(NO_ALLELE, |a| a as u16);
        for (file, matrix) in files.iter().zip(&mut matrices) {
            let pairs = Vec::from_iter(file.iter_pairs(locus).map(|pair| pair.map(encode)));
            matrix.push_pairs(Ploidy::Diploid, alleles.len(), &pairs).unwrap();
        }
    }
    let (collections, units) =
        (create_grouping(&files[0].get_column("collection")), files[0].get_column("repunit"));
    let groups = create_grouping(&Vec::from_iter(
        collections.list_members().iter().map(|fish| units[fish[0]]),
    ));
    let baseline = Baseline { genotypes: matrices.remove(0), collections, groups: Some(groups) };
    let catches = matrices.into_iter().zip(&files[1..]).map(|(genotypes, file)| Sample {
        strata: Some(create_grouping(&file.get_column("collection"))),
        ..Sample::new(genotypes)
    });
    Some((baseline, catches.collect()))
}
