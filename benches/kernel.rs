//! The scoring kernel beside a loop that only adds vectors in registers.
//! `kernel.ts` times both as WebAssembly.

use std::hint::black_box;

use wide::f32x4;

use crate::likelihood::{BLOCK_ROWS, LANES, Table};

const INDIVIDUAL_COUNT: usize = 512;

/// Each function returns its number of vector adds.
#[unsafe(no_mangle)]
pub extern "C" fn add_in_registers(repeat_count: usize) -> f64 {
    let step = black_box(f32x4::ONE);
    let mut sums = black_box([f32x4::ZERO; 12]);
    for _ in 0..repeat_count {
        (0..4).for_each(|_| sums.iter_mut().for_each(|sum| *sum += step));
    }
    black_box(sums);
    48.0 * repeat_count as f64
}

/// Scores individuals in `cluster_count` clusters, at a block of loci that have `genotype_count` genotypes each.
#[unsafe(no_mangle)]
pub extern "C" fn score_individuals(
    repeat_count: usize,
    cluster_count: usize,
    genotype_count: usize,
) -> f64 {
    let mut table = Table::zeros(BLOCK_ROWS * genotype_count, cluster_count);
    (0..BLOCK_ROWS * genotype_count).for_each(|row| table.row_mut(row).fill(-1.0));
    let hash_cell =
        |cell: usize| (cell as u32).wrapping_pow(5).wrapping_mul(0x9e37_79b1) as usize >> 16;
    let rows = Vec::from_iter((0..INDIVIDUAL_COUNT * BLOCK_ROWS).map(|cell| {
        (cell % BLOCK_ROWS * genotype_count + hash_cell(cell) % genotype_count) as u32
    }));
    let mut totals = vec![0.0; INDIVIDUAL_COUNT * table.width()];
    for _ in 0..repeat_count {
        for (rows, totals) in rows.chunks(BLOCK_ROWS).zip(totals.chunks_mut(table.width())) {
            table.add_rows(rows, totals);
        }
    }
    black_box(totals);
    repeat_count as f64 * (rows.len() * table.width() / LANES) as f64
}
