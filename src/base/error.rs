//! Why a call was refused, and the checks that refuse it.

use super::{EntityId, limits};

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. The world is as it was before the call.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its range.
    #[error("{what} is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting or argument.
        what: &'static str,
        /// What was given.
        value: f32,
        /// The least that is accepted.
        min: f32,
        /// The most that is accepted.
        max: f32,
    },
    /// Ripples with this tuning would grow without end.
    #[error(
        "spread {spread} is unstable with passes = {passes} at this tension and dampening: \
         it must be at most {limit}"
    )]
    #[non_exhaustive]
    Unstable {
        /// What was given.
        spread: f32,
        /// The passes that it was given with.
        passes: u32,
        /// The largest stable spread.
        limit: f32,
    },
    /// An id names something that was removed, or that belongs to another world.
    #[error("{kind} {index} does not exist: it was removed, or belongs to another world")]
    #[non_exhaustive]
    Stale {
        /// What the id stands for, such as "pool".
        kind: &'static str,
        /// The id's index.
        index: u32,
    },
    /// The name is in use.
    #[error("there is already a {kind} named {name:?}: names must be unique")]
    #[non_exhaustive]
    NameTaken {
        /// What has the name, such as "pool".
        kind: &'static str,
        /// The name.
        name: String,
    },
    /// The call would pass one of the [`limits`].
    #[error("that makes {count} {what}, but the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there would be.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A link would join two different liquids.
    #[error("{from:?} and {to:?} do not mix: a link must join pools of one liquid")]
    #[non_exhaustive]
    UnlikeLiquids {
        /// The name of one liquid.
        from: String,
        /// The name of the other.
        to: String,
    },
    /// The arguments make no sense together.
    #[error("{reason}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong, and what to do instead.
        reason: String,
    },
    /// One entry of a bulk call was refused, so none was applied.
    #[error("entity {}: {cause}", .name.as_ref().map_or(.entity.index().to_string(), |name| format!("{name:?}")))]
    #[non_exhaustive]
    Entity {
        /// The entity that the entry was for.
        entity: EntityId,
        /// Its name, if it has one.
        name: Option<String>,
        /// What was wrong with the entry.
        cause: Box<Error>,
    },
    /// The bytes are not a saved world, a recording or a region's volumes that this release can open.
    #[error("cannot open the {what}: {reason}")]
    #[non_exhaustive]
    BadSave {
        /// What they were taken for, such as "saved world".
        what: &'static str,
        /// What is wrong with them.
        reason: String,
    },
    /// A replay did not go as it was recorded.
    #[error("the replay parts from its recording at tick {tick}: {reason}")]
    #[non_exhaustive]
    Diverged {
        /// The tick at which that showed. It may have begun at any since the last recorded hash.
        tick: u64,
        /// Which hashes differ, or which call was refused.
        reason: String,
    },
}

pub(crate) fn invalid(reason: impl Into<String>) -> Error {
    Error::Invalid { reason: reason.into() }
}

/// Refuses the call unless `sound` holds.
pub(crate) fn ensure(sound: bool, reason: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(invalid(reason)) }
}

pub(crate) fn in_range(what: &'static str, value: f32, min: f32, max: f32) -> Result<()> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange { what, value, min, max })
    }
}

/// Both components lie within `limit` of zero.
pub(crate) fn each_within(what: &'static str, vector: [f32; 2], limit: f32) -> Result<()> {
    vector.into_iter().try_for_each(|value| in_range(what, value, -limit, limit))
}

pub(crate) fn in_world(what: &'static str, point: [f32; 2]) -> Result<()> {
    each_within(what, point, limits::EXTENT)
}

pub(crate) fn check_count(
    what: &'static str,
    count: impl TryInto<u64>,
    limit: usize,
) -> Result<()> {
    let (count, limit) = (count.try_into().unwrap_or(u64::MAX), limit as u64);
    if count <= limit { Ok(()) } else { Err(Error::TooMany { what, count, limit }) }
}
