//! What a game may do with the public types. These fail by not compiling.

use std::fmt::Debug;
use std::hash::Hash;

use millpond::*;

macro_rules! assert_each {
    ($($kind:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn holds<T: $($bounds)+>() {}
            $(holds::<$kind>();)+
        };
    };
}

assert_each!(World, Snapshot, Replay, Batch, EntityRef<'_>, PoolRef<'_> => Send + Sync + Clone + Debug);
assert_each!(Snapshot, Batch, WorldDef, Frame => Default);
assert_each!(Error => std::error::Error + Send + Sync + Clone + PartialEq + 'static);
assert_each!(
    EntityId, ForceId, LinkId, LiquidId, PoolId, RegionId, RoomId, SolidId, SourceId, WaveMakerId
    => Send + Sync + Copy + Debug + Ord + Hash
);
assert_each!(
    EntityDef, EntityEdit, Event, ForceDef, LinkDef, LiquidDef, PoolDef, RegionDef, RegionVolumes,
    SolidDef, SourceDef, WaveMakerDef, WorldDef
    => Send + Sync + Clone + Debug + PartialEq
);
