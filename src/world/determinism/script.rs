//! A seeded level, and seeded edits of every kind. Each tick's edits depend on the seed, the tick
//! and the world alone, so they can be replayed.

use fastrand::Rng;

use crate::entity::def::CompartmentDef;
use crate::world::Edit;
use crate::*;

const CAVE: [&str; 7] = [
    "#..#####....#",
    "#~~#####....#",
    "#~~#...#~~~~#",
    "#~~#~~~##~#~#",
    "#~~~~~~~~~#~#",
    "##~~##~~~~~~#",
    "#############",
];

struct Dice(Rng);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    fn point(&mut self) -> [f32; 2] {
        [self.between(-100.0, 2400.0), self.between(-50.0, 260.0)]
    }

    fn vector(&mut self, size: f32) -> [f32; 2] {
        [self.between(-size, size), self.between(-size, size)]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.0.u8(..count) == 0
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Result<T> {
        self.0
            .choice(items.into_iter().collect::<Vec<_>>())
            .ok_or_else(|| base::error::invalid("there is none"))
    }

    fn settings(&mut self) -> PoolSettings {
        let ripples =
            RippleDef::default().passes(self.0.u32(1..4)).column_width(self.between(0.4, 9.0));
        PoolSettings {
            liquid: [LiquidId::WATER, LiquidId::WATER, LiquidId::LAVA, LiquidId::ACID]
                [self.0.usize(..4)],
            ripples: ripples.cosmetic(self.one_in(8)).dampening(self.between(0.02, 0.5)),
            swell: self
                .one_in(8)
                .then(|| Swell::new(self.between(0.0, 20.0), 200.0).choppiness(self.0.f32())),
            flow: [[0.0; 2], [0.0; 2], [self.between(-80.0, 80.0), 0.0], self.vector(9.0)]
                [self.0.usize(..4)],
            buoyancy: !self.one_in(12),
            triggers: !self.one_in(12),
            layers: if self.one_in(12) { 1 } else { u32::MAX },
        }
    }

    fn pool(&mut self) -> PoolDef {
        let def =
            PoolDef::rect(self.point(), [self.between(20.0, 400.0), self.between(5.0, 120.0)]);
        let (top, def) = (
            def.position[1] - self.between(0.0, 9.0),
            def.settings(self.settings()).basin(self.0.bool()),
        );
        [def.clone().rim(top), def.clone().ceiling(top), def][self.0.usize(..3)].clone()
    }

    fn channel(&mut self) -> ChannelDef {
        let ([x, y], stride) = (self.point(), self.between(5.0, 150.0));
        let bed = [0.0, 1.0, 2.0, 2.0, 3.0, 5.0]
            .map(|step| [x + step * stride, y + self.between(0.0, 60.0)]);
        let [left, right] =
            [(); 2].map(|()| [ChannelEnd::Wall, ChannelEnd::Open][self.0.usize(..2)]);
        let def =
            if self.one_in(4) { ChannelDef::new([[0.0; 2]; 0]) } else { ChannelDef::new(bed) };
        def.surface([[x, y], [x + 3.0 * stride, y]])
            .column_width(self.between(1.0, 9.0))
            .liquid(self.settings().liquid)
            .damping(self.between(0.0, 9.0))
            .left(left)
            .right(right)
            .inflow([0.0, 0.0, 900.0][self.0.usize(..3)])
    }

    fn solid(&mut self) -> SolidDef {
        let ([x, y], [width, rise]) =
            (self.point(), [self.between(1.0, 150.0), self.between(-90.0, 90.0)]);
        let def = match self.0.bool() {
            true => SolidDef::rect([x, y], [width, 9.0]),
            false => {
                SolidDef::polygon([[x, y], [x + width, y + rise], [x + 0.4 * width, y + 99.0]])
            }
        };
        let def = def.one_way(self.one_in(4)).friction([0.5, 0.5, 0.1][self.0.usize(..3)]);
        if self.one_in(3) {
            def.velocity(self.vector(90.0)).travel(self.0.bool().then_some(70.0))
        } else {
            def
        }
    }

    fn entity(&mut self) -> EntityDef {
        let (at, size) = (self.point(), [self.between(2.0, 40.0), self.between(2.0, 40.0)]);
        let def = match self.0.u8(..30) {
            0 => EntityDef::hull(
                at,
                [Part::pontoon([-9.0, 0.0], 6.0), Part::circle([9.0, 0.0], 6.0)],
            ),
            1 => EntityDef::rect(at, size).rotates(true).spin(3.0),
            2 => EntityDef::rect(at, size)
                .hosted(true)
                .swimmer(self.0.bool().then(SwimmerDef::default)),
            3 => EntityDef::rect(at, size).swimmer(SwimmerDef::default().air(0.3)),
            4 => EntityDef::hull(
                [at[0], 590.0],
                [0.0, 9.0, 18.0, 27.0, 36.0].map(|x| Part::pontoon([x, 0.0], 5.0)),
            ),
            12 => {
                EntityDef::rect(at, [3.0 * size[0], size[1]]).platform(true).rotates(self.0.bool())
            }
            13 if self.0.bool() => {
                let holds = [-20.0, 20.0].map(|x| {
                    CompartmentDef::new([x, 0.0], [40.0, 36.0]).volume(self.0.f64() * 900.0)
                });
                let ship = EntityDef::hull(
                    [at[0], [at[1], 590.0][self.0.usize(..2)]],
                    [Part::rect([0.0; 2], [90.0, 44.0])],
                );
                ship.compartments(holds)
                    .platform(self.0.bool())
                    .hosted(self.one_in(6))
                    .fixed(self.one_in(6))
            }
            5..12 => EntityDef::circle(at, 0.5 * size[0]),
            _ => EntityDef::rect(at, size),
        };
        let def = def
            .density(self.between(0.01, 2.0))
            .velocity(self.vector(150.0))
            .layers(self.0.u32(1..4));
        if self.one_in(9) { def.name(format!("e{}", self.0.u8(..))) } else { def }
    }

    fn edit(&mut self) -> EntityEdit {
        let edits = [
            EntityEdit::Teleport(self.point()),
            EntityEdit::Velocity(self.vector(3000.0)),
            EntityEdit::Impulse(self.vector(9000.0)),
            EntityEdit::ImpulseAt { impulse: self.vector(90.0), point: self.point() },
            EntityEdit::Turn { angle: self.0.f32(), spin: 1.0 },
            EntityEdit::Drag(self.between(0.0, 30.0)),
            EntityEdit::AngularDrag(self.between(0.0, 30.0)),
            EntityEdit::Buoyancy(self.0.u8(..3).into()),
            EntityEdit::Layers(self.0.u32(..4)),
            EntityEdit::UserData(self.0.u64(..)),
            EntityEdit::DropThrough(self.0.bool()),
            EntityEdit::Density(self.between(0.01, 2.0)),
            EntityEdit::Steer(SwimInput::toward(self.vector(1.0)).jump(self.0.bool())),
            EntityEdit::Swimmer(SwimmerDef::default().can_swim(self.0.bool())),
        ];
        edits[self.0.u8(..edits.len() as u8) as usize]
    }

    fn placement(&mut self) -> Placement {
        let footprint =
            [Footprint::rect, Footprint::ellipse][self.0.usize(..2)](self.point(), [90.0, 140.0]);
        Placement::at(footprint.angle(self.0.f32()).feather(9.0))
            .priority(self.0.i32(0..2))
            .duration(self.between(0.0, 1.5))
    }
}

