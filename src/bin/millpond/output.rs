//! Results, notes, progress and files. None of them panics on a closed pipe or a full disk.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

/// Writes a result to standard output.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", text.trim_end())
        .and_then(|()| out.flush())
        .context("cannot write the result")
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    // JSON escapes only the control characters that come before the space.
    let escape =
        |c: char| if c > ' ' && steers(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    print(&serde_json::to_string_pretty(value)?.chars().map(escape).collect::<String>())
}

/// Whether a character can move a terminal's cursor, or reorder its text.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes a line to standard error.
pub fn note(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

/// A name from a file, with control characters escaped so that a terminal shows it as text.
pub fn printable(name: &str) -> String {
    let escape = |c: char| if steers(c) { c.escape_default().to_string() } else { c.into() };
    name.chars().map(escape).collect()
}

/// Rows in aligned columns: the first `text_columns` to the left, and the rest to the right.
pub fn table(text_columns: usize, rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(column, cell): (usize, &String)| match widths[column] {
        width if column < text_columns => format!("{cell:<width$}"),
        width => format!("{cell:>width$}"),
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// A bar on standard error, which shows only on a terminal and clears itself when dropped.
pub fn progress(what: &'static str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% ({eta} left)");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    bar.with_message(what).with_finish(indicatif::ProgressFinish::AndClear)
}

/// Writes a file whole, or leaves what was there.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A device or a pipe must be written to, not replaced.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file =
            builder.prefix(".millpond-").tempfile_in(folder.unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
