use homewater::genotypes::Sample;
use homewater::index::{IndividualIndex, LocusIndex};
use homewater::progress::Progress;
use homewater::summary::RemovalReason::{
    self, CallRate, Duplicate, MinorAlleleFrequency, Named, SameTag,
};
use homewater::summary::{Filters, Removal, apply_filters};

use super::{build_sample, create_diploid_generator, draw_panmictic_population, parse_snps};

type Removals = Vec<(usize, RemovalReason)>;

/// The removed individuals and the removed loci.
fn list_removals(sample: &Sample, configure: impl Fn(&mut Filters)) -> (Removals, Removals) {
    let mut filters = Filters::default();
    configure(&mut filters);
    let ledger = apply_filters(sample, &filters, None, &Progress::unwatched()).unwrap();
    assert_eq!(
        ledger.kept_individual_count + ledger.individuals.len(),
        sample.genotypes.individual_count()
    );
    assert_eq!(ledger.kept_locus_count + ledger.loci.len(), sample.genotypes.locus_count());
    let to_tuples = |removals: Vec<Removal>| {
        removals.iter().map(|removal| (removal.index, removal.reason)).collect()
    };
    (to_tuples(ledger.individuals), to_tuples(ledger.loci))
}

#[test]
fn the_default_removes_nothing() {
    assert_eq!(list_removals(&parse_snps(&["0-1", "0-1", "---"]), |_| {}), (vec![], vec![]));
}

#[test]
fn a_value_exactly_at_its_threshold_passes() {
    let sample = parse_snps(&["1111-", "01111", "01111", "01111", "01111"]);
    let at_threshold = list_removals(&sample, |filters| {
        (filters.min_locus_call_rate, filters.min_individual_call_rate) = (0.8, 0.8);
        filters.min_minor_allele_frequency = 0.1;
    });
    assert_eq!(at_threshold, (vec![], vec![]));
    let (above, reason) = (0.8f64.next_up(), CallRate { value: 0.8 });
    assert_eq!(
        list_removals(&sample, |filters| filters.min_individual_call_rate = above).0,
        [(0, reason)]
    );
    assert_eq!(
        list_removals(&sample, |filters| filters.min_locus_call_rate = above).1,
        [(4, reason)]
    );
    let rare =
        list_removals(&sample, |filters| filters.min_minor_allele_frequency = 0.1f64.next_up());
    assert_eq!(rare.1, [(0, MinorAlleleFrequency { value: 0.1 })]);
}

#[test]
fn each_filter_applies_to_the_output_of_the_previous_ones() {
    let sample = parse_snps(&["-1---", "--011", "--011", "-11-1", "1-011"]);
    let (individuals, loci) = list_removals(&sample, |filters| {
        (filters.remove_individuals, filters.remove_loci) =
            (vec![IndividualIndex(0); 2], vec![LocusIndex(0)]);
        (filters.min_locus_call_rate, filters.min_individual_call_rate) = (0.75, 1.0);
        filters.min_minor_allele_frequency = 0.01;
    });
    assert_eq!(individuals, [(0, Named), (3, CallRate { value: 2.0 / 3.0 })]);
    assert_eq!(
        loci,
        [(0, Named), (1, CallRate { value: 0.25 }), (2, MinorAlleleFrequency { value: 0.0 })]
    );
}

#[test]
fn tag_filter_prefers_call_rate_then_diversity() {
    let sample = parse_snps(&["1001111", "-110211", "1010211"]);
    let tags = vec![Some(7), Some(7), Some(7), Some(2), Some(2), None, None];
    let (_, loci) =
        list_removals(&sample, |filters| filters.one_locus_per_tag = Some(tags.clone()));
    assert_eq!(
        loci,
        [
            (4, SameTag { kept: LocusIndex(3) }),
            (1, SameTag { kept: LocusIndex(2) }),
            (0, SameTag { kept: LocusIndex(2) })
        ]
    );
}

#[test]
fn duplicate_filter_keeps_the_remaining_individual_with_most_typed_loci() {
    let mut generator = create_diploid_generator(5, 80, 2);
    let mut population = draw_panmictic_population(&mut generator, 40, |u| u16::from(u < 0.5));
    population.extend([population[0].clone(), population[0].clone()]);
    population[0][..2].fill(vec![]);
    population[41][0].clear();
    let sample = build_sample(&generator, &[population]);
    let create_duplicate = |kept, shared_count| Duplicate {
        kept: IndividualIndex(kept),
        shared_count,
        matching_count: shared_count,
    };
    let (individuals, _) = list_removals(&sample, |filters| filters.remove_duplicates = true);
    assert_eq!(individuals, [(41, create_duplicate(40, 79)), (0, create_duplicate(40, 78))]);
    let (individuals, _) = list_removals(&sample, |filters| {
        (filters.remove_duplicates, filters.remove_individuals) = (true, vec![IndividualIndex(40)])
    });
    assert_eq!(individuals, [(40, Named), (0, create_duplicate(41, 78))]);
}

#[test]
fn invalid_filters_are_rejected() {
    for filters in [
        Filters { remove_individuals: vec![IndividualIndex(1)], ..Filters::default() },
        Filters { remove_loci: vec![LocusIndex(2)], ..Filters::default() },
        Filters { min_locus_call_rate: 80.0, ..Filters::default() },
        Filters { min_individual_call_rate: f64::NAN, ..Filters::default() },
        Filters { min_minor_allele_frequency: 0.6, ..Filters::default() },
        Filters { one_locus_per_tag: Some(vec![None]), ..Filters::default() },
    ] {
        assert!(
            apply_filters(&parse_snps(&["01"]), &filters, None, &Progress::unwatched()).is_err()
        );
    }
}
