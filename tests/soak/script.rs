//! Seeded edits of every kind, all of which the world must accept. The number of each kind of thing
//! is bounded, but names and places are ever new, so that whatever is left behind adds up.

use fastrand::Rng;
use millpond::Edit;
use millpond::*;

use crate::level::{CAVE, WIDTH};

const MOST_ENTITIES: usize = 40;
/// Of each kind, beside the level's own.
const MOST_GUESTS: usize = 3;
const LIQUIDS: [LiquidId; 3] = [LiquidId::WATER, LiquidId::LAVA, LiquidId::ACID];

#[derive(Clone)]
pub struct Script {
    rng: Rng,
    pub spawns: u64,
    /// What the level began with. Those have the lowest ids, and are never removed.
    own: Own,
    /// A cave that is streamed in, far from where it was before.
    outpost: Option<(RegionId, [f32; 2])>,
}

#[derive(Clone, Copy)]
struct Own {
    solids: usize,
    links: usize,
    sources: usize,
    forces: usize,
    wave_makers: usize,
}

impl Script {
    pub fn new(world: &World) -> Self {
        let own = Own {
            solids: world.solids().count(),
            links: world.links().count(),
            sources: world.sources().count(),
            forces: world.forces().count(),
            wave_makers: world.wave_makers().count(),
        };
        Self { rng: Rng::with_seed(1), spawns: 0, own, outpost: None }
    }

    /// One tick's edits, and its step.
    pub fn play(&mut self, world: &mut World) -> Result<()> {
        match self.rng.u8(..120) {
            0..30 => {
                let point = self.point();
                self.spawn(world, point)?;
            }
            30..45 => self.edit_entity(world)?,
            45 => self.replace_pool(world)?,
            46 => self.edit_pool(world)?,
            47 => self.replace_outpost(world)?,
            48..51 => self.replace_feature(world)?,
            51 => self.replace_link(world)?,
            52 => self.edit_world(world)?,
            53..57 => self.mine(world)?,
            _ => {}
        }
        move_hosted(world)?;
        world.step();
        Ok(())
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    fn point(&mut self) -> [f32; 2] {
        [self.between(0.0, WIDTH), self.between(-100.0, 220.0)]
    }

    fn vector(&mut self, size: f32) -> [f32; 2] {
        [self.between(-size, size), self.between(-size, size)]
    }

    fn pick<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        self.rng.choice(Vec::from_iter(items))
    }

    /// One of `items` to remove, if there is no room for another.
    fn one_too_many<T>(&mut self, items: impl Iterator<Item = T>, most: usize) -> Option<T> {
        let items = Vec::from_iter(items);
        if items.len() < most { None } else { self.rng.choice(items) }
    }

    fn any_pool(&mut self, world: &World) -> PoolId {
        self.pick(world.pools()).expect("the level's own pools stay").id()
    }

    fn spawn(&mut self, world: &mut World, at: [f32; 2]) -> Result<()> {
        if let Some(id) = self.one_too_many(world.entities().map(|it| it.id()), MOST_ENTITIES) {
            world.despawn(id)?;
        }
        let size = [self.between(4.0, 32.0), self.between(4.0, 32.0)];
        let swimmer = SwimmerDef::default().air(0.5).floats(self.rng.bool());
        let keel = Part::polygon([[-16.0, 0.0], [16.0, 0.0], [0.0, 10.0]]);
        let def = match self.rng.u8(..24) {
            0 => EntityDef::hull(at, [-12.0, 12.0].map(|x| Part::pontoon([x, 0.0], 6.0))),
            1 => EntityDef::hull(at, [keel, Part::circle([0.0, -6.0], 5.0)]),
            2 => EntityDef::rect(at, size).rotates(true).spin(3.0),
            3 => EntityDef::rect(at, size).hosted(true).swimmer(self.rng.bool().then_some(swimmer)),
            4 | 5 => EntityDef::rect(at, [12.0, 30.0]).swimmer(swimmer),
            6..12 => EntityDef::circle(at, 0.5 * size[0]),
            12 => EntityDef::rect(at, [60.0, 10.0]).platform(true).rotates(true),
            13 => {
                let hold = |x| CompartmentDef::new([x, 0.0], [30.0, 24.0]).volume(200.0);
                let holds = [hold(-15.0), hold(15.0).liquid(LIQUIDS[self.rng.usize(..2)])];
                EntityDef::rect(at, [70.0, 30.0]).rotates(true).platform(true).compartments(holds)
            }
            _ => EntityDef::rect(at, size),
        };
        self.spawns += 1;
        let def = def.density(self.between(0.02, 3.0)).velocity(self.vector(200.0));
        let named = self.spawns.is_multiple_of(4);
        let def = if named { def.name(format!("entity {:09}", self.spawns)) } else { def };
        let carrier = self
            .pick(world.entities().filter(|it| {
                (it.position()[0] - at[0]).abs() + (it.position()[1] - at[1]).abs() < 300.0
            }))
            .map(|it| it.id())
            .filter(|_| !def.hosted && self.rng.u8(..16) == 0);
        let id = world.spawn(def.user_data(self.spawns))?;
        carrier.map_or(Ok(()), |carrier| world.attach(id, carrier))
    }

