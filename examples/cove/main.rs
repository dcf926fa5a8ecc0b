//! A level from Tiled, played by a script: down a beach, up through a pier and down again, and by a
//! lift to a chest, while a drain lowers the sea. `millpond view examples/cove/cove.tmx` shows it.

use std::error::Error;

use millpond::level::{Level, LoadOptions};
use millpond::{EntityEdit, EntityRef, SwimInput, SwimState, World};

const MAP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cove/cove.tmx");
const PATIENCE_TICKS: u32 = 900;

struct Game {
    world: World,
}

impl Game {
    fn hero(&self) -> EntityRef<'_> {
        let id = self.world.find_entity("hero").expect("the map has a hero");
        self.world.entity(id).expect("nothing despawns")
    }

    fn feet(&self) -> [f32; 2] {
        let [x, y] = self.hero().position();
        [x, y + 14.0]
    }

    fn stands_at(&self, y: f32) -> bool {
        self.hero().is_grounded() == Some(true) && (self.feet()[1] - y).abs() < 1.0
    }

    /// Holds the keys until the hero has reached a `goal`.
    fn play(
        &mut self,
        goal: &str,
        input: SwimInput,
        is_reached: impl Fn(&Self) -> bool,
    ) -> Result<(), Box<dyn Error>> {
        self.world.edit(self.hero().id(), EntityEdit::Steer(input))?;
        for _ in 0..PATIENCE_TICKS {
            self.world.step();
            if is_reached(self) {
                println!("tick {}: {goal}", self.world.tick());
                return Ok(());
            }
        }
        Err(format!("never got to \"{goal}\": the hero is at {:?}", self.feet()).into())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let level = Level::open(MAP, &LoadOptions::default())?;
    let chest = level.maps()[0].objects.iter().find(|object| object.class == "Chest");
    let chest = chest.ok_or("the map has no chest")?;
    let mut game = Game { world: level.to_world()? };
    let [right, down, idle] = [[1.0, 0.0], [0.0, 1.0], [0.0; 2]].map(SwimInput::toward);
    let swims = |game: &Game| game.hero().swim_state() == Some(SwimState::Swimming);

    game.play("wades in and swims", right, swims)?;
    game.play("is under the pier", right, |game| game.feet()[0] > 365.0)?;
    game.play("leaps up through it", idle.jump(true), |game| game.feet()[1] < 130.0)?;
    game.play("lands on it", idle, |game| game.stands_at(144.0))?;
    game.play("drops through", down, |game| game.feet()[1] > 170.0)?;
    game.play("swims to the lift", right, |game| game.feet()[0] > 560.0)?;
    game.play("rides it up", idle, |game| game.stands_at(80.0))?;
    game.play("jumps off", right.jump(true), |game| game.feet()[0] > 600.0)?;
    game.play("finds the chest", right, |game| game.feet()[0] > chest.center[0])?;
    game.play("stands by it", idle, |game| game.stands_at(80.0))?;
    let is_drained = |game: &Game| game.world.ledger().removed == 3000 << 16;
    game.play("sees the drain stop", idle, is_drained)?;
    println!("{} coins", chest.fields.get("coins").unwrap_or("no"));
    Ok(())
}

#[test]
fn the_hero_gets_through_all_of_it() {
    main().unwrap();
}
