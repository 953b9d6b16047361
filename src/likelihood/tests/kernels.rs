use crate::likelihood::{Table, compute_rounding_bound, compute_softmax, sum_ln_gamma};
use crate::random::{Task, create_rng};
use proptest::proptest;
use rand::RngExt;
use statrs::function::gamma::ln_gamma;

use crate::support::random_data::{assert_close, create_seeded_config};

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn row_sums_agree_with_plain_loops(seed: u32, column_count in 1..80usize, count in 0..400usize) {
        let mut rng = create_rng(seed, Task::Named("table", &[]));
        let values: Vec<Vec<f64>> =
            (0..20).map(|_| (0..column_count).map(|_| rng.random_range(-12.0..0.0)).collect()).collect();
        let mut table = Table::zeros(values.len(), column_count);
        for (row, values) in values.iter().enumerate() {
            values.iter().enumerate().for_each(|(column, &v)| table.set(row, column, v as f32));
        }
        let rows: Vec<u32> = (0..count).map(|_| rng.random_range(0..20)).collect();
        let mut totals = vec![0.0; table.width()];
        table.add_rows(&rows, &mut totals);
        for column in 0..column_count {
            let exact: f64 = rows.iter().map(|&row| values[row as usize][column]).sum();
            assert_close(totals[column], exact, compute_rounding_bound(-exact));
        }
    }

    #[test]
    fn sums_of_ln_gamma_agree_with_the_library(seed: u32, count in 0..300usize) {
        let mut rng = create_rng(seed, Task::Named("gamma", &[]));
        let values = Vec::from_iter((0..count).map(|_| rng.random_range(-30.0..11.0f64).exp()));
        assert_close(
            sum_ln_gamma(&values) - sum_ln_gamma(&vec![1.0; count]),
            values.iter().map(|&value| ln_gamma(value)).sum(),
            1e-6,
        );
    }
}

#[test]
fn probabilities_survive_scores_that_would_underflow() {
    let probabilities = compute_softmax(&[-100_000.0, -100_000.0 - 3f64.ln(), f64::NEG_INFINITY]);
    assert_close(probabilities[0], 0.75, 1e-9);
    assert_eq!(probabilities[2], 0.0);
}