    fn edit_entity(&mut self, world: &mut World) -> Result<()> {
        let Some(entity) = self.pick(world.entities()) else { return Ok(()) };
        let turns = matches!(entity.shape(), EntityShape::Hull { .. });
        let edit = match self.rng.u8(..8) {
            _ if entity.attached_to().is_some() => return world.detach(entity.id()),
            _ if entity.swimmer().is_some() => {
                EntityEdit::Steer(SwimInput::toward(self.vector(1.0)).jump(self.rng.bool()))
            }
            0 => EntityEdit::Teleport(self.point()),
            1 => EntityEdit::Velocity(self.vector(3000.0)),
            2 if !entity.is_hosted() => {
                let impulse = self.vector(200.0 * entity.mass());
                EntityEdit::ImpulseAt { impulse, point: entity.position() }
            }
            3 => EntityEdit::Drag(self.between(0.0, 30.0)),
            4 => EntityEdit::Buoyancy(self.rng.u8(..3).into()),
            5 => EntityEdit::Layers(self.rng.u32(..4)),
            6 if turns => EntityEdit::AngularDrag(self.between(0.0, 9.0)),
            7 if turns => EntityEdit::Turn { angle: self.rng.f32(), spin: self.between(-9.0, 9.0) },
            6 => EntityEdit::DropThrough(self.rng.bool()),
            7 if self.rng.bool() => EntityEdit::Density(self.between(0.02, 3.0)),
            _ => EntityEdit::UserData(self.rng.u64(..)),
        };
        world.edit(entity.id(), edit)
    }

    /// All but the liquid, which a linked pool must keep.
    fn retuned(&mut self, settings: PoolSettings) -> PoolSettings {
        let ripples = RippleDef::default().passes(self.rng.u32(1..4));
        settings
            .ripples(ripples.column_width(self.between(4.0, 9.0)).cosmetic(self.rng.u8(..8) == 0))
            .swell((self.rng.u8(..4) == 0).then(|| Swell::new(self.between(0.0, 20.0), 200.0)))
            .flow(if self.rng.bool() { [0.0; 2] } else { self.vector(60.0) })
            .buoyancy(self.rng.u8(..12) > 0)
            .triggers(self.rng.u8(..12) > 0)
            .layers(self.rng.u32(1..4))
    }

    fn replace_pool(&mut self, world: &mut World) -> Result<()> {
        if let Some(pool) = self.one_too_many(guest_pools(world), MOST_GUESTS) {
            world.remove_pool(pool)?;
        }
        let (at, size) = (self.point(), [self.between(20.0, 200.0), self.between(5.0, 80.0)]);
        let def = PoolDef::rect(at, size).name(format!("guest {:09}", world.tick()));
        let def = def.settings(self.retuned(PoolSettings::default())).basin(self.rng.bool());
        let def = match self.rng.u8(..3) {
            0 => def.rim(at[1] - 4.0),
            1 => def.ceiling(at[1] - 4.0),
            _ => def,
        };
        world.add_pool(def.liquid(LIQUIDS[self.rng.usize(..3)])).map(drop)
    }

    fn edit_pool(&mut self, world: &mut World) -> Result<()> {
        let (guest, any) = (self.pick(guest_pools(world)), world.pool(self.any_pool(world))?);
        match (self.rng.u8(..5), guest) {
            (0, Some(guest)) => world.move_pool(guest, self.point()),
            (1, Some(guest)) => {
                world.resize_pool(guest, [self.between(20.0, 200.0), self.between(5.0, 80.0)])
            }
            (2, _) => world.set_pool_settings(any.id(), self.retuned(any.settings())),
            _ => {
                let y = any.position()[1] + any.size()[1] * self.between(-0.5, 1.2).powi(3);
                let (id, seconds) = (any.id(), self.rng.u8(..3).into());
                world.set_level(id, y, seconds).or_else(|refusal| match refusal {
                    millpond::Error::OutOfRange { min, max, .. } => {
                        world.set_level(id, y.clamp(min, max), seconds)
                    }
                    other => Err(other),
                })
            }
        }
    }

