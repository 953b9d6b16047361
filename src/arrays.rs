//! Numeric results that grow with the data. In WebAssembly they cross to JavaScript as one typed
//! array each, not number by number.

use std::ops::Deref;

use tsify::Tsify;

#[derive(Debug, Clone, PartialEq, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Serialize))]
pub struct Vector(pub Vec<f32>);

/// A list of rows. A row is empty where it has no values, as for an untyped individual.
#[derive(Debug, Clone, PartialEq, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Serialize))]
pub struct Matrix(pub Vec<Vec<f32>>);

impl Deref for Vector {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl Deref for Matrix {
    type Target = [Vec<f32>];

    fn deref(&self) -> &[Vec<f32>] {
        &self.0
    }
}
