//! The designs and results of Corander, Marttinen and Mäntyniemi (2006).

pub const STOCKS: [&str; 5] = ["TornW", "Simo", "Ii", "Oulu", "Neva"];

/// A catch and its baseline. Counts are by stock.
#[derive(Clone, Copy)]
pub struct Design {
    pub catch: [usize; 5],
    pub baseline: [usize; 5],
    pub locus_count: usize,
    pub missing_rate: f64,
    pub unit_size: usize,
    /// The upper bound K.
    pub max_k: usize,
}

pub const fn create_design(catch: [usize; 5], baseline: [usize; 5]) -> Design {
    Design { catch, baseline, locus_count: 9, missing_rate: 0.0, unit_size: 1, max_k: 10 }
}

const UNEVEN_DESIGN: Design = create_design([60, 20, 30, 5, 10], [30; 5]);

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Proportions,
    Counts,
    /// Mean conditional posterior probabilities.
    Probabilities,
}

/// Means over 20 replicates, by origin and by allocation. The last column is "Other".
pub struct MeanTable {
    pub name: &'static str,
    pub caption: &'static str,
    pub design: Design,
    pub scale: Scale,
    pub cells: [[f64; 6]; 5],
}

impl MeanTable {
    /// A cell as a proportion of the fish of its origin.
    pub fn get_proportion(&self, origin: usize, allocation: usize) -> f64 {
        let total = if self.scale == Scale::Counts { self.design.catch[origin] } else { 1 };
        self.cells[origin][allocation] / total as f64
    }
}

pub const MEAN_TABLES: [MeanTable; 8] = [
    MeanTable {
        name: "2A",
        caption: "25 fish of each stock, 30 in each baseline",
        design: create_design([25; 5], [30; 5]),
        scale: Scale::Proportions,
        cells: [
            [0.80, 0.01, 0.15, 0.03, 0.00, 0.00],
            [0.03, 0.95, 0.02, 0.00, 0.00, 0.00],
            [0.11, 0.02, 0.84, 0.03, 0.00, 0.00],
            [0.03, 0.01, 0.01, 0.95, 0.00, 0.00],
            [0.00, 0.00, 0.00, 0.00, 1.00, 0.00],
        ],
    },
    MeanTable {
        name: "2B",
        caption: "25 fish of each stock, 15 in each baseline",
        design: create_design([25; 5], [15; 5]),
        scale: Scale::Proportions,
        cells: [
            [0.72, 0.03, 0.18, 0.06, 0.00, 0.00],
            [0.02, 0.94, 0.02, 0.02, 0.00, 0.00],
            [0.11, 0.03, 0.84, 0.02, 0.00, 0.00],
            [0.04, 0.01, 0.03, 0.91, 0.00, 0.00],
            [0.00, 0.00, 0.00, 0.00, 0.99, 0.00],
        ],
    },
    MeanTable {
        name: "2C",
        caption: "25 fish of each stock, 5 in each baseline",
        design: create_design([25; 5], [5; 5]),
        scale: Scale::Proportions,
        cells: [
            [0.59, 0.06, 0.23, 0.09, 0.01, 0.02],
            [0.04, 0.90, 0.04, 0.01, 0.00, 0.00],
            [0.20, 0.06, 0.70, 0.03, 0.00, 0.01],
            [0.03, 0.01, 0.05, 0.91, 0.00, 0.00],
            [0.00, 0.00, 0.00, 0.00, 0.98, 0.02],
        ],
    },
    MeanTable {
        name: "5A",
        caption: "60, 20, 30, 5 and 10 fish, 30 in each baseline",
        design: UNEVEN_DESIGN,
        scale: Scale::Counts,
        cells: [
            [47.5, 1.2, 7.9, 3.2, 0.0, 0.3],
            [0.6, 18.9, 0.3, 0.2, 0.1, 0.0],
            [3.1, 1.2, 25.3, 0.5, 0.0, 0.0],
            [0.3, 0.0, 0.1, 4.7, 0.0, 0.0],
            [0.0, 0.1, 0.1, 0.0, 9.9, 0.0],
        ],
    },
    MeanTable {
        name: "5B",
        caption: "as 5A, with 5% of genotypes missing",
        design: Design { missing_rate: 0.05, ..UNEVEN_DESIGN },
        scale: Scale::Counts,
        cells: [
            [47.4, 1.7, 7.2, 3.6, 0.2, 0.2],
            [0.6, 18.4, 0.8, 0.3, 0.0, 0.1],
            [3.5, 1.1, 25.0, 0.5, 0.0, 0.1],
            [0.3, 0.1, 0.1, 4.6, 0.0, 0.0],
            [0.0, 0.1, 0.0, 0.1, 9.9, 0.1],
        ],
    },
    MeanTable {
        name: "6",
        caption: "as 5A, conditional posterior probabilities",
        design: UNEVEN_DESIGN,
        scale: Scale::Probabilities,
        cells: [
            [0.80, 0.03, 0.13, 0.04, 0.00, 0.00],
            [0.02, 0.94, 0.03, 0.01, 0.00, 0.00],
            [0.12, 0.04, 0.82, 0.03, 0.00, 0.00],
            [0.06, 0.01, 0.03, 0.90, 0.00, 0.00],
            [0.00, 0.00, 0.00, 0.01, 0.99, 0.00],
        ],
    },
    MeanTable {
        name: "7A",
        caption: "as 5A, with seven loci",
        design: Design { locus_count: 7, ..UNEVEN_DESIGN },
        scale: Scale::Counts,
        cells: [
            [44.5, 3.2, 7.6, 4.3, 0.2, 0.0],
            [0.9, 17.8, 0.9, 0.4, 0.0, 0.1],
            [2.8, 1.6, 24.7, 0.9, 0.1, 0.0],
            [0.3, 0.1, 0.2, 4.5, 0.0, 0.0],
            [0.0, 0.0, 0.0, 0.0, 10.0, 0.0],
        ],
    },
    MeanTable {
        name: "7B",
        caption: "as 5A, with five loci",
        design: Design { locus_count: 5, ..UNEVEN_DESIGN },
        scale: Scale::Counts,
        cells: [
            [37.3, 4.5, 9.3, 5.5, 0.5, 3.1],
            [1.0, 16.5, 1.4, 0.6, 0.2, 0.4],
            [3.3, 2.8, 21.2, 2.2, 0.1, 0.5],
            [0.5, 0.2, 0.4, 4.0, 0.0, 0.1],
            [0.1, 0.0, 0.1, 0.2, 9.6, 0.2],
        ],
    },
];