pub fn level(seed: u64) -> World {
    let mut dice = Dice(Rng::with_seed(seed));
    let def =
        WorldDef::default().tick_rate([60, 20, 90][seed as usize % 3]).free_liquid(seed % 4 == 3);
    let mut world = World::new(def).unwrap();
    let cave = RegionDef::new().cells("cave", [0.0, 60.0], 24.0, &CAVE, PoolSettings::default());
    world.add_region(&cave.unwrap()).unwrap();
    let long = PoolDef::rect([400.0, 120.0], [1300.0, 90.0]).basin(true);
    world.add_pool(long.ripples(RippleDef::default().column_count(2100).dampening(0.3))).unwrap();
    world.add_pool(PoolDef::ocean(600.0, 200.0).swell(Swell::new(9.0, 150.0))).unwrap();
    world.add_solid(SolidDef::rect([1750.0, 300.0], [600.0, 9.0])).unwrap();
    (0..3).for_each(|_| _ = world.add_pool(dice.pool()).unwrap());
    (0..12).for_each(|_| _ = world.add_solid(dice.solid()).unwrap());
    (0..seed % 2 * 2).for_each(|_| _ = world.add_channel(dice.channel()).unwrap());
    let shore = SolidDef::polygon([[1800.0, 200.0], [2100.0, 300.0], [1800.0, 300.0]]);
    let bay = RegionDef::new().solids([shore]).pool(PoolDef::rect([1800.0, 230.0], [500.0, 70.0]));
    world.add_region(&bay.fall([2200.0, 0.0], [16.0, 240.0], LiquidId::WATER)).unwrap();
    (0..150).for_each(|_| _ = world.spawn(dice.entity()));
    world
}

