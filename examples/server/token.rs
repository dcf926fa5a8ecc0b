//! Tickets for one seat of one room. Whoever has the secret can make them, such as a matchmaker.
//!
//! A token is `EXPIRY.SIGNATURE`: seconds since 1970, and in hex the HMAC-SHA256 of `ROOM SEAT EXPIRY`.

use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::protocol::room_name;

/// A token is needed again whenever its room moves, so it must outlast the match.
pub const USUAL_SECONDS: u32 = 4 * 3600;
const FEWEST_SECRET_BYTES: usize = 16;

/// Print a token
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = room_name)]
    room: String,
    seat: u8,
    /// How long it lasts
    #[arg(long, default_value_t = USUAL_SECONDS)]
    seconds: u32,
}

pub fn run(args: &Args) -> Result<()> {
    println!("{}", Secret::from_env()?.token(&args.room, args.seat, args.seconds));
    Ok(())
}

pub struct Secret(Hmac<Sha256>);

impl Secret {
    pub fn from_env() -> Result<Self> {
        let secret = std::env::var("MILLPOND_SECRET").unwrap_or_default();
        ensure!(
            secret.len() >= FEWEST_SECRET_BYTES,
            "set MILLPOND_SECRET to {FEWEST_SECRET_BYTES} or more random characters, the same for the whole fleet"
        );
        Ok(Self(Hmac::new_from_slice(secret.as_bytes())?))
    }

    fn sign(&self, room: &str, seat: u8, expiry: u64) -> Hmac<Sha256> {
        self.0.clone().chain_update(format!("{room} {seat} {expiry}"))
    }

    pub fn token(&self, room: &str, seat: u8, seconds: u32) -> String {
        let expiry = now() + u64::from(seconds);
        format!("{expiry}.{}", hex::encode(self.sign(room, seat, expiry).finalize().into_bytes()))
    }

    pub fn check(&self, room: &str, seat: u8, token: &str) -> Result<()> {
        let expiry = token.split_once('.').and_then(|(expiry, signature)| {
            let expiry = expiry.parse().ok()?;
            self.sign(room, seat, expiry).verify_slice(&hex::decode(signature).ok()?).ok()?;
            Some(expiry)
        });
        ensure!(
            now() < expiry.context("that is not a token for this seat")?,
            "the token has expired"
        );
        Ok(())
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}
