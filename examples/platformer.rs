//! A platformer with its own character controller and no physics engine.
//!
//! The game owns the ground and moves the hero. millpond is told where the hero is, and answers
//! with how deep, whether it swims, and what it costs in health.

use millpond::{
    EntityDef, EntityEdit, EntityId, EventKind, Frame, HostedForce, LiquidId, PoolDef, Pose,
    Result, SwimInput, SwimState, SwimmerDef, World, WorldDef,
};

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 400.0;
const RUN_SPEED: f32 = 140.0;
const HERO_SIZE: [f32; 2] = [16.0, 32.0];

/// Points on the ground, from left to right: a lake with two beaches, then a pit of lava.
const GROUND: [[f32; 2]; 9] = [
    [0.0, 90.0],
    [100.0, 90.0],
    [300.0, 180.0],
    [500.0, 180.0],
    [700.0, 90.0],
    [800.0, 90.0],
    [830.0, 110.0],
    [870.0, 110.0],
    [900.0, 90.0],
];

fn ground_at(x: f32) -> f32 {
    let slope = GROUND.windows(2).find(|ends| x < ends[1][0]);
    slope.map_or(90.0, |ends| {
        let ([left, from], [right, to]) = (ends[0], ends[1]);
        from + (to - from) * (x - left) / (right - left)
    })
}

struct Hero {
    entity: EntityId,
    position: [f32; 2],
    velocity: [f32; 2],
    health: f32,
}

impl Hero {
    fn advance(&mut self, stick: [f32; 2], liquid: &HostedForce) {
        let [across, down] = &mut self.velocity;
        if matches!(liquid.swim_state, SwimState::Swimming | SwimState::Diving) {
            // `swim_velocity` already has the stick, the current and floating in it.
            *across += (liquid.swim_velocity[0] - *across) * 8.0 * DT;
            *down += (liquid.swim_velocity[1] - *down) * 8.0 * DT;
        } else {
            *across = stick[0] * RUN_SPEED * (1.0 - 0.6 * liquid.immersion);
            *down += GRAVITY * DT;
        }
        self.position = [self.position[0] + *across * DT, self.position[1] + *down * DT];

        let standing = ground_at(self.position[0]) - HERO_SIZE[1] / 2.0;
        if self.position[1] > standing {
            (self.position[1], *down) = (standing, down.min(0.0));
        }
    }
}

struct Game {
    world: World,
    hero: Hero,
    forces: Vec<HostedForce>,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World::new(WorldDef::default().gravity(GRAVITY))?;
        world.add_pool(PoolDef::rect([100.0, 100.0], [600.0, 80.0]))?;
        world.add_pool(PoolDef::rect([810.0, 100.0], [80.0, 10.0]).liquid(LiquidId::LAVA))?;

        let position = [20.0, 74.0];
        let def = EntityDef::rect(position, HERO_SIZE).hosted(true).swimmer(SwimmerDef::default());
        let entity = world.spawn(def)?;
        let hero = Hero { entity, position, velocity: [0.0; 2], health: 100.0 };
        Ok(Self { world, hero, forces: Vec::new() })
    }

    fn tick(&mut self, stick: [f32; 2]) -> Result<()> {
        let Self { world, hero, forces } = self;
        world.edit(hero.entity, EntityEdit::Steer(SwimInput::toward(stick)))?;
        world.set_poses(&Frame::PIXELS, &[Pose::new(hero.entity, hero.position, hero.velocity)])?;
        world.step();
        world.hosted_forces_into(&Frame::PIXELS, forces)?;
        hero.advance(stick, &forces[0]);

        for event in world.events() {
            if let EventKind::Damage { amount, .. } = event.kind {
                hero.health -= amount;
            }
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    while game.hero.position[0] < 1000.0 {
        game.tick([1.0, 0.0])?;
        for event in game.world.events() {
            if let EventKind::Swim { state, .. } = event.kind {
                let (x, liquid) = (event.position[0], &game.world.liquid(event.liquid)?.name);
                println!("x {x:3.0}: {} ({liquid}), health {:.0}", state.name(), game.hero.health);
            }
        }
    }
    Ok(())
}

#[test]
fn the_hero_wades_swims_and_burns() -> Result<()> {
    use SwimState::{Dry, Swimming, Wading};

    let (mut game, mut states, mut burning) = (Game::new()?, Vec::new(), 0.0);
    for _ in 0..900 {
        game.tick([1.0, 0.0])?;
        let (Hero { entity, position: [x, y], health, .. }, world) = (&game.hero, &game.world);
        states.push(game.forces[0].swim_state);
        if (350.0..450.0).contains(x) {
            assert!((100.0..116.0).contains(y), "it should float in mid-lake, but is at {y}");
        }
        assert!(*x > 790.0 || *health == 100.0, "water does no harm");
        burning += if world.entity(*entity)?.is_in(LiquidId::LAVA) { DT } else { 0.0 };
    }
    states.dedup();
    assert_eq!(states, [Dry, Wading, Swimming, Wading, Dry, Wading, Dry]);
    assert!(burning > 0.5, "it was in lava for {burning} s");
    assert!((game.hero.health - (100.0 - 50.0 * burning)).abs() < 0.1);
    Ok(())
}
