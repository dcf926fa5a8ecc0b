//! The tool, run as a process. Importing and drawing have suites of their own.
#![cfg(feature = "cli")]

mod commands;
#[cfg(target_os = "linux")]
mod files;
#[path = "../server/frames.rs"]
mod frames;
mod help;
mod recordings;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
