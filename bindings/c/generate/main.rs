//! Writes the C header and the C# declarations, or with `--check` fails if either is out of date.
//!
//! `cargo run -p millpond-declarations --example generate`

mod csharp;

use std::error::Error;
use std::fs;
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn header(library: &Path) -> Result<String> {
    let config = cbindgen::Config::from_file(library.join("generate/cbindgen.toml"))?;
    let source = library.join("src/lib.rs");
    let mut bytes = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(source).generate()?.write(&mut bytes);
    let text = String::from_utf8(bytes)?;
    Ok(text
        .replace("MP_UNSET -1e10", "MP_UNSET (-1e10f)")
        .replace("MP_STATUS_OK", "MP_OK")
        .replace("MP_STATUS_", "MP_ERROR_"))
}

fn main() -> Result<()> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let only_checks = std::env::args().any(|argument| argument == "--check");
    let files = [
        ("include/millpond.h", header(&library)?),
        ("../csharp/src/Native.g.cs", csharp::declarations(&library.join("src"))?),
    ];
    for (path, text) in files {
        if !only_checks {
            fs::write(library.join(path), text)?;
        } else if fs::read_to_string(library.join(path))? != text {
            return Err(format!("{path} is out of date: run this without --check").into());
        }
    }
    Ok(())
}
