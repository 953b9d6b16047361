//! A table of f32 rows with one column per cluster, and the SIMD kernel that sums its rows.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

/// The number of f32 values in one SIMD vector.
pub const LANES: usize = 4;

/// The maximum number of rows summed in f32 before the sum moves to f64.
pub const BLOCK_ROWS: usize = 64;

/// The maximum number of accumulators that stay in registers on common processors.
const MAX_VECTORS: usize = 8;

/// The maximum number of columns summed in one pass over the rows.
pub const STRIP_COLUMNS: usize = MAX_VECTORS * LANES;

/// Rounds `columns` up to a multiple of [`LANES`].
pub fn pad_to_lanes(columns: usize) -> usize {
    columns.next_multiple_of(LANES)
}

/// An upper bound on the rounding error of a sum of rows whose absolute values sum to `magnitude`.
/// Covers the additions of one block, in groups of four, and a few roundings in each term.
pub fn compute_rounding_bound(magnitude: f64) -> f64 {
    magnitude * (BLOCK_ROWS / 4 + 16) as f64 * f64::from(f32::EPSILON) / 2.0
}

/// A sequence of row indexes into a [`Table`].
pub trait RowIndexes: Copy {
    /// The indexes in groups of four, and the remainder.
    fn split_into_quads(self) -> (impl Iterator<Item = [usize; 4]>, impl Iterator<Item = usize>);
}

impl<T: Copy + Into<u32>> RowIndexes for &[T] {
    #[inline(always)]
    fn split_into_quads(self) -> (impl Iterator<Item = [usize; 4]>, impl Iterator<Item = usize>) {
        let ((quads, remainder), to_index) = (self.as_chunks(), |row: T| row.into() as usize);
        (quads.iter().map(move |quad| quad.map(to_index)), remainder.iter().copied().map(to_index))
    }
}

/// Rows of f32 with one column per cluster, padded to whole vectors.
#[derive(Debug, Clone)]
pub struct Table {
    row_count: usize,
    vectors_per_row: usize,
    vectors: Vec<f32x4>,
}

