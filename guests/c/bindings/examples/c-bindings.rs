//! Writes the C bindings of the world `full`: `c-bindings WIT_FOLDER OUTPUT_FOLDER`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wit_bindgen_core::Files;
use wit_bindgen_core::wit_parser::Resolve;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [wit, output] = &arguments[..] else {
        return Err("usage: c-bindings WIT_FOLDER OUTPUT_FOLDER".into());
    };
    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir(wit)?;
    let world = resolve.select_world(&[package], Some("full"))?;

    let mut files = Files::default();
    wit_bindgen_c::Opts::default().build().generate(&mut resolve, world, &mut files)?;
    fs::create_dir_all(output)?;
    for (name, contents) in files.iter() {
        fs::write(output.join(name), contents)?;
    }
    Ok(())
}
