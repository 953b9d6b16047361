//! Index types for module boundaries. Each indexes slices and vectors directly, and serialises as
//! a number. Inner loops may use the wrapped `usize`.

use std::fmt;
use std::ops::{Index, IndexMut, Range};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

macro_rules! define_index {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, Tsify)]
        #[serde(transparent)]
        #[repr(transparent)]
        pub struct $name(pub usize);

        impl $name {
            /// The indexes from 0 to `count - 1`.
            #[inline]
            pub fn iter_all(count: usize) -> impl ExactSizeIterator<Item = Self> + Clone {
                (0..count).map(Self)
            }

            pub fn list_all(count: usize) -> Vec<Self> {
                Vec::from_fn(count, Self)
            }
        }

        impl From<$name> for usize {
            fn from(index: $name) -> Self {
                index.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        define_index!(@index $name, [T]);
        define_index!(@index $name, Vec<T>);
    };
    (@index $name:ident, $container:ty) => {
        impl<T> Index<$name> for $container {
            type Output = T;

            #[inline(always)]
            fn index(&self, index: $name) -> &T {
                &self[index.0]
            }
        }

        impl<T> IndexMut<$name> for $container {
            #[inline(always)]
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index.0]
            }
        }
    };
}

define_index! {
    /// A row of a genotype matrix, from 0 in file order.
    IndividualIndex
}

define_index! {
    /// A column of a genotype matrix, from 0 in file order.
    LocusIndex
}

define_index! {
    /// A cluster, source or population of one result, from 0.
    ClusterIndex
}

/// Consecutive loci, from `start` up to but excluding `end`. It slices any array by locus.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LocusRange {
    pub start: LocusIndex,
    pub end: LocusIndex,
}

impl LocusRange {
    #[inline(always)]
    pub fn new(range: Range<usize>) -> Self {
        Self { start: LocusIndex(range.start), end: LocusIndex(range.end) }
    }

    #[inline(always)]
    pub fn to_range(self) -> Range<usize> {
        self.start.0..self.end.0
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = LocusIndex> + Clone {
        self.to_range().map(LocusIndex)
    }

    /// Consecutive subranges of `length` loci. The last may be shorter.
    #[inline]
    pub fn iter_chunks(self, length: usize) -> impl Iterator<Item = Self> {
        self.to_range()
            .step_by(length)
            .map(move |start| Self::new(start..self.end.0.min(start + length)))
    }
}

impl<T> Index<LocusRange> for [T] {
    type Output = [T];

    #[inline(always)]
    fn index(&self, loci: LocusRange) -> &[T] {
        &self[loci.to_range()]
    }
}
