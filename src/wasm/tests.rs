//! The engine as browsers run it: with SIMD and shared memory, behind its JavaScript boundary.

use super::convert::{parse_settings, to_js};
use crate::arrays::Matrix;
use crate::baps::{self, BapsSettings};
use crate::flock::{FlockSample, Runner, Withdrawal};
use crate::index::IndividualIndex;
use crate::job::Job;
use crate::likelihood::{Table, find_max_index};
use crate::progress::Progress;
use crate::random::{Task, create_rng};
use crate::simulate::{Recipe, Simulated, compare_with_truth, simulate};
use crate::wasm::study::GenotypeMatrix;
use tsify::Ts;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn simulate_three_populations() -> Simulated {
    let recipe =
        Recipe { populations: 3, fst: 0.2, individuals: 60, missing: 0.05, ..Recipe::default() };
    simulate(&recipe, 1, &Progress::unwatched()).unwrap()
}

#[wasm_bindgen_test]
fn the_vector_kernel_adds_rows_of_any_width() {
    for column_count in 1..70 {
        let mut table = Table::zeros(3, column_count);
        (0..3 * column_count)
            .for_each(|cell| table.set(cell / column_count, cell % column_count, cell as f32));
        let mut totals = vec![0.0; table.width()];
        table.add_rows(&[0, 2, 2], &mut totals);
        let expected = (0..column_count).map(|column| (4 * column_count + 3 * column) as f64);
        assert_eq!(totals[..column_count], Vec::from_iter(expected));
    }
}

#[wasm_bindgen_test]
fn flock_reallocation_matches_the_exact_scores() {
    let simulated = simulate_three_populations();
    let flock = FlockSample::new(&simulated.study.sample().genotypes, Withdrawal::Genotype);
    let mut runner = Runner::new(&flock, 5);
    let start = runner.draw_initial_partition(&mut create_rng(1, Task::Named("start", &[])));
    for (individual, cluster) in runner.run_iteration(&start).into_iter().enumerate() {
        let scores = (0..5).map(|cluster| {
            runner.references.compute_leave_one_out_score(IndividualIndex(individual), cluster)
        });
        assert_eq!(usize::from(cluster), find_max_index(&Vec::from_iter(scores)));
    }
}

#[wasm_bindgen_test]
fn baps_recovers_simulated_populations() {
    let Simulated { study, truth, .. } = simulate_three_populations();
    let settings = BapsSettings { runs: Some(2), ..Default::default() };
    let result = baps::analyse(&study, &settings, 1, &Progress::unwatched()).unwrap();
    assert_eq!(compare_with_truth(&truth.populations.index, &result.assignment).correct, 1.0);
}

#[wasm_bindgen_test]
fn invalid_genotypes_throw_an_error_object() {
    let mut matrix = GenotypeMatrix::new(2, 1).unwrap();
    let error = matrix.push_locus(true, 2, &[0, 1], &[0, 7]).unwrap_err();
    assert!(error.to_string().starts_with("Locus 1 does not fit"));
    assert!(JsValue::from(error).is_object());
}

fn parse_job(json: &str) -> crate::error::Result<Job> {
    parse_settings(Ts::new_unchecked(js_sys::JSON::parse(json).unwrap()))
}

#[wasm_bindgen_test]
fn an_unknown_setting_is_an_input_error_and_a_null_one_takes_its_default() {
    for analysis in ["flock", "mixture"] {
        let json = format!(r#"{{"analysis": "{analysis}", "settings": {{"runz": 3}}}}"#);
        assert!(parse_job(&json).unwrap_err().to_string().contains("unknown field `runz`"));
    }
    let job = parse_job(r#"{"analysis": "flock", "settings": {"runs": null}}"#);
    assert_eq!(job, Ok(Job::Flock(Default::default())));
}

#[wasm_bindgen_test]
fn a_matrix_crosses_with_its_empty_rows_and_its_shortest_decimals() {
    let matrix = to_js(&Matrix(vec![vec![0.1, 0.9], vec![], vec![1e-4, 1.0]]));
    assert_eq!(js_sys::JSON::stringify(&matrix.into()).unwrap(), "[[0.1,0.9],[],[0.0001,1]]");
}
