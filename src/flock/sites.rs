//! The association between clusters and sampling sites.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use tsify::Tsify;

use super::allocation::IndividualScores;
use crate::genotypes::{CrossTable, Grouping};
use crate::index::{ClusterIndex, IndividualIndex};

/// Pearson's test of independence, without continuity correction.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ChiSquareTest {
    pub statistic: f64,
    pub degrees_of_freedom: usize,
    pub p_value: f64,
    /// Over a fifth of the expected counts are below 5, so the P-value is only approximate.
    pub is_sparse: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct PairwiseTest {
    pub clusters: [ClusterIndex; 2],
    pub test: ChiSquareTest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SiteAssociation {
    pub names: Vec<String>,
    /// The number of individuals of each site allocated to each cluster.
    pub counts: CrossTable,
    /// Each site's mean log10 likelihood in each cluster. Null for a site with no genotype.
    pub mean_log10_likelihoods: Vec<Option<Vec<f64>>>,
    /// The test of independence of cluster and site. Null with fewer than two of either.
    pub test: Option<ChiSquareTest>,
    pub pairwise: Vec<PairwiseTest>,
}

impl SiteAssociation {
    pub(super) fn new(
        sites: &Grouping,
        individuals: &[Option<IndividualScores>],
        assignment: &[Option<ClusterIndex>],
        k: usize,
    ) -> Self {
        let counts = CrossTable::new((&sites.index, sites.names.len()), (assignment, k));
        let compute_means = |members: Vec<IndividualIndex>| {
            let member_scores: Vec<_> =
                members.iter().filter_map(|&i| individuals[i].as_ref()).collect();
            let sum_scores = |c: usize| {
                member_scores.iter().map(|scores| scores.log10_likelihoods[c]).sum::<f64>()
            };
            (!member_scores.is_empty())
                .then(|| (0..k).map(|c| sum_scores(c) / member_scores.len() as f64).collect())
        };
        let pairs = (0..k).flat_map(|a| (a + 1..k).map(move |b| [a, b]));
        Self {
            names: sites.names.clone(),
            mean_log10_likelihoods: sites.list_members().into_iter().map(compute_means).collect(),
            test: compute_chi_square_test(&counts, &Vec::from_iter(0..k)),
            pairwise: pairs
                .filter_map(|clusters| {
                    Some(PairwiseTest {
                        clusters: clusters.map(ClusterIndex),
                        test: compute_chi_square_test(&counts, &clusters)?,
                    })
                })
                .collect(),
            counts,
        }
    }
}

/// The test on `columns` of `table`. Empty rows and columns are excluded.
fn compute_chi_square_test(table: &CrossTable, columns: &[usize]) -> Option<ChiSquareTest> {
    let keep_nonempty = |index: usize, total: u32| (total > 0).then_some((index, f64::from(total)));
    let rows: Vec<_> = (table.0.iter().enumerate())
        .filter_map(|(index, row)| keep_nonempty(index, columns.iter().map(|&c| row[c]).sum()))
        .collect();
    let columns: Vec<_> = (columns.iter())
        .filter_map(|&c| keep_nonempty(c, table.0.iter().map(|row| row[c]).sum()))
        .collect();
    let degrees_of_freedom = rows.len().checked_sub(1)? * columns.len().checked_sub(1)?;
    let distribution = ChiSquared::new(degrees_of_freedom as f64).ok()?;
    let total: f64 = rows.iter().map(|(_, total)| total).sum();
    let (mut statistic, mut sparse_cell_count) = (0.0, 0);
    for &(row, row_total) in &rows {
        for &(column, column_total) in &columns {
            let expected = row_total * column_total / total;
            statistic += (f64::from(table.0[row][column]) - expected).powi(2) / expected;
            sparse_cell_count += usize::from(expected < 5.0);
        }
    }
    Some(ChiSquareTest {
        statistic,
        degrees_of_freedom,
        p_value: distribution.sf(statistic),
        is_sparse: 5 * sparse_cell_count > rows.len() * columns.len(),
    })
}
