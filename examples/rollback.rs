//! Rollback with ggrs: two swimmers, and a buoy that rides their ripples.
//!
//! ggrs's sync test goes back seven frames on every frame, plays them again and compares hashes.
//! A networked session makes the same three requests.

use std::error::Error;

use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder, SyncTestSession};
use millpond::{
    EntityDef, EntityEdit, EntityId, Event, EventKind, PoolDef, Snapshot, SwimInput, SwimmerDef,
    World, WorldDef,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROLLBACK: usize = 7;

/// A stick's x and y, and the jump button.
type Input = ([i8; 2], bool);

struct Match;

impl Config for Match {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    /// The game keeps the snapshots itself, to reuse their memory.
    type State = ();
    type Address = ();
}

struct Game {
    world: World,
    players: [EntityId; 2],
    /// By frame, round and round.
    snapshots: Vec<Snapshot>,
    /// The splashes that have been sounded.
    heard: Vec<Event>,
    steps: usize,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World::new(WorldDef::default())?;
        world.add_pool(PoolDef::rect([0.0, 100.0], [480.0, 160.0]).basin(true))?;
        world.spawn(EntityDef::circle([240.0, 100.0], 8.0).name("buoy"))?;
        let swimmer = |x| EntityDef::rect([x, 40.0], [16.0, 32.0]).swimmer(SwimmerDef::default());
        let players = [world.spawn(swimmer(180.0))?, world.spawn(swimmer(300.0))?];
        let snapshots = vec![world.snapshot(); ROLLBACK + 2];
        Ok(Self { world, players, snapshots, heard: Vec::new(), steps: 0 })
    }

    fn handle(&mut self, request: GgrsRequest<Match>) -> Result<()> {
        let slots = self.snapshots.len();
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                self.world.snapshot_into(&mut self.snapshots[frame as usize % slots]);
                cell.save(frame, Some(()), Some(self.world.hash().into()));
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                self.world.restore(&self.snapshots[frame as usize % slots]);
            }
            GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0])?,
        }
        Ok(())
    }

    fn advance(&mut self, inputs: [Input; 2]) -> Result<()> {
        for (player, (stick, jump)) in self.players.into_iter().zip(inputs) {
            let input = SwimInput::toward(stick.map(f32::from)).jump(jump);
            self.world.edit(player, EntityEdit::Steer(input))?;
        }
        self.world.step();
        self.steps += 1;

        // A replayed event equals the first, so each splash is sounded once.
        for event in self.world.events() {
            if matches!(event.kind, EventKind::Splash { .. }) && !self.heard.contains(event) {
                self.heard.push(*event);
            }
        }
        Ok(())
    }
}

/// Stands in for two pads: each player dives, surfaces, leaps and turns round.
fn pads(frame: i32) -> [Input; 2] {
    let moves = [([1, 0], false), ([0, 1], false), ([0, -1], true), ([-1, 0], true)];
    [0, 2].map(|offset| moves[(frame as usize / 50 + offset) % moves.len()])
}

fn sync_test() -> Result<SyncTestSession<Match>> {
    let builder = SessionBuilder::new().with_num_players(2)?.with_check_distance(ROLLBACK);
    Ok(builder.start_synctest_session()?)
}

fn play(session: &mut SyncTestSession<Match>, game: &mut Game, frames: usize) -> Result<()> {
    for _ in 0..frames {
        for (player, input) in pads(session.current_frame()).into_iter().enumerate() {
            session.add_local_input(player, input)?;
        }
        session.advance_frame()?.into_iter().try_for_each(|request| game.handle(request))?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    play(&mut sync_test()?, &mut game, 600)?;
    println!("600 frames took {} steps, and every replay matched", game.steps);
    println!("{} splashes were sounded; the hash is {:016x}", game.heard.len(), game.world.hash());
    Ok(())
}

#[test]
fn rolling_back_every_frame_matches_playing_straight() -> Result<()> {
    let (mut rolled, mut straight, mut bobbing) = (Game::new()?, Game::new()?, 0.0_f32);
    play(&mut sync_test()?, &mut rolled, 600)?;
    let buoy = straight.world.find_entity("buoy").ok_or("no buoy")?;
    for frame in 0..600 {
        straight.advance(pads(frame))?;
        bobbing = bobbing.max(straight.world.entity(buoy)?.velocity()[1].abs());
    }
    assert_eq!(rolled.steps, 600 + ROLLBACK * (600 - ROLLBACK - 1));
    assert_eq!(rolled.world.hashes(), straight.world.hashes());
    assert_eq!(rolled.heard, straight.heard);
    assert!(rolled.heard.len() > 2, "the swimmers should leap and splash");
    assert!(bobbing > 1.0, "their ripples should move the buoy");
    Ok(())
}

#[test]
fn the_sync_test_notices_a_ripple_that_is_not_replayed() -> Result<()> {
    let (mut session, mut game) = (sync_test()?, Game::new()?);
    play(&mut session, &mut game, 60)?;
    // Into the oldest snapshot that will be loaded, behind ggrs's back.
    let oldest = (60 - ROLLBACK) % game.snapshots.len();
    game.world.restore(&game.snapshots[oldest]);
    game.world.splash([20.0, 90.0], 4.0, 10.0)?;
    game.snapshots[oldest] = game.world.snapshot();
    let error = play(&mut session, &mut game, 10).expect_err("the hashes differ");
    assert!(matches!(error.downcast_ref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })));
    Ok(())
}
