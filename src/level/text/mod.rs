//! From bytes on a disk to records with named fields, whatever the encoding or syntax.

mod decode;
pub mod file;
mod json;
mod node;
mod source;
mod xml;

pub use node::Node;
pub use source::Source;

/// Whether two names are equal but for letter case and the space around them.
pub fn same(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim().chars().flat_map(char::to_lowercase));
    a.eq(b)
}
