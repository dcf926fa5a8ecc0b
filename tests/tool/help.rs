//! Help, the version, completions and colour.

use crate::support::*;

#[test]
fn help_and_the_version_go_to_standard_output() {
    let version = millpond(".", "--version");
    assert_eq!(text(&version.stdout), concat!("millpond ", env!("CARGO_PKG_VERSION"), "\n"));
    for name in
        ["run", "replay", "diff", "stress", "bench", "inspect", "convert", "render", "completions"]
    {
        let help = millpond(".", &format!("{name} --help"));
        let examples = format!("Examples:\n  millpond {name}");
        assert!(help.status.success() && text(&help.stdout).contains(&examples), "{name}");
    }
}

#[test]
fn completions_know_the_flags_and_their_values() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(text(&millpond(".", &format!("completions {shell}")).stdout).contains("budget-ms"));
    }
    let script = text(&millpond(".", "completions bash").stdout);
    let looks = millpond::render::Look::ALL.iter().map(ToString::to_string);
    for value in looks.chain(millpond::Simd::available().map(|simd| simd.to_string())) {
        assert!(script.contains(&value), "{value}");
    }
}
