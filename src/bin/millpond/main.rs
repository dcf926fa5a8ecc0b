//! The `millpond` tool.

fn main() {}
