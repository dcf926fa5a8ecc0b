//! Results, notes, progress and files. None of them panics on a closed pipe or a full disk.

mod file;
mod signals;

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

pub use file::{check_destination, create_file, is_same_file, write_file};

/// Whether a file has been written to standard output.
static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Writes a result to standard output, or to standard error if a file went there.
pub fn print(text: &str) -> Result<()> {
    if STDOUT_IS_TAKEN.load(Relaxed) {
        note(text.trim_end());
        return Ok(());
    }
    write_stdout(format!("{}\n", text.trim_end()).as_bytes()).context("cannot write the result")
}

/// Whoever closed the pipe has read all that they want, so that changes no exit status.
fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        // JSON escapes only the control characters that come before the space.
        if c > ' ' && steers(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    print(&safe)
}

/// Such as "1 pool" or "2 pools".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
    // Not by `format!`, whose widths end at 65,535.
    let pad = |(column, cell): (usize, &String)| {
        let spaces = " ".repeat(widths[column] - cell.chars().count());
        if column < text_columns { format!("{cell}{spaces}") } else { spaces + cell }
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
