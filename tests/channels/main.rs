//! Channels.

#[allow(unused, reason = "it is shared with the behaviour tests")]
#[path = "../behaviour/support.rs"]
mod support;

mod beds;
mod bodies;
mod ends;
mod exact;
mod features;

use millpond::*;

const GRAVITY: f32 = 400.0;

fn with(def: ChannelDef) -> (World, PoolId) {
    let mut world = support::world();
    let channel = world.add_channel(def).unwrap();
    (world, channel)
}

/// Still, with its surface at a y of 100.
fn tank(length: f32, depth: f32) -> ChannelDef {
    ChannelDef::new([[0.0, 100.0 + depth], [length, 100.0 + depth]])
        .surface([[0.0, 100.0], [length, 100.0]])
}

/// It falls by one in fifty, and is dry at first.
fn river(length: f32, inflow: f32) -> ChannelDef {
    ChannelDef::new([[0.0, 100.0], [length, 100.0 + length / 50.0]])
        .inflow(inflow)
        .right(ChannelEnd::Open)
}

fn columns(world: &World, channel: PoolId) -> Vec<ChannelColumn> {
    let mut columns = Vec::new();
    world.channel_columns_into(channel, &mut columns).unwrap();
    columns
}

fn column_at(world: &World, channel: PoolId, x: f32) -> ChannelColumn {
    columns(world, channel).into_iter().find(|column| column.x >= x).unwrap()
}

/// The y of the surface.
fn top_at(world: &World, channel: PoolId, x: f32) -> f32 {
    let column = column_at(world, channel, x);
    column.bed - column.depth
}

/// The ledger balances, and each channel holds what its columns do.
#[track_caller]
fn assert_sound(world: &World) {
    support::assert_balanced(world);
    for channel in world.channels() {
        let columns = columns(world, channel.id());
        assert!(columns.iter().all(|column| column.depth >= 0.0 && column.speed.is_finite()));
        let width = f64::from(channel.size()[0]) / columns.len() as f64;
        let held = width * columns.iter().map(|column| f64::from(column.depth)).sum::<f64>();
        support::assert_near!(held, channel.volume(), 0.1 + 1e-5 * held);
    }
}