    fn replace_outpost(&mut self, world: &mut World) -> Result<()> {
        let mut volumes = None;
        if let Some((region, corner)) = self.outpost.take() {
            volumes = Some(world.remove_region(region)?).filter(|_| self.rng.bool());
            world.dig(corner, [300.0, 180.0])?;
        }
        let [x, y] = [self.between(-9e5, 9e5), self.between(-9e5, -1e4)];
        let name = format!("outpost {:09}", world.tick());
        let cave = RegionDef::new().cells(name, [0.0; 2], 24.0, &CAVE, PoolSettings::default())?;
        // It lies on the cave's roof, which is dug.
        let river = ChannelDef::on_the_ground([[72.0, -8.0], [144.0, -8.0]]).inflow(20.0);
        let cave = volumes.into_iter().fold(cave.channel(river).offset([x, y]), RegionDef::volumes);
        self.outpost = Some((world.add_region(&cave)?, [x, y]));
        self.spawn(world, [x + 48.0, y])
    }

    /// Digs, fills, pours or scoops in the outpost.
    fn mine(&mut self, world: &mut World) -> Result<()> {
        let Some((_, [x, y])) = self.outpost else { return Ok(()) };
        let at = [x + self.between(0.0, 240.0), y + self.between(0.0, 120.0)];
        let size = [self.between(4.0, 40.0), self.between(4.0, 40.0)];
        match self.rng.u8(..5) {
            0 | 1 => world.dig(at, size),
            2 => world.fill(at, size).map(drop),
            3 => world.pour(at, LIQUIDS[self.rng.usize(..3)], 500.0).map(drop),
            _ => world.scoop(at, 500.0).map(drop),
        }
    }

    fn replace_feature(&mut self, world: &mut World) -> Result<()> {
        let pool = world.pool(self.any_pool(world))?;
        let centre = [0, 1].map(|axis| pool.position()[axis] + 0.5 * pool.size()[axis]);
        let shape = [Footprint::rect, Footprint::ellipse][self.rng.usize(..2)];
        let place = Placement::in_pool(pool.id())
            .footprint(shape(centre, [90.0, 140.0]).angle(self.rng.f32()).feather(9.0))
            .priority(self.rng.i32(-1..2))
            .duration(self.between(0.0, 4.0));
        let size = self.between(-400.0, 400.0);
        match self.rng.u8(..3) {
            0 => self.replace_source(world, place, size),
            1 => self.replace_force(world, place, size),
            _ => self.replace_wave_maker(world, place, size),
        }
    }

    fn replace_source(&mut self, world: &mut World, place: Placement, size: f32) -> Result<()> {
        if let Some((id, _)) =
            self.one_too_many(world.sources().skip(self.own.sources), MOST_GUESTS)
        {
            world.remove_source(id)?;
        }
        let defs = [
            SourceDef::add(place, 5.0 * size.abs()).velocity([size, 0.0]),
            SourceDef::remove(place, 5.0 * size.abs()).total(2000.0),
            SourceDef::relax(place, 0.05 * size),
        ];
        world.add_source(defs[self.rng.usize(..3)])?;
        self.pick(world.sources()).map_or(Ok(()), |(id, _)| world.restart_source(id))
    }

    fn replace_force(&mut self, world: &mut World, place: Placement, size: f32) -> Result<()> {
        if let Some((id, _)) = self.one_too_many(world.forces().skip(self.own.forces), MOST_GUESTS)
        {
            world.remove_force(id)?;
        }
        let defs = [
            ForceDef::directional(place, [size, 9.0]),
            ForceDef::radial(place, size),
            ForceDef::vortex(place, size),
            ForceDef::current(place, [size, 0.0]),
        ];
        world.add_force(defs[self.rng.usize(..4)])?;
        self.pick(world.forces()).map_or(Ok(()), |(id, _)| world.restart_force(id))
    }

