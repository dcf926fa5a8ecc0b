//! A refused call names the cause and changes nothing. An accepted one never blows up.

use millpond::*;

use crate::support::*;

const ABSURD: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e30, -3e30];

struct Ids {
    pool: PoolId,
    other: PoolId,
    hull: EntityId,
    swimmer: EntityId,
}

fn busy_world() -> (World, Ids) {
    let mut world = world();
    let pool = world.add_pool(pond_def().name("pond")).unwrap();
    let other = world.add_pool(PoolDef::rect([700.0, 150.0], [100.0; 2])).unwrap();
    let hull = world.spawn(cube([200.0, 50.0], 32.0, 0.5).rotates(true).name("crate")).unwrap();
    let swimmer =
        world.spawn(cube([400.0, 50.0], 16.0, 1.0).swimmer(SwimmerDef::default())).unwrap();
    world.spawn(cube([500.0, 50.0], 8.0, 0.3)).unwrap();
    run(&mut world, 1.0);
    (world, Ids { pool, other, hull, swimmer })
}

type Call = fn(&mut World, &Ids, f32) -> Result<()>;

fn settings(world: &mut World, ids: &Ids, settings: PoolSettings) -> Result<()> {
    world.set_pool_settings(ids.pool, settings)
}

fn ripples(world: &mut World, ids: &Ids, ripples: RippleDef) -> Result<()> {
    settings(world, ids, PoolSettings::default().ripples(ripples))
}

fn swell(world: &mut World, ids: &Ids, swell: Swell) -> Result<()> {
    settings(world, ids, PoolSettings::default().swell(swell))
}

fn spawn(world: &mut World, change: impl Fn(EntityDef) -> EntityDef) -> Result<()> {
    world.spawn(change(cube([300.0, 90.0], 16.0, 0.5)))?;
    world.spawn(change(cube([300.0, 90.0], 16.0, 0.5).rotates(true))).map(drop)
}

fn at(ids: &Ids) -> Placement {
    Placement::in_pool(ids.pool).footprint(Footprint::ellipse([300.0, 100.0], [400.0; 2]))
}

