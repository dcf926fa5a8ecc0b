//! `[[channel]]`.

use super::liquids;
use super::table::Table;
use crate::fluid::channel::{ChannelDef, ChannelEnd};
use crate::level::error::Result;
use crate::world::World;

pub const ENDS: [(&str, ChannelEnd); 2] = [("wall", ChannelEnd::Wall), ("open", ChannelEnd::Open)];

pub fn read(table: &Table, world: &World) -> Result<ChannelDef> {
    if !table.has("surface") {
        table.require("bed");
    }
    let [bed, surface] = ["bed", "surface"].map(|key| table.list::<[f32; 2], _>(key, Ok));
    let mut def = ChannelDef::new(bed?).surface(surface?).liquid(liquids::liquid(table, world)?);
    def.name = table.name("name")?.map(Into::into);
    set!(table, def: column_width, friction, damping, inflow);
    def.left = table.choice("left", &ENDS)?.unwrap_or_default();
    def.right = table.choice("right", &ENDS)?.unwrap_or_default();
    table.finish()?;
    def.check()?;
    Ok(def)
}
