//! Splits a cluster into parts of similar units, by complete linkage on their divergences.

use super::divergence::Divergences;

/// A larger cluster is subsampled to this many evenly spaced units, and each other unit joins the
/// nearest part by complete linkage. No matrix is then quadratic in the sample size.
const MAX_LEAVES: usize = 400;

/// The units of each part, for each number of parts in `part_counts`.
pub(super) fn split_units<const N: usize>(
    divergences: &Divergences,
    units: &[usize],
    part_counts: [usize; N],
) -> [Vec<Vec<usize>>; N] {
    let stride = units.len().div_ceil(MAX_LEAVES);
    let leaf_units: Vec<usize> = units.iter().copied().step_by(stride).collect();
    let leaf_divergences = divergences.compute_matrix(&leaf_units, units);
    let mut condensed: Vec<f32> = (leaf_divergences.iter().enumerate())
        .flat_map(|(leaf, row)| row.iter().copied().step_by(stride).skip(leaf + 1))
        .collect();
    let tree = kodama::linkage(&mut condensed, leaf_units.len(), kodama::Method::Complete);

    part_counts.map(|part_count| {
        let mut nodes: Vec<Vec<usize>> = (0..leaf_units.len()).map(|leaf| vec![leaf]).collect();
        for step in &tree.steps()[..leaf_units.len().saturating_sub(part_count)] {
            let merged =
                [step.cluster1, step.cluster2].map(|node| std::mem::take(&mut nodes[node]));
            nodes.push(merged.concat());
        }
        nodes.retain(|leaves| !leaves.is_empty());
        let mut parts: Vec<Vec<usize>> = nodes
            .iter()
            .map(|leaves| leaves.iter().map(|&leaf| leaf_units[leaf]).collect())
            .collect();
        for (index, &unit) in units.iter().enumerate().filter(|(index, _)| index % stride != 0) {
            let compute_max_divergence = |leaves: &Vec<usize>| {
                leaves
                    .iter()
                    .map(|&leaf| leaf_divergences[leaf][index])
                    .fold(0.0, |a, b| if b > a { b } else { a })
            };
            let part_divergences = nodes.iter().map(compute_max_divergence).enumerate();
            let nearest =
                part_divergences.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(part, _)| part);
            parts[nearest].push(unit);
        }
        parts
    })
}