/// Each takes one number, and has a word that its error must contain.
#[rustfmt::skip]
const CALLS: &[(&str, Call)] = &[
    ("position", |w, _, x| w.add_pool(PoolDef::rect([x, 0.0], [1.0; 2])).map(drop)),
    ("width", |w, _, x| w.add_pool(PoolDef::rect([0.0; 2], [x, 9.0])).map(drop)),
    ("depth", |w, _, x| w.add_pool(PoolDef::rect([0.0; 2], [9.0, x])).map(drop)),
    ("rim", |w, _, x| w.add_pool(pond_def().rim(x)).map(drop)),
    ("ceiling", |w, _, x| w.add_pool(pond_def().ceiling(x)).map(drop)),
    ("level", |w, _, x| w.add_pool(pond_def().level(x)).map(drop)),
    ("height", |w, _, x| w.add_solid(SolidDef::rect([0.0; 2], [900.0, x])).map(drop)),
    ("offset", |w, _, x| w.add_region(&RegionDef::new().pool(pond_def()).offset([x, x])).map(drop)),
    ("position", |w, i, x| w.move_pool(i.pool, [x, x])),
    ("width", |w, i, x| w.resize_pool(i.pool, [x, 50.0])),
    ("level", |w, i, x| w.set_level(i.pool, x, 0.1)),
    ("seconds", |w, i, x| w.set_level(i.pool, 0.0, x)),
    ("seconds", |w, _, x| w.advance(x).map(drop)),
    ("flow", |w, i, x| settings(w, i, PoolSettings::default().flow([x, x]))),
    ("tension", |w, i, x| ripples(w, i, RippleDef::default().tension(x))),
    ("dampening", |w, i, x| ripples(w, i, RippleDef::default().dampening(x))),
    ("spread", |w, i, x| ripples(w, i, RippleDef::default().spread(x))),
    ("column width", |w, i, x| ripples(w, i, RippleDef::default().column_width(x))),
    ("wave height", |w, i, x| swell(w, i, Swell::new(x, 100.0))),
    ("wave length", |w, i, x| swell(w, i, Swell::new(50.0, x))),
    ("choppiness", |w, i, x| swell(w, i, Swell::new(9.0, 99.0).choppiness(x))),
    ("wave speed", |w, i, x| swell(w, i, Swell::new(9.0, 99.0).speed(x))),
    ("density", |w, i, x| w.add_liquid(LiquidDef::new("goo").density(x)).and_then(|goo| settings(w, i, PoolSettings::default().liquid(goo)))),
    ("density", |w, _, x| w.set_liquid(LiquidId::WATER, LiquidDef::new("water").density(x))),
    ("angular drag", |w, i, x| w.edit(i.hull, EntityEdit::AngularDrag(x))),
    ("position", |w, _, x| spawn(w, |def| def.position([x, x]))),
    ("velocity", |w, _, x| spawn(w, |def| def.velocity([x, x]))),
    ("density", |w, _, x| spawn(w, |def| def.density(x))),
    ("drag", |w, _, x| spawn(w, |def| def.drag(x))),
    ("buoyancy", |w, _, x| spawn(w, |def| def.buoyancy(x))),
    ("angle", |w, _, x| spawn(w, |def| def.angle(x))),
    ("spin", |w, _, x| spawn(w, |def| def.spin(x))),
    ("width", |w, _, x| spawn(w, |def| EntityDef::rect(def.position, [x, 4.0]).rotates(def.rotates))),
    ("radius", |w, _, x| spawn(w, |def| EntityDef::circle(def.position, x).rotates(def.rotates))),
    ("offset", |w, _, x| w.spawn(EntityDef::hull([300.0, 90.0], [Part::pontoon([x, 0.0], 4.0), Part::rect([0.0; 2], [9.0; 2])])).map(drop)),
    ("position", |w, i, x| w.edit(i.hull, EntityEdit::Teleport([x, x]))),
    ("impulse", |w, i, x| w.edit(i.hull, EntityEdit::ImpulseAt { impulse: [x, x], point: [0.0; 2] })),
    ("crate", |w, i, x| w.edit_all(&[(i.swimmer, EntityEdit::Velocity([1.0; 2])), (i.hull, EntityEdit::Velocity([x, 0.0]))])),
    ("direction", |w, i, x| w.edit(i.swimmer, EntityEdit::Steer(SwimInput::toward([x, x])))),
    ("air", |w, i, x| w.edit(i.swimmer, EntityEdit::Swimmer(SwimmerDef::default().air(x)))),
    ("speed", |w, _, x| w.splash([300.0, 0.0], 9.0, x).map(drop)),
    ("width", |w, _, x| w.splash([300.0, 0.0], x, 900.0).map(drop)),
    ("size", |w, _, x| w.immersion_at([0.0; 2], [x, x]).map(drop)),
    ("rate", |w, i, x| w.add_source(SourceDef::add(at(i), x)).map(drop)),
    ("offset", |w, i, x| w.add_source(SourceDef::relax(at(i), x)).map(drop)),
    ("duration", |w, i, x| w.add_source(SourceDef::remove(at(i).duration(x), 9.0)).map(drop)),
    ("acceleration", |w, i, x| w.add_force(ForceDef::vortex(at(i), x)).map(drop)),
    ("footprint", |w, i, x| w.add_force(ForceDef::vortex(at(i).footprint(Footprint::rect([300.0, 99.0], [x, x])), 99.0)).map(drop)),
    ("amplitude", |w, i, x| w.add_wave_maker(WaveMakerDef::new(at(i), x, 99.0)).map(drop)),
    ("link size", |w, i, x| w.add_link(LinkDef::new(i.pool, i.other, 200.0, x)).map(drop)),
    ("link y", |w, i, x| w.add_link(LinkDef::new(i.pool, i.other, x, 9.0)).map(drop)),
];

#[test]
fn absurd_numbers_are_refused_by_name() {
    let (mut world, ids) = busy_world();
    let before = world.to_bytes();
    for (word, call) in CALLS {
        for value in ABSURD {
            let error = call(&mut world, &ids, value).expect_err(word).to_string();
            assert!(error.contains(word), "{error:?} should mention {word:?}");
            assert!(world.to_bytes() == before, "{word} = {value} changed the world");
        }
    }
}

