//! csbindgen's declarations, reshaped so that the structs and enums can be the package's own.

use std::fs;
use std::path::{Path, PathBuf};

use heck::ToUpperCamelCase;
use regex::{Captures, Regex};

use crate::Result;

fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        all.extend(if path.is_dir() { sources(&path)? } else { vec![path] });
    }
    all.sort();
    Ok(all)
}

/// What the library owns is held by a `SafeHandle`, which is written by hand.
const OWNED: &str = "World|Snapshot|Level|Bytes";

fn rules() -> [(String, &'static str); 11] {
    [
        // These structs are written by hand, or are opaque.
        (
            format!(
                r"(?s)(    ///[^\n]*\n)*    \[[^\n]*\n[^\n]*struct ({OWNED}|OptionalFloat|LiquidId)\n.*?    \}}\n\n"
            ),
            "",
        ),
        (format!(r"_free\(({OWNED})\* "), "_free(IntPtr "),
        (format!(r"\b({OWNED})\*\* result"), "out ${1}Handle result"),
        (format!(r"\b({OWNED})\* "), "${1}Handle "),
        (r"bool\* (result|found)\b".into(), "[MarshalAs(UnmanagedType.U1)] out bool $1"),
        (r"(\w+\*?)\* result\b".into(), "out $1 result"),
        (r"(\w+)\* (def|settings|frame|ray|options)([,)])".into(), "in $1 $2$3"),
        ("public static (unsafe partial class|extern)".into(), "internal static $1"),
        // C# has fixed arrays only of numbers.
        (r"fixed \w+(/\*.*\*/)? corners\[12\]".into(), "fixed float corners[24]"),
        (r"public (fixed |\w+\* |nuint |uint corner_count)".into(), "internal $1"),
        (r"unsafe partial struct (\w+Id|Vec2|Rgba)\n".into(), "partial record struct $1\n"),
    ]
}

/// A public field gets a C# name. A `bool` would stop its struct being copied as it lies.
fn field(found: &Captures) -> String {
    let (kind, name) = (&found["kind"], &found["name"]);
    let public = name.to_upper_camel_case();
    match kind {
        "bool" => format!(
            "public bool {public} {{ readonly get => _{name} != 0; set => _{name} = value ? (byte)1 : (byte)0; }}\n        \
             private byte _{name};"
        ),
        _ => format!("public {kind} {public};"),
    }
}

pub fn declarations(source: &Path) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    sources(source)?
        .iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_dll_name("millpond_c")
        .csharp_namespace("Millpond")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_type_rename(|name| match name.as_str() {
            // The package has a class of this name, with strings in place of pointers.
            "MpLoadOptions" | "MpOverride" | "MpFile" => name,
            // Unity has types of these names.
            "MpOptional" => "OptionalFloat".into(),
            "MpEvent" => "WorldEvent".into(),
            "MpPose" => "HostedPose".into(),
            _ => name.strip_prefix("Mp").unwrap_or(&name).into(),
        })
        .generate_csharp_file(file.path())?;

    let mut text = fs::read_to_string(file.path())?.replace("MP_UNSET", "none");
    for (pattern, replacement) in rules() {
        let pattern = Regex::new(&pattern)?;
        if !pattern.is_match(&text) {
            return Err(format!("csbindgen's output has nothing like {pattern}").into());
        }
        text = pattern.replace_all(&text, replacement).into();
    }
    let text = text.replace("public unsafe partial struct Mp", "internal unsafe partial struct Mp");
    let fields = Regex::new(r"(\[MarshalAs\S+ )?public (?<kind>\w+) @?(?<name>\w+);")?;
    Ok(fields.replace_all(&text, field).into())
}
