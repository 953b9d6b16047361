#[path = "../../../tests/engine/baps/naive.rs"]
mod naive;
mod score;
