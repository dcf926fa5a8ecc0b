//! What compartments and riders cost: a fleet with them, against the same hulls without.

mod race;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::*;

/// A round covers whole beats of flooding.
const TICKS_A_ROUND: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Fleet {
    Bare,
    /// Each is holed in its first hold, and the doors to the other three are open.
    Flooding,
    Platforms,
    /// Each is a platform with a crate on it.
    Laden,
}

fn fleet(kind: Fleet, ships: usize, swell: Option<Swell>) -> Result<World> {
    let mut world = World::new(WorldDef::default().sleep(false))?;
    world.set_cosmetics(false);
    let sea = world.add_pool(PoolDef::ocean(100.0, 400.0).swell(swell))?;
    for x in (0..ships).map(|ship| 300.0 * ship as f32) {
        let holds = [-54.0, -18.0, 18.0, 54.0].map(|x| CompartmentDef::new([x, 0.0], [34.0, 30.0]));
        let def = EntityDef::hull([x, 96.0], [Part::rect([0.0; 2], [160.0, 40.0])]).density(0.4);
        let ship = world.spawn(match kind {
            Fleet::Bare => def,
            Fleet::Flooding => def.platform(true).compartments(holds),
            _ => def.platform(true),
        })?;
        let holds = Vec::from_iter(world.entity(ship)?.compartments());
        for (&from, &to) in [sea].iter().chain(&holds).zip(&holds) {
            let def = LinkDef::new(from, to, 12.0, 6.0);
            world.add_link(if from == sea { def.size(3.0).x(-71.0) } else { def })?;
        }
        if kind == Fleet::Laden {
            world.spawn(EntityDef::rect([x + 20.0, 60.0], [12.0; 2]))?;
        }
    }
    (0..180).for_each(|_| world.step());
    Ok(world)
}

fn ships(criterion: &mut Criterion) {
    let ships = if race::is_measuring() { 1000 } else { 20 };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let round = |world: &mut World| {
        one_thread.install(|| race::time(|| (0..TICKS_A_ROUND).for_each(|_| world.step())))
    };
    for (sea, swell) in [("still", None), ("swell", Some(Swell::new(6.0, 200.0)))] {
        let kinds = [Fleet::Bare, Fleet::Flooding, Fleet::Platforms, Fleet::Laden];
        let mut worlds = kinds.map(|kind| fleet(kind, ships, swell).unwrap());
        let midway = worlds[1].snapshot();
        let rounds = Vec::from_iter((0..20).map(|_| worlds.each_mut().map(round)));
        let flooding =
            worlds[1].compartments().filter(|hold| (1.0..hold.capacity()).contains(&hold.volume()));
        assert!(flooding.count() > 3 * ships, "the holds are not flooding");
        for (name, place) in
            [("four flooding compartments", 1), ("platforms", 2), ("platforms with a rider", 3)]
        {
            race::print_ratio(
                &format!("{sea}: {name} against bare hulls"),
                rounds.iter().map(|round| [round[place], round[0]]),
            );
        }

        let mut group = criterion.benchmark_group("ships");
        group
            .throughput(Throughput::Elements((ships * TICKS_A_ROUND) as u64))
            .sample_size(20)
            .bench_function(sea, |bencher| {
                let mut turn = || {
                    worlds[1].restore(&midway);
                    round(&mut worlds[1])
                };
                bencher.iter_custom(|turns| (0..turns).map(|_| turn()).sum());
            });
        group.finish();
    }
}

criterion_group!(benches, ships);
criterion_main!(benches);