#[test]
fn extreme_numbers_are_refused_or_harmless() {
    let (start, ids) = busy_world();
    let sizes = [
        0.0,
        1e-40,
        1e-4,
        0.004,
        0.0625,
        1.0,
        16.0,
        100.0,
        1000.0,
        4096.0,
        8192.0,
        20_000.0,
        1e6,
        1_048_576.0,
        1e9,
    ];
    for (word, call) in CALLS {
        for value in sizes.into_iter().flat_map(|size| [size, -size]) {
            let mut world = start.clone();
            if call(&mut world, &ids, value).is_ok() {
                run(&mut world, 1.5);
                // Loading checks every number in the world.
                let loaded = World::from_bytes(&world.to_bytes())
                    .unwrap_or_else(|error| panic!("{word} = {value}: {error}"));
                assert_eq!(loaded.hash(), world.hash());
            } else {
                assert_eq!(world.hash(), start.hash(), "{word} = {value}");
            }
        }
    }
}

#[test]
fn stale_ids_are_refused_even_when_their_slot_is_reused() {
    let (mut world, ids) = busy_world();
    let solid = world.add_solid(SolidDef::rect([0.0; 2], [9.0; 2])).unwrap();
    let link = world.add_link(LinkDef::new(ids.pool, ids.other, 0.0, 9.0)).unwrap();
    let source = world.add_source(SourceDef::add(at(&ids), 1.0)).unwrap();
    world
        .remove_solid(solid)
        .and(world.remove_pool(ids.pool))
        .and(world.despawn(ids.hull))
        .unwrap();
    world.add_pool(pond_def()).and(world.spawn(cube([0.0; 2], 9.0, 1.0))).unwrap();
    let before = world.hash();
    let results = [
        world.remove_solid(solid),
        world.remove_link(link),
        world.restart_source(source),
        world.remove_pool(ids.pool),
        world.set_level(ids.pool, 0.0, 0.0),
        world.add_source(SourceDef::add(at(&ids), 1.0)).map(drop),
        world.despawn(ids.hull),
        world.edit(ids.hull, EntityEdit::Drag(1.0)),
        world.entity(EntityId::from_bits(u64::MAX)).map(drop),
    ];
    assert!(
        results.iter().all(|result| matches!(result, Err(Error::Stale { .. }))),
        "{results:#?}"
    );
    assert_eq!(world.hash(), before);
}

#[test]
fn other_mistakes_are_explained() {
    let (mut world, ids) = busy_world();
    let before = world.hash();
    let dented = Part::polygon([[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]]);
    let twice = RegionDef::new()
        .solids([SolidDef::rect([0.0; 2], [9.0; 2])])
        .pool(pond_def().name("a"))
        .pool(pond_def().name("a"));
    let results = [
        (world.add_pool(pond_def().name("pond")).map(drop), "already a pool named \"pond\""),
        (world.add_region(&twice).map(drop), "already a pool named \"a\""),
        (world.spawn(cube([0.0; 2], 9.0, 1.0).name("crate")).map(drop), "\"crate\""),
        (world.add_liquid(LiquidDef::new("LAVA")).map(drop), "\"LAVA\""),
        (ripples(&mut world, &ids, RippleDef::default().passes(1).spread(0.4)), "at most 0.335"),
        (
            ripples(&mut world, &ids, RippleDef::default().column_count(u32::MAX)),
            "limit is 33554432",
        ),
        (
            world
                .add_pool(
                    PoolDef::rect([0.0; 2], [1e6, 9.0])
                        .ripples(RippleDef::default().column_width(0.02)),
                )
                .map(drop),
            "columns",
        ),
        (world.add_pool(pond_def().rim(150.0)).map(drop), "y points down"),
        (world.spawn(EntityDef::hull([0.0; 2], [dented])).map(drop), "convex"),
        (world.spawn(EntityDef::hull([0.0; 2], [])).map(drop), "at least one part"),
        (world.edit(ids.hull, EntityEdit::Steer(SwimInput::default())), "not a swimmer"),
        (
            world
                .add_force(ForceDef::vortex(
                    Placement::at(Footprint::rect([-500.0, 0.0], [9.0; 2])),
                    1.0,
                ))
                .map(drop),
            "no pool",
        ),
        (
            RegionDef::new()
                .cells("cave", [0.0; 2], 16.0, &["#~", "#x"], PoolSettings::default())
                .map(drop),
            "row 2, column 2",
        ),
        (World::new(WorldDef::default().tick_rate(0)).map(drop), "tick rate"),
    ];
    for (result, expected) in results {
        let error = result.expect_err(expected).to_string();
        assert!(error.contains(expected), "{error:?} should mention {expected:?}");
    }
    assert_eq!(world.hash(), before);
}