/// Edits, many of which are refused, and a step.
pub fn tick(world: &mut World, seed: u64) {
    let mut dice = Dice(Rng::with_seed(seed ^ world.tick() << 16));
    edit_entities(world, &mut dice).ok();
    // Edits come in bursts, so that there is time to fall asleep between them.
    if world.tick() % 250 < 100 {
        [edit_pools, edit_features][dice.0.usize(..2)](world, &mut dice).ok();
    }
    world.step();
}

fn edit_entities(world: &mut World, dice: &mut Dice) -> Result<()> {
    let hosted = world.entities().filter(|entity| entity.is_hosted());
    let poses: Vec<_> = hosted.map(|entity| (entity.id(), entity.position())).collect();
    let pose = |(id, [x, y]): (_, [f32; 2])| {
        Pose::new(id, [x + dice.between(-9.0, 9.0), y + dice.between(-9.0, 9.0)], dice.vector(99.0))
            .teleport(dice.one_in(9))
    };
    world.set_poses(&Frame::PIXELS, &poses.into_iter().map(pose).collect::<Vec<_>>())?;
    let entity = dice.pick(world.state.entities.ids())?;
    match dice.0.u8(..12) {
        0 => world.spawn(dice.entity()).map(drop),
        1 => world.despawn(entity),
        2..6 => world.edit_all(&[(entity, dice.edit())]),
        6 if dice.one_in(6) => world.attach(entity, dice.pick(world.state.entities.ids())?),
        7 if dice.0.bool() => {
            world.detach(dice.pick(world.entities().filter(|it| it.attached_to().is_some()))?.id())
        }
        8 if dice.one_in(4) => {
            let hold = dice.pick(world.compartments())?;
            let ([x, y], to) = (hold.position(), hold.id());
            let from = dice.pick(
                world
                    .pools()
                    .take(9)
                    .map(|pool| pool.id())
                    .chain(world.entity(hold.entity().unwrap_or(entity))?.compartments()),
            )?;
            world.spawn(dice.entity().position([x + 20.0, y + 15.0]))?;
            world
                .add_link(
                    LinkDef::new(from, to, dice.between(-18.0, 18.0), 12.0).hatch(dice.0.bool()),
                )
                .map(drop)
        }
        _ => Ok(()),
    }
}

fn edit_pools(world: &mut World, dice: &mut Dice) -> Result<()> {
    let pool = dice.pick(world.state.pools.table.iter())?.0;

    match dice.0.u8(..40) {
        0 | 1 => world.add_pool(dice.pool()).map(drop),
        2 => world.remove_pool(pool),
        3 => world.move_pool(pool, dice.point()),
        4 => world.resize_pool(pool, [dice.between(9.0, 500.0), dice.between(9.0, 99.0)]),
        5 | 6 => world.set_pool_settings(pool, dice.settings()),
        7 | 8 => world.set_level(pool, dice.between(-600.0, 400.0), dice.0.u8(..2).into()),
        9..12 => world.add_solid(dice.solid()).map(drop),
        21 => world.set_solid(dice.pick(world.solids())?.0, dice.solid()),
        22 => world.schedule(
            world.tick() + 9,
            Edit::SolidVelocity(dice.pick(world.solids())?.0, dice.vector(200.0)),
        ),
        12 => world.remove_solid(dice.pick(world.solids())?.0),
        13..16 => world.splash(dice.point(), 30.0, 300.0).map(drop),
        16 => world
            .add_region(&RegionDef::new().cells(
                format!("c{}", world.tick()),
                dice.point(),
                9.0,
                &CAVE,
                dice.settings(),
            )?)
            .map(drop),
        17 => world.remove_region(dice.pick(world.state.regions.iter().skip(1))?.0).map(drop),
        18 => world.add_liquid(LiquidDef::new(format!("l{}", world.tick()))).map(drop),
        19 => {
            world.set_sleep(!dice.one_in(4));
            Ok(())
        }
        23..26 => world.dig(dice.point(), [dice.between(1.0, 60.0), dice.between(1.0, 60.0)]),
        26 => {
            world.fill(dice.point(), [dice.between(1.0, 60.0), dice.between(1.0, 60.0)]).map(drop)
        }
        27 | 28 => world.pour(dice.point(), dice.settings().liquid, 900.0).map(drop),
        29 => world.scoop(dice.point(), 900.0).map(drop),
        30 => world.set_reaction(
            [LiquidId::WATER, LiquidId::LAVA],
            dice.pick([None, Some(Reaction::Solid), Some(Reaction::Liquid(LiquidId::ACID))])?,
        ),
        31 => world.set_connected_liquid(pool, dice.settings().liquid),
        32 => world.add_channel(dice.channel()).map(drop),
        33 => {
            let id = dice.pick(world.channels())?.id();
            let mut def = world.channel(id)?.inflow(dice.between(-900.0, 900.0).clamp(0.0, 900.0));
            def.bed.iter_mut().for_each(|point| point[1] += dice.between(-9.0, 9.0));
            world.set_channel(id, def)
        }
        20 => {
            let liquid = world.pool(pool)?.settings().liquid;
            let def = world.liquid(liquid)?.clone().density(dice.between(0.5, 3.0));
            world.set_liquid(liquid, def.drag(dice.between(0.5, 3.0)).damage(dice.0.u8(..2).into()))
        }
        _ => Ok(()),
    }
}