    fn replace_wave_maker(&mut self, world: &mut World, place: Placement, size: f32) -> Result<()> {
        let guests = world.wave_makers().skip(self.own.wave_makers);
        if let Some((id, _)) = self.one_too_many(guests, MOST_GUESTS) {
            world.remove_wave_maker(id)?;
        }
        let def = WaveMakerDef::new(place, 0.03 * size.abs(), 90.0);
        world.add_wave_maker(def.one_shot(size < 0.0))?;
        self.pick(world.wave_makers()).map_or(Ok(()), |(id, _)| world.restart_wave_maker(id))
    }

    fn replace_link(&mut self, world: &mut World) -> Result<()> {
        if let Some((id, _)) = self.one_too_many(world.links().skip(self.own.links), MOST_GUESTS) {
            world.remove_link(id)?;
        }
        if let Some((id, def)) = self.pick(world.links()) {
            world.set_link(id, def.open(0.5 * f32::from(self.rng.u8(..3))))?;
        }
        let (from, to) = (world.pool(self.any_pool(world))?, world.pool(self.any_pool(world))?);
        if from.id() != to.id() && from.settings().liquid == to.settings().liquid {
            let y = from.position()[1] + from.size()[1] * self.rng.f32();
            let (sea, liquid) = (from.id(), from.settings().liquid);
            let hold =
                self.pick(world.compartments().filter(|hold| hold.settings().liquid == liquid));
            let def = hold.map_or(LinkDef::new(sea, to.id(), y, 8.0), |hold| {
                LinkDef::new(sea, hold.id(), 10.0, 8.0)
            });
            world.add_link(def.hatch(self.rng.bool()))?;
        }
        Ok(())
    }

    fn edit_world(&mut self, world: &mut World) -> Result<()> {
        let (point, width) = (self.point(), self.between(4.0, 90.0));
        match self.rng.u8(..4) {
            0 => world.splash(point, width, 300.0).map(drop),
            1 => {
                let oil = world.find_liquid("oil").expect("the level has oil");
                let def = world.liquid(oil)?.clone().density(self.between(0.5, 2.0));
                world.set_liquid(oil, def.damage(self.rng.u8(..2).into()))
            }
            2 => {
                world.set_sleep(self.rng.u8(..5) > 0);
                world.set_focus(self.rng.bool().then_some((point, [400.0; 2])))
            }
            _ => {
                // The outpost's own solids are far above.
                let near = world.solids().filter(|(_, solid)| solid.position[1] > -1e3);
                if let Some((id, _)) = self.one_too_many(near.skip(self.own.solids), MOST_GUESTS) {
                    world.remove_solid(id)?;
                }
                let [x, y] = point;
                let shapes = [
                    SolidDef::rect(point, [width, 9.0]),
                    SolidDef::polygon([point, [x + width, y + 30.0], [x, y + 40.0]]),
                ];
                let id = world.add_solid(
                    shapes[self.rng.usize(..2)]
                        .one_way(self.rng.bool())
                        .travel(self.rng.bool().then_some(90.0)),
                )?;
                let sets_off =
                    world.solid(id)?.travel.map(|_| Edit::SolidVelocity(id, self.vector(90.0)));
                sets_off.map_or(Ok(()), |edit| world.schedule(world.tick() + 20, edit))
            }
        }
    }
}

fn guest_pools(world: &World) -> impl Iterator<Item = PoolId> {
    let is_guest = |name: &str| name.starts_with("guest");
    world.pools().filter(move |pool| pool.name().is_some_and(is_guest)).map(|pool| pool.id())
}

/// As a game's own physics would: under gravity and the liquid's force, down to the ocean's floor.
fn move_hosted(world: &mut World) -> Result<()> {
    const FLOOR: f32 = 500.0;
    let (dt, mut forces, mut poses) = (1.0 / world.def().tick_rate as f32, Vec::new(), Vec::new());
    world.hosted_forces_into(&Frame::PIXELS, &mut forces)?;
    for HostedForce { entity, force, .. } in forces {
        let (body, gravity) = (world.entity(entity)?, [0.0, world.def().gravity]);
        let velocity = [0, 1].map(|axis| {
            let pull = gravity[axis] + force[axis] / body.mass();
            (body.velocity()[axis] + pull * dt).clamp(-2000.0, 2000.0)
        });
        let [x, y] = [0, 1].map(|axis| body.position()[axis] + velocity[axis] * dt);
        poses.push(Pose::new(entity, [x, y.min(FLOOR)], velocity));
    }
    world.set_poses(&Frame::PIXELS, &poses)
}
