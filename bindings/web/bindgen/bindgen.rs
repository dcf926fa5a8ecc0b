//! Usage: bindgen MODULE FOLDER. Writes the module's JavaScript glue and types there.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("millpond").web(true)?.typescript(true);
    bindgen.remove_name_section(true).remove_producers_section(true).omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}