/// Table 3: the outgroup's stock; the mean proportions recognised of Ii and of the outgroup;
/// and the proportion of replicates in which half of the outgroup or more was recognised.
pub const OUTGROUPS: [(usize, [f64; 3]); 4] = [
    (4, [0.9955, 0.998, 1.0]),
    (3, [0.9665, 0.744, 0.86]),
    (1, [0.9705, 0.682, 0.9]),
    (0, [0.982, 0.366, 0.34]),
];

/// One data set's fish, by origin and by cluster. The baseline's stocks come first.
pub struct SingleCatchTable {
    pub name: &'static str,
    pub caption: &'static str,
    pub design: Design,
    pub counts: [&'static [usize]; 5],
}

pub const SINGLE_CATCH_TABLES: [SingleCatchTable; 8] = [
    SingleCatchTable {
        name: "4A",
        caption: "None",
        design: create_design([30; 5], [0; 5]),
        counts: [
            &[3, 1, 0, 3, 23],
            &[1, 1, 0, 25, 3],
            &[0, 1, 0, 4, 25],
            &[0, 28, 0, 0, 2],
            &[0, 1, 29, 0, 0],
        ],
    },
    SingleCatchTable {
        name: "4B",
        caption: "40 TornW",
        design: create_design([30; 5], [40, 0, 0, 0, 0]),
        counts: [&[28, 1, 1, 0], &[2, 27, 1, 0], &[26, 4, 0, 0], &[2, 0, 28, 0], &[0, 0, 0, 30]],
    },
    SingleCatchTable {
        name: "4C",
        caption: "40 TornW, 40 Ii",
        design: create_design([30; 5], [40, 0, 40, 0, 0]),
        counts: [
            &[22, 6, 1, 1, 0],
            &[1, 2, 26, 1, 0],
            &[5, 25, 0, 0, 0],
            &[3, 1, 0, 26, 0],
            &[0, 0, 0, 0, 30],
        ],
    },
    SingleCatchTable {
        name: "4D",
        caption: "15 TornW, 15 Ii",
        design: create_design([30; 5], [15, 0, 15, 0, 0]),
        counts: [&[24, 5, 0, 1], &[1, 2, 0, 27], &[5, 23, 0, 2], &[29, 1, 0, 0], &[0, 1, 29, 0]],
    },
    SingleCatchTable {
        name: "4E",
        caption: "15 Simo",
        design: create_design([30; 5], [0, 15, 0, 0, 0]),
        counts: [
            &[12, 2, 1, 15, 0],
            &[29, 1, 0, 0, 0],
            &[24, 0, 0, 5, 1],
            &[1, 0, 28, 1, 0],
            &[0, 0, 0, 0, 30],
        ],
    },
    SingleCatchTable {
        name: "8A",
        caption: "None",
        design: create_design([25; 5], [0; 5]),
        counts: [&[20, 0, 4, 1], &[2, 0, 2, 21], &[20, 1, 3, 1], &[1, 0, 24, 0], &[0, 24, 1, 0]],
    },
    SingleCatchTable {
        name: "8B",
        caption: "15 of each",
        design: create_design([25; 5], [15; 5]),
        counts: [
            &[18, 0, 7, 0, 0],
            &[2, 23, 0, 0, 0],
            &[0, 1, 23, 1, 0],
            &[2, 0, 0, 23, 0],
            &[0, 0, 0, 1, 24],
        ],
    },
    SingleCatchTable {
        name: "8C",
        caption: "15 of each, units of 5",
        design: Design { unit_size: 5, ..create_design([25; 5], [15; 5]) },
        counts: [
            &[25, 0, 0, 0, 0],
            &[0, 25, 0, 0, 0],
            &[0, 0, 25, 0, 0],
            &[0, 0, 0, 25, 0],
            &[0, 0, 0, 0, 25],
        ],
    },
];