fn edit_features(world: &mut World, dice: &mut Dice) -> Result<()> {
    let (place, size) = (dice.placement(), dice.between(-400.0, 400.0));
    let (from, to) = (dice.pick(world.state.pools.table.iter())?.0, dice.pick(world.pools())?.id());
    match dice.0.u8(..40) {
        0 => world
            .add_source(SourceDef::add(place, 9.0 * size.abs()).velocity([size, 0.0]))
            .map(drop),
        1 => world
            .add_source(SourceDef::remove(
                Placement::in_pool(from).duration(1.0),
                30.0 * size.abs(),
            ))
            .map(drop),
        2 => world.add_source(SourceDef::relax(place, 0.1 * size)).map(drop),
        3 => world.add_force(ForceDef::vortex(place, size).response(20.0)).map(drop),
        4 => world.add_force(ForceDef::radial(place, size).response(20.0)).map(drop),
        5 => world.add_force(ForceDef::directional(place, [size, 9.0])).map(drop),
        6 => world.add_force(ForceDef::current(place, [size, 0.0]).response(20.0)).map(drop),
        7 => {
            world.add_wave_maker(WaveMakerDef::new(place, 9.0, 90.0).one_shot(size < 0.0)).map(drop)
        }
        8..11 => world
            .add_link(LinkDef::new(from, to, dice.point()[1], 16.0).hatch(size < 0.0))
            .map(drop),
        11 => dice
            .pick(world.links().map(|(id, _)| id))
            .and_then(|id| world.set_link(id, world.link(id)?.open(dice.0.u8(..2).into()))),
        12 => world.remove_link(dice.pick(world.links().map(|(id, _)| id))?),
        13 => dice
            .pick(world.sources().map(|(id, _)| id))
            .and_then(|id| world.set_source(id, world.source(id)?.placement(place))),
        14 => dice
            .pick(world.forces().map(|(id, _)| id))
            .and_then(|id| world.set_force(id, world.force(id)?.placement(place))),
        15 => dice
            .pick(world.wave_makers().map(|(id, _)| id))
            .and_then(|id| world.set_wave_maker(id, world.wave_maker(id)?.placement(place))),
        16 => world.restart_source(dice.pick(world.sources().map(|(id, _)| id))?),
        17 => world.restart_force(dice.pick(world.forces().map(|(id, _)| id))?),
        18 => world.restart_wave_maker(dice.pick(world.wave_makers().map(|(id, _)| id))?),
        19 => world.remove_source(dice.pick(world.sources().map(|(id, _)| id))?),
        20 => world.remove_force(dice.pick(world.forces().map(|(id, _)| id))?),
        22 => world.set_link_name(dice.pick(world.links())?.0, format!("{size}")),
        23 => world.set_source_name(dice.pick(world.sources())?.0, format!("{size}")),
        21 => world.remove_wave_maker(dice.pick(world.wave_makers().map(|(id, _)| id))?),
        _ => Ok(()),
    }
}