impl Table {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let vectors_per_row = columns.div_ceil(LANES);
        let vectors = rows.checked_mul(vectors_per_row).expect("the table fits in memory");
        Self { row_count: rows, vectors_per_row, vectors: vec![f32x4::ZERO; vectors] }
    }

    /// The length of a row, padding included.
    #[inline]
    pub fn width(&self) -> usize {
        self.vectors_per_row * LANES
    }

    #[inline]
    pub fn vectors(&self, row: usize) -> &[f32x4] {
        &self.vectors[row * self.vectors_per_row..][..self.vectors_per_row]
    }

    #[inline]
    pub fn vectors_mut(&mut self, row: usize) -> &mut [f32x4] {
        &mut self.vectors[row * self.vectors_per_row..][..self.vectors_per_row]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        cast_slice(self.vectors(row))
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        cast_slice_mut(self.vectors_mut(row))
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f32 {
        cast_slice(&self.vectors)[row * self.width() + column]
    }

    #[inline]
    pub fn set(&mut self, row: usize, column: usize, value: f32) {
        let width = self.width();
        cast_slice_mut(&mut self.vectors)[row * width + column] = value;
    }

    /// The cells from row 0 of `column` onwards. The column's stride is [`Self::width`].
    #[inline]
    pub fn column_mut(&mut self, column: usize) -> &mut [f32] {
        &mut cast_slice_mut(&mut self.vectors)[column..]
    }

    /// Sets row `first + i` to the sum of the two earlier rows `pairs[i]`.
    pub fn combine_rows(&mut self, first: usize, pairs: &[[u16; 2]]) {
        let stride = self.vectors_per_row;
        for (row, pair) in (first..).zip(pairs) {
            let [a, b] = pair.map(|part| usize::from(part) * stride);
            for offset in 0..stride {
                self.vectors[row * stride + offset] =
                    self.vectors[a + offset] + self.vectors[b + offset];
            }
        }
    }

    /// Adds any number of rows to `totals`, which holds the first few vectors of a row, or all.
    pub fn add_rows(&self, rows: &[u32], totals: &mut [f64]) {
        for block in rows.chunks(BLOCK_ROWS) {
            self.add_block(block, totals);
        }
    }

    /// As [`Self::add_rows`], for up to [`BLOCK_ROWS`] rows.
    #[inline]
    pub fn add_block(&self, rows: impl RowIndexes, totals: &mut [f64]) {
        for (strip, totals) in totals.chunks_mut(STRIP_COLUMNS).enumerate() {
            let first = strip * MAX_VECTORS;
            match totals.len() / LANES {
                1 => self.add_strip::<1, false>(rows, first, totals, 0),
                2 => self.add_strip::<2, false>(rows, first, totals, 0),
                3 => self.add_strip::<3, false>(rows, first, totals, 0),
                4 => self.add_strip::<4, false>(rows, first, totals, 0),
                5 => self.add_strip::<5, false>(rows, first, totals, 0),
                6 => self.add_strip::<6, false>(rows, first, totals, 0),
                7 => self.add_strip::<7, false>(rows, first, totals, 0),
                _ => self.add_strip::<MAX_VECTORS, false>(rows, first, totals, 0),
            };
        }
    }

    /// As [`Self::add_block`], and in the same pass sums one column beyond those of `totals`.
    /// The last strip of `totals` has `N` vectors. The caller selects `N` outside its loop, so that
    /// a short job does not wait for every width to be compiled.
    #[inline(always)]
    pub fn add_block_and_column<const N: usize>(
        &self,
        rows: impl RowIndexes,
        totals: &mut [f64],
        column: usize,
    ) -> f32 {
        let (full_strips, last_strip) = totals.split_at_mut(totals.len() - N * LANES);
        if !full_strips.is_empty() {
            self.add_full_strips(rows, full_strips);
        }
        self.add_strip::<N, true>(rows, full_strips.len() / LANES, last_strip, column)
    }

    #[inline(never)]
    fn add_full_strips(&self, rows: impl RowIndexes, totals: &mut [f64]) {
        for (strip, totals) in totals.as_chunks_mut::<STRIP_COLUMNS>().0.iter_mut().enumerate() {
            self.add_strip::<MAX_VECTORS, false>(rows, strip * MAX_VECTORS, totals, 0);
        }
    }

    /// `N` is a constant so that the accumulators stay in registers.
    #[inline(always)]
    fn add_strip<const N: usize, const COLUMN: bool>(
        &self,
        rows: impl RowIndexes,
        first: usize,
        totals: &mut [f64],
        column: usize,
    ) -> f32 {
        let (stride, last_row) = (self.vectors_per_row, self.row_count - 1);
        assert!(self.row_count > 0 && first + N <= stride && column < self.width());
        let (mut sums, mut column_sum) = ([f32x4::ZERO; N], 0.0);
        let get_row_start = |row: usize| {
            assert!(row <= last_row);
            self.vectors.as_ptr().wrapping_add(row * stride + first)
        };
        // SAFETY: the row, and the vectors and column within it, were just checked. Slices would
        // check each of them again on every row.
        let read_vector = |start: *const f32x4, offset: usize| unsafe { *start.add(offset) };
        let read_cell =
            |start: *const f32x4| unsafe { *start.sub(first).cast::<f32>().add(column) };
        // Four rows per iteration hide the latency of the adds without spilling registers.
        let (quads, remainder) = rows.split_into_quads();
        for quad in quads {
            let [a, b, c, d] = quad.map(get_row_start);
            for (offset, sum) in sums.iter_mut().enumerate() {
                *sum += (read_vector(a, offset) + read_vector(b, offset))
                    + (read_vector(c, offset) + read_vector(d, offset));
            }
            if COLUMN {
                column_sum += (read_cell(a) + read_cell(b)) + (read_cell(c) + read_cell(d));
            }
        }
        for start in remainder.map(get_row_start) {
            sums.iter_mut()
                .enumerate()
                .for_each(|(offset, sum)| *sum += read_vector(start, offset));
            if COLUMN {
                column_sum += read_cell(start);
            }
        }
        for (total, &sum) in totals[..N * LANES].iter_mut().zip(cast_slice::<_, f32>(&sums)) {
            *total += f64::from(sum);
        }
        column_sum
    }
}
