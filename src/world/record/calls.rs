//! Every call that changes a world, as a recording holds it: a tag, then its arguments.

use crate::base::codec::{Decode, Decoder, Encoder, damaged};
use crate::base::description::Node;
use crate::base::{
    EntityId, FieldValue, ForceId, Frame, LinkId, LiquidId, PoolId, RegionId, Result, SolidId,
    SourceId, WaveMakerId,
};
use crate::entity::def::{EntityDef, EntityEdit};
use crate::fluid::channel::ChannelDef;
use crate::fluid::liquid::{LiquidDef, Reaction};
use crate::fluid::pool::{PoolDef, PoolSettings, RegionDef};
use crate::hydraulics::{ForceDef, LinkDef, SourceDef, WaveMakerDef};
use crate::terrain::SolidDef;
use crate::world::World;
use crate::world::def::{Edit, Pose};

/// What to do with a call once it is read.
pub(in crate::world) enum Purpose<'a> {
    Skip,
    Make(&'a mut World),
    Describe(&'a mut Node),
}

/// What a call returns.
pub(in crate::world) trait Outcome {
    fn accepted(&self) -> Result<()>;
}

impl Outcome for () {
    fn accepted(&self) -> Result<()> {
        Ok(())
    }
}

impl<T> Outcome for Result<T> {
    fn accepted(&self) -> Result<()> {
        self.as_ref().map(drop).map_err(Clone::clone)
    }
}

macro_rules! calls {
    (@pass $value:ident) => { $value };
    (@pass $value:ident ref) => { &$value };
    ($($tag:literal => $call:ident($($argument:ident: $kind:ty $(as $how:ident)?),*),)*) => {
        /// Each is named as its method is.
        #[allow(non_camel_case_types)]
        pub(in crate::world) enum Tag { $($call = $tag),* }

        /// Reads the arguments that follow `tag`. It fails if they are damaged, or the call is refused.
        pub(in crate::world) fn read_call(tag: u8, input: &mut Decoder, purpose: Purpose) -> Result<()> {
            match tag {
                $($tag => {
                    $(let $argument = <$kind>::decode(input)?;)*
                    match purpose {
                        Purpose::Skip => {}
                        Purpose::Make(world) => {
                            world.$call($(calls!(@pass $argument $($how)?)),*).accepted()?
                        }
                        Purpose::Describe(node) => *node = Node::of(|out| {
                            out.show(|| FieldValue::Text(stringify!($call).into()));
                            $(out.field(stringify!($argument), &$argument);)*
                        }),
                    }
                    Ok(())
                })*
                _ => Err(damaged("an unknown call")),
            }
        }
    };
}

// This is the format: add to the end, and change nothing. Tags under 8 are in `mod.rs`.
calls! {
    8 => set_sleep(sleep: bool),
    9 => schedule(tick: u64, edit: Edit),
    10 => set_poses(frame: Frame as ref, poses: Vec<Pose> as ref),
    11 => spawn(def: EntityDef),
    12 => despawn(id: EntityId),
    13 => edit(id: EntityId, edit: EntityEdit),
    14 => edit_all(edits: Vec<(EntityId, EntityEdit)> as ref),
    15 => attach(cargo: EntityId, carrier: EntityId),
    16 => detach(cargo: EntityId),
    17 => add_pool(def: PoolDef),
    18 => remove_pool(id: PoolId),
    19 => move_pool(id: PoolId, position: [f32; 2]),
    20 => resize_pool(id: PoolId, size: [f32; 2]),
    21 => set_pool_settings(id: PoolId, settings: PoolSettings),
    22 => set_level(id: PoolId, y: f32, seconds: f32),
    23 => splash(point: [f32; 2], width: f32, speed: f32),
    24 => add_region(def: RegionDef as ref),
    25 => remove_region(id: RegionId),
    26 => add_liquid(def: LiquidDef),
    27 => set_liquid(id: LiquidId, def: LiquidDef),
    28 => add_channel(def: ChannelDef),
    29 => set_channel(id: PoolId, def: ChannelDef),
    30 => add_solid(def: SolidDef),
    31 => set_solid(id: SolidId, def: SolidDef),
    32 => set_solid_velocity(id: SolidId, velocity: [f32; 2]),
    33 => set_solid_name(id: SolidId, name: String),
    34 => remove_solid(id: SolidId),
    35 => dig(position: [f32; 2], size: [f32; 2]),
    36 => fill(position: [f32; 2], size: [f32; 2]),
    37 => pour(point: [f32; 2], liquid: LiquidId, volume: f64),
    38 => scoop(point: [f32; 2], volume: f64),
    39 => set_reaction(liquids: [LiquidId; 2], reaction: Option<Reaction>),
    40 => enable_free_liquid(),
    41 => set_connected_liquid(id: PoolId, liquid: LiquidId),
    42 => add_source(def: SourceDef),
    43 => set_source(id: SourceId, def: SourceDef),
    44 => set_source_name(id: SourceId, name: String),
    45 => restart_source(id: SourceId),
    46 => remove_source(id: SourceId),
    47 => add_force(def: ForceDef),
    48 => set_force(id: ForceId, def: ForceDef),
    49 => set_force_name(id: ForceId, name: String),
    50 => restart_force(id: ForceId),
    51 => remove_force(id: ForceId),
    52 => add_wave_maker(def: WaveMakerDef),
    53 => set_wave_maker(id: WaveMakerId, def: WaveMakerDef),
    54 => set_wave_maker_name(id: WaveMakerId, name: String),
    55 => restart_wave_maker(id: WaveMakerId),
    56 => remove_wave_maker(id: WaveMakerId),
    57 => add_link(def: LinkDef),
    58 => set_link(id: LinkId, def: LinkDef),
    59 => set_link_name(id: LinkId, name: String),
    60 => remove_link(id: LinkId),
}
