//! Detects admixed clusters by the f3 statistic of Reich et al. (2009).
//!
//! f3(C; A, B) is the mean of (c − a)(c − b) over allele frequencies. A population's own drift
//! makes it positive. Only descent from both A and B makes it negative.

use super::kinship::{ClusterKind, MIN_LARGE_CLUSTER_SIZE};
use super::markers::Markers;

/// A large cluster's f3 must be below 0 by `MIN_Z_SCORE` standard errors, and by `MIN_F3_FRACTION`
/// of the distance between its sources, as with a twentieth of its ancestry from one.
const MIN_Z_SCORE: f64 = 3.0;
const MIN_F3_FRACTION: f64 = 0.05;

/// A small cluster, which a few hybrids can form, is admixed if its f3 (its private drift) is under
/// this fraction of the distance to its nearer source. A population has about half.
const MAX_PRIVATE_DRIFT_FRACTION: f64 = 0.1;

/// The two populations, if any, that each cluster is a mixture of.
pub(super) fn find_sources(
    markers: &Markers,
    clusters: &[Vec<usize>],
    kinds: &[ClusterKind],
) -> Vec<Option<[usize; 2]>> {
    let counts = Vec::from_iter(
        clusters.iter().map(|members| markers.count_alleles(members.iter().copied())),
    );
    let iter_locus_f2 = |a: usize, b: usize| {
        markers.iter_spans().map({
            let (a, b) = (&counts[a], &counts[b]);
            move |span| compute_f2(&a[span.clone()], &b[span])
        })
    };
    let cluster_range = 0..clusters.len();
    let distances = Vec::from_iter(
        cluster_range
            .clone()
            .map(|a| Vec::from_fn(a, |b| compute_mean_and_error(iter_locus_f2(a, b).flatten()).0)),
    );
    let get_distance = |a: usize, b: usize| distances[a.max(b)][a.min(b)];
    let find_source_pair = |c: usize| {
        let is_source = |&a: &usize| {
            a != c
                && kinds[a] == ClusterKind::Population
                && clusters[a].len() >= clusters[c].len().min(MIN_LARGE_CLUSTER_SIZE)
        };
        let pairs = cluster_range
            .clone()
            .filter(is_source)
            .flat_map(|b| (0..b).filter(is_source).map(move |a| [a, b]));
        let approximate_f3 =
            |&[a, b]: &[usize; 2]| get_distance(c, a) + get_distance(c, b) - get_distance(a, b);
        let [a, b] = pairs
            .min_by(|first, second| approximate_f3(first).total_cmp(&approximate_f3(second)))?;
        let terms = iter_locus_f2(c, a).zip(iter_locus_f2(c, b)).zip(iter_locus_f2(a, b));
        let (f3, error) = compute_mean_and_error(
            terms.filter_map(|((ca, cb), ab)| Some((ca? + cb? - ab?) / 2.0)),
        );
        let limit = if clusters[c].len() < MIN_LARGE_CLUSTER_SIZE {
            MAX_PRIVATE_DRIFT_FRACTION * get_distance(c, a).min(get_distance(c, b))
        } else {
            -(MIN_Z_SCORE * error).max(MIN_F3_FRACTION * get_distance(a, b))
        };
        (f3 < limit).then_some([a, b])
    };
    cluster_range.clone().map(find_source_pair).collect()
}

/// The unbiased squared distance between two clusters' frequencies at a locus. Each slice is a
/// total, then the counts of alleles.
fn compute_f2(a: &[f32], b: &[f32]) -> Option<f64> {
    let compute_identity = |a: &[f32], b: &[f32], self_count: f32| {
        let count_pairs = |(&a, &b): (&f32, &f32)| f64::from(a) * f64::from(b - self_count);
        a[1..].iter().zip(&b[1..]).map(count_pairs).sum::<f64>() / count_pairs((&a[0], &b[0]))
    };
    (a[0] > 1.0 && b[0] > 1.0).then(|| {
        compute_identity(a, a, 1.0) + compute_identity(b, b, 1.0)
            - 2.0 * compute_identity(a, b, 0.0)
    })
}

/// A mean and its standard error; zeros if there are no values.
fn compute_mean_and_error(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (count, sum, sum_of_squares) = values
        .fold((0.0, 0.0, 0.0), |(n, sum, sum_of_squares), x| {
            (n + 1.0, sum + x, sum_of_squares + x * x)
        });
    let mean = sum / f64::max(count, 1.0);
    (mean, ((sum_of_squares - sum * mean).max(0.0) / f64::max(count * (count - 1.0), 1.0)).sqrt())
}
