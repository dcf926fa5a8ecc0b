//! The encodings of a tile layer. Each is decoded as a stream, so a bomb has nothing to fill.

use std::io::{self, BufRead, BufReader, Read};
use std::iter;

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::read::DecoderReader;

use crate::level::cells;
use crate::level::error::{LevelError, Result};
use crate::level::text::Node;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Clone, Copy)]
pub enum Encoding {
    /// One `<tile>` for each cell.
    Elements,
    /// CSV, or a JSON array.
    Numbers,
    Base64(Compression),
}

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    Zlib,
    Zstd,
}

/// Whether a layer has no data at all.
pub fn is_blank(data: &Node) -> Result<bool> {
    let text = data.text("data").unwrap_or_default().trim_matches(['[', ']']);
    let has_elements = data.is_xml() && data.child("tile")?.is_some();
    Ok(text.trim().is_empty() && data.content().trim().is_empty() && !has_elements)
}

impl Encoding {
    pub fn of(data: &Node) -> Result<Self> {
        let compression = match data.name("compression")?.to_lowercase().as_str() {
            "" => Compression::None,
            "gzip" => Compression::Gzip,
            "zlib" => Compression::Zlib,
            "zstd" => Compression::Zstd,
            _ => return Err(data.bad_field("compression", "use gzip, zlib, zstd or none")),
        };
        match data.name("encoding")?.to_lowercase().as_str() {
            "" if data.is_xml() => Ok(Self::Elements),
            "" | "csv" => Ok(Self::Numbers),
            "base64" => Ok(Self::Base64(compression)),
            _ => Err(data.bad_field("encoding", "use csv or base64")),
        }
    }

    /// Hands `read` the tile ids in a layer's data or in one of its chunks.
    pub fn decode(
        self,
        node: &Node,
        read: impl FnOnce(&mut dyn Iterator<Item = Result<u32>>) -> Result<()>,
    ) -> Result<()> {
        let content = if matches!(self, Self::Elements) { "".into() } else { node.content() };
        let text = node.text("data").unwrap_or(&content);
        match self {
            Self::Elements => {
                let tiles = node.children(&["tile"], "");
                read(&mut tiles.map(|tile| Ok(tile?.unsigned("gid")?.unwrap_or(0))))
            }
            Self::Numbers => read(&mut cells::numbers(node, text)),
            Self::Base64(compression) => {
                let packed = DecoderReader::new(WithoutSpace(text.as_bytes()), &BASE64);
                read(&mut little_endian_ids(compression.unpack(packed)?))
            }
        }
    }
}

impl Compression {
    fn unpack<'a>(self, packed: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::None => Box::new(packed),
            Self::Gzip => Box::new(flate2::read::GzDecoder::new(packed)),
            Self::Zlib => Box::new(flate2::read::ZlibDecoder::new(packed)),
            Self::Zstd => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)?)
            }
        })
    }
}

fn little_endian_ids(bytes: impl Read) -> impl Iterator<Item = Result<u32>> {
    let mut bytes = BufReader::new(bytes);
    let mut next = move || -> io::Result<Option<u32>> {
        if bytes.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut id = [0; 4];
        bytes.read_exact(&mut id)?;
        Ok(Some(u32::from_le_bytes(id)))
    };
    iter::from_fn(move || next().map_err(damaged).transpose())
}

fn damaged(error: impl std::fmt::Display) -> LevelError {
    LevelError::new(
        format!("the layer's data is damaged ({error})"),
        "check its `encoding` and `compression`, or save the map again from Tiled",
    )
}

/// Skips the indentation and line breaks in base64.
struct WithoutSpace<'a>(&'a [u8]);

impl Read for WithoutSpace<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0 = self.0.trim_ascii_start();
        let word = self.0.iter().take(buffer.len()).take_while(|byte| !byte.is_ascii_whitespace());
        let length = word.count();
        self.0.read(&mut buffer[..length])
    }
}
