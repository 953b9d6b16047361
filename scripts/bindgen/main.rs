//! Generates the engine's JavaScript and TypeScript bindings: `homewater-bindgen WASM DIRECTORY`.
//!
//! This is the library behind the `wasm-bindgen` command, without the command's HTTP client, test
//! server and TLS stack, which take most of its compile time.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm_path, output_directory] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("expected two arguments: WASM DIRECTORY".into());
    };
    Bindgen::new()
        .input_path(wasm_path)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(output_directory)?;
    Ok(())
}
