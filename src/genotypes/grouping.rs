//! Labels of individuals or collections, and their cross-tabulation.

use crate::index::IndividualIndex;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Items, usually individuals, partitioned into named sets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Grouping {
    pub names: Vec<String>,
    /// Each item's index into `names`, if it has a label.
    pub index: Vec<Option<usize>>,
}

impl Grouping {
    /// The individuals of each set, in order.
    pub fn list_members(&self) -> Vec<Vec<IndividualIndex>> {
        self.list_items(IndividualIndex)
    }

    /// As [`Self::list_members`] for any kind of item. `to_item` converts a position in `index`.
    pub fn list_items<T: Clone>(&self, to_item: impl Fn(usize) -> T) -> Vec<Vec<T>> {
        let mut items = vec![Vec::new(); self.names.len()];
        for (position, set) in self.index.iter().enumerate() {
            if let Some(set) = set {
                items[*set].push(to_item(position));
            }
        }
        items
    }

    pub(super) fn is_valid_for(&self, item_count: usize) -> bool {
        self.index.len() == item_count
            && self.index.iter().flatten().all(|&set| set < self.names.len())
    }
}

/// Counts of individuals under two classifications.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct CrossTable(pub Vec<Vec<u32>>);

impl CrossTable {
    /// Individuals that lack a class on either side are not counted.
    pub fn new(
        (row_indexes, row_count): (&[Option<impl Copy + Into<usize>>], usize),
        (column_indexes, column_count): (&[Option<impl Copy + Into<usize>>], usize),
    ) -> Self {
        let mut counts = vec![vec![0; column_count]; row_count];
        for (row, column) in row_indexes.iter().zip(column_indexes).filter_map(|(r, c)| r.zip(*c)) {
            counts[row.into()][column.into()] += 1;
        }
        Self(counts)
    }
}
