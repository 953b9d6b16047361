//! Conversion between Rust values and JSON-compatible JavaScript values.

use js_sys::{Array, Float64Array};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::arrays::{Matrix, Vector};
use crate::error::{EngineError, Result};

/// Converts a value that the host program built, whose shape TypeScript has checked.
pub(super) fn from_js<T: Tsify + DeserializeOwned>(value: Ts<T>) -> T {
    serde_wasm_bindgen::from_value(value.into()).expect("the argument matches its declared type")
}

/// Converts settings, which may come from a link or a saved project. A null or undefined setting
/// takes its default, and an unknown key is an input error.
pub(super) fn parse_settings<T: Tsify + DeserializeOwned>(settings: Ts<T>) -> Result<T> {
    // serde-wasm-bindgen reads only a struct's declared fields, so `deny_unknown_fields` takes
    // effect only through an untyped intermediate value.
    serde_wasm_bindgen::from_value(settings.into())
        .map_err(|error| error.to_string())
        .and_then(|mut value| {
            remove_null_fields(&mut value);
            T::deserialize(value).map_err(|error| error.to_string())
        })
        .map_err(|error| {
            EngineError::input(format!("A setting is not valid ({error})."), "Correct it.")
        })
}

fn remove_null_fields(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(remove_null_fields);
    }
}

pub(super) fn to_js<T: Tsify + Serialize>(value: &T) -> Ts<T> {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    Ts::new_unchecked(value.serialize(&serializer).expect("results hold only JSON-compatible data"))
}

impl From<EngineError> for JsValue {
    fn from(error: EngineError) -> Self {
        to_js(&error).into()
    }
}

/// Copies `values` to JavaScript in one call. Each is widened through its shortest decimal form,
/// so that 0.1f32 prints as 0.1 and not as 0.10000000149011612.
fn to_typed_array<'a>(values: impl Iterator<Item = &'a f32>) -> Float64Array {
    let mut buffer = zmij::Buffer::new();
    let widen = |&value: &f32| buffer.format(value).parse().expect("a formatted f32 parses as f64");
    Float64Array::new_from_slice(&values.map(widen).collect::<Vec<f64>>())
}

impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        preserve::serialize(&Array::from(&to_typed_array(self.iter())), serializer)
    }
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let values = Array::from(&to_typed_array(self.iter().flatten()));
        let mut end = 0;
        let rows = self.iter().map(|row| {
            let start = end;
            end += row.len() as u32;
            values.slice(start, end)
        });
        preserve::serialize(&rows.collect::<Array>(), serializer)
    }
}
