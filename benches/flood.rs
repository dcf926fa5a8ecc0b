//! Flooding a ship of sealed rooms: how a tick's cost grows with the rooms, and falls at rest.

mod race;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::{LinkDef, PoolDef, RippleDef, World, WorldDef};

const ROOM_PX: f32 = 32.0;
const ROOMS_A_DECK: usize = 20;

/// The sea has holed every deck. With `loops`, hatches join the decks too.
fn ship(rooms: usize, loops: bool) -> World {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.set_cosmetics(false);
    let sea =
        PoolDef::rect([-1e6, -100.0], [1e6, 1e5]).ripples(RippleDef::default().column_count(64));
    let (sea, mut pools) = (world.add_pool(sea).unwrap(), Vec::new());
    for room in 0..rooms {
        // Decks are stacked in towers of 25, so that every size of ship has the same pressures.
        let (deck, place) = (room / ROOMS_A_DECK, room % ROOMS_A_DECK);
        let [x, y] =
            [deck / 25 * ROOMS_A_DECK + place, deck % 25].map(|cell| cell as f32 * ROOM_PX);
        let pool = world
            .add_pool(PoolDef::rect([x, y], [ROOM_PX; 2]).ceiling(y).level(y + ROOM_PX))
            .unwrap();
        let beside = if place == 0 { sea } else { pools[room - 1] };
        world.add_link(LinkDef::new(beside, pool, y + 20.0, 24.0).x(x)).unwrap();
        if loops && y > 0.0 {
            world
                .add_link(LinkDef::new(pools[room - ROOMS_A_DECK], pool, y, 8.0).hatch(true))
                .unwrap();
        }
        pools.push(pool);
    }
    world
}

fn settle(world: &mut World) {
    while world.pools().any(|pool| pool.is_awake()) {
        (0..30).for_each(|_| world.step());
        assert!(world.tick() < 6000, "the ship never settles");
    }
}

fn flood(criterion: &mut Criterion) {
    let rooms = if race::is_measuring() { 10_000 } else { 400 };
    for (name, loops) in [("no loops", false), ("loops", true)] {
        let (mut large, mut small, mut settled) =
            (ship(rooms, loops), ship(rooms / 10, loops), ship(rooms, loops));
        settle(&mut settled);
        println!("{name}: settled by tick {}", settled.tick());
        let ticks: Vec<_> = (0..120)
            .map(|_| {
                [&mut large, &mut small, &mut settled].map(|world| race::time(|| world.step()))
            })
            .collect();
        race::print_ratio(
            &format!("{name}: ten times the rooms"),
            ticks.iter().map(|tick| [tick[0], tick[1]]),
        );
        race::print_ratio(
            &format!("{name}: flooding against settled"),
            ticks.iter().map(|tick| [tick[0], tick[2]]),
        );

        let (mut group, midway) = (criterion.benchmark_group("flood"), large.snapshot());
        group.throughput(Throughput::Elements(rooms as u64)).sample_size(20).bench_function(
            name,
            |bencher| {
                let mut turn = || {
                    large.restore(&midway);
                    race::time(|| large.step())
                };
                bencher.iter_custom(|turns| (0..turns).map(|_| turn()).sum());
            },
        );
        group.finish();
    }
}

criterion_group!(benches, flood);
criterion_main!(benches);
