//! The tool, run as a process. Importing and drawing have suites of their own.
#![cfg(feature = "cli")]

mod commands;
#[cfg(target_os = "linux")]
mod files;
mod help;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
