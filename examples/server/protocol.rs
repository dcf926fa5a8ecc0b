//! What a client and a server say to each other: messages in postcard's encoding, each after its
//! length as a big-endian u32.

use std::io::ErrorKind;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio_util::codec::{FramedRead, FramedWrite, LengthDelimitedCodec};

use crate::game::Buttons;

/// A client that passes any of these four is dropped.
pub const MOST_CLIENT_BYTES: usize = 256;
pub const MOST_MESSAGES_A_SECOND: u32 = 240;
pub const TIME_TO_GREET: Duration = Duration::from_secs(5);
pub const MOST_SECONDS_BEHIND: u64 = 3;

pub const MOST_SERVER_BYTES: usize = 64 << 20;
/// A hash costs several steps, so only ticks that are a multiple of this have one.
pub const HASH_INTERVAL: u64 = 15;

/// A client's first message.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hello {
    pub sim_version: u32,
    pub room: String,
    pub seat: u8,
    pub token: String,
}

/// Its others: one when its buttons change, and one for each hash.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Input {
    pub buttons: u8,
    /// The tick that it has reached.
    pub tick: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Answer {
    /// The saved world is all that a client needs, however late it is.
    Welcome { world: Vec<u8>, peers: Vec<String> },
    /// The inputs of the next tick, and the hash after it.
    Tick { buttons: Buttons, hash: Option<u64> },
    /// Ask one of these for the room, or with none, ask again later.
    Elsewhere(Vec<String>),
    /// Asking again will not help.
    Refused(String),
}

#[derive(Debug, thiserror::Error)]
#[error("it is gone")]
pub struct HungUp;

pub struct Reader(FramedRead<OwnedReadHalf, LengthDelimitedCodec>);
pub struct Writer(FramedWrite<OwnedWriteHalf, LengthDelimitedCodec>);

/// It reads no message of more than `most_bytes`.
pub fn split(socket: TcpStream, most_bytes: usize) -> Result<(Reader, Writer)> {
    socket.set_nodelay(true)?;
    let (reader, writer) = socket.into_split();
    let codec = |most| LengthDelimitedCodec::builder().max_frame_length(most).new_codec();
    Ok((
        Reader(FramedRead::new(reader, codec(most_bytes))),
        Writer(FramedWrite::new(writer, codec(MOST_SERVER_BYTES))),
    ))
}

impl Reader {
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let bytes = match self.0.next().await {
            Some(Ok(bytes)) => bytes,
            Some(Err(error)) if error.kind() == ErrorKind::InvalidData => {
                bail!("it sent too long a message")
            }
            _ => bail!(HungUp),
        };
        postcard::from_bytes(&bytes).context("it sent a broken message")
    }
}

impl Writer {
    pub async fn send(&mut self, message: &impl Serialize) -> Result<()> {
        Ok(self.0.send(tokio_util::bytes::Bytes::from(postcard::to_stdvec(message)?)).await?)
    }
}

/// A name is part of a path, on disk and in Nomad, and some disks ignore case.
pub fn room_name(name: &str) -> Result<String> {
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    let is_sound = (1..=64).contains(&name.len()) && name.bytes().all(is_plain);
    anyhow::ensure!(is_sound, "a room's name is 1 to 64 of a-z, 0-9, - and _");
    Ok(name.into())
}
