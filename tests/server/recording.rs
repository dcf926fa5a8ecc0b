//! A recording plays back to the same bits, however it ends, and damage to it is refused.

use std::io::{self, Write};
use std::path::Path;

use millpond::*;

use crate::frames::{join, split};
use crate::scenes::{EVERYTHING, SCENES};
use crate::{every_call, play, pond};

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/version-1.recording");

pub fn recording(mut world: World, hash_interval: u32) -> World {
    world.start_recording(RecordingDef::default().hash_interval(hash_interval)).unwrap();
    world
}

fn played(bytes: &[u8]) -> Result<World> {
    let mut replay = Replay::from_bytes(bytes)?;
    while replay.step()? {}
    Ok(replay.into_world())
}

fn every_call() -> (World, Vec<u8>) {
    let mut world = recording(World::new(WorldDef::default()).unwrap(), 4);
    every_call::play(&mut world).unwrap();
    let bytes = world.stop_recording();
    (world, bytes)
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let error = Replay::from_bytes(bytes).unwrap_err().to_string();
    error.strip_prefix("cannot open the recording: ").expect(&error).into()
}

#[test]
fn every_scene_plays_back_with_its_events_on_another_instruction_set() {
    for scene in &SCENES {
        let mut world = recording(scene.build().unwrap(), 50);
        let events = play(scene, &mut world, scene.ticks.min(400));
        let (mut replay, mut replayed) =
            (Replay::from_bytes(world.stop_recording()).unwrap(), Vec::<Event>::new());
        replay.world_mut().set_simd(Simd::Portable).unwrap();
        while replay.step().unwrap() {
            replayed.extend(replay.world().events());
        }
        assert!(replayed == events && !replay.is_cut_short(), "{}", scene.name);
        assert_eq!(replay.world().hashes(), world.hashes(), "{}", scene.name);
    }
}

#[test]
fn every_call_that_changes_a_world_is_recorded_and_tried_here() {
    let unrecorded = "step advance restore start_recording write_recording stop_recording \
                      set_simd set_timing set_cosmetics set_focus shrink_to_fit";
    let (source, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    let folders = ["world", "world/edit", "world/persist", "world/query", "world/record", "view"];
    let files = folders.iter().flat_map(|it| source.join(it).read_dir().unwrap().flatten());
    for text in files.filter_map(|file| std::fs::read_to_string(file.path()).ok()) {
        let Some((before, calls)) = text.split_once("\nimpl World {") else { continue };
        let in_macros = if before.contains("macro_rules! feature_calls") { before } else { "" };
        for call in [in_macros, calls].iter().flat_map(|it| it.split("pub fn ").skip(1)) {
            let (name, rest) = call.split_once('(').unwrap();
            if rest.trim_start().starts_with("&mut self")
                && !unrecorded.split(' ').any(|it| it == name)
            {
                assert!(rest.contains(&format!("recorded!(self.{name}(")), "{name}");
                found += 1;
            }
        }
    }
    let table = std::fs::read_to_string(source.join("world/record/calls.rs")).unwrap();
    let names = table.split("\ncalls! {").nth(1).unwrap().split("=> ").skip(1);
    for name in names.map(|line| line.split('(').next().unwrap()) {
        assert!(include_str!("every_call.rs").contains(&format!(".{name}(")), "{name}");
    }
    let (world, bytes) = every_call();
    assert!(found > 40 && played(&bytes).unwrap().hashes() == world.hashes());
}

/// Release 0.2 wrote it from that release's `every_call`, so it is never written again.
#[test]
fn the_version_1_fixture_plays() {
    let bytes = std::fs::read(VERSION_1).unwrap();
    assert_eq!(bytes[..12], *b"MILLPREC\x01\0\0\0");
    let world = played(&bytes).unwrap();
    assert_eq!(
        (world.tick(), world.def()),
        (21, WorldDef::default().free_liquid(true).sleep(false))
    );
    let features = [world.sources().count(), world.forces().count(), world.wave_makers().count()];
    assert_eq!((features, world.channels().count()), ([1; 3], 1));
    assert_eq!(world.link(world.find_link("pipe").unwrap()).unwrap().open, 0.5);
    assert_eq!(world.solid(world.find_solid("lift").unwrap()).unwrap().velocity, [0.0, -20.0]);
    let entity = |name| world.entity(world.find_entity(name).expect(name)).unwrap();
    assert_eq!((entity("keg").user_data(), entity("barge").density()), (7, 0.3));
    assert_eq!((entity("guest").position(), world.counts().entities), ([128.0, 112.0], 4));
}

#[test]
fn a_restore_costs_a_few_bytes_and_only_what_finally_happened_is_played() {
    let (mut world, mut straight) = (recording(pond(), 1), pond());
    let (mut ring, mut hashes) = (vec![world.snapshot(); 8], Vec::new());
    for tick in 0..100_usize {
        // The splash of each tick is first guessed wrong.
        world.restore(&ring[tick.saturating_sub(7) % 8]);
        for past in tick.saturating_sub(7)..=tick {
            world.snapshot_into(&mut ring[past % 8]);
            world.splash([past as f32, 0.0], 9.0, if past == tick { 1.0 } else { 99.0 }).unwrap();
            world.step();
            if past + 7 == tick {
                straight.splash([past as f32, 0.0], 9.0, 99.0).unwrap();
                straight.step();
                hashes.push(straight.hash());
            }
        }
    }
    let bytes = world.stop_recording();
    assert!(bytes.len() < pond().to_bytes().len() + 100 * 8 * 100, "{}", bytes.len());
    let mut replay = Replay::from_bytes(bytes).unwrap();
    assert_eq!((replay.first_tick(), replay.last_tick()), (0, 100));
    for hash in hashes {
        assert!(replay.step().unwrap() && replay.world().hash() == hash);
    }
}

#[test]
fn a_snapshot_from_elsewhere_undoes_later_ticks_and_keeps_earlier_ones() {
    let at = |tick| crate::everything_at(tick).snapshot();
    for (to, ticks) in
        [(5, vec![5, 6, 7]), (11, vec![10, 11, 12, 13]), (40, vec![10, 11, 12, 13, 41, 42])]
    {
        let mut world = recording(crate::everything_at(10), 1);
        play(&EVERYTHING, &mut world, 3);
        world.restore(&at(to));
        play(&EVERYTHING, &mut world, 2);
        let mut replay = Replay::from_bytes(world.stop_recording()).unwrap();
        let mut seen = vec![replay.world().tick()];
        while replay.step().unwrap() {
            seen.push(replay.world().tick());
        }
        assert_eq!((seen, replay.world().hash()), (ticks, world.hash()));
        replay.seek(to).unwrap();
        assert_eq!(replay.world().hash(), crate::everything_at(to).hash());
    }
}

#[test]
fn seeking_reaches_each_tick_from_either_side() {
    let mut world = recording(EVERYTHING.build().unwrap(), 600);
    let hashes =
        Vec::from_iter((0..=400).map(|_| (world.hash(), play(&EVERYTHING, &mut world, 1)).0));
    let (mut replay, mut rng) =
        (Replay::from_bytes(world.stop_recording()).unwrap(), fastrand::Rng::with_seed(1));
    for tick in [400, 399, 0, 0, 17].into_iter().chain((0..40).map(|_| rng.usize(..=400))) {
        replay.seek(tick as u64).unwrap();
        assert_eq!(replay.world().hash(), hashes[tick], "{tick}");
    }
    replay.seek(u64::MAX).unwrap();
    assert_eq!((replay.world().hash(), replay.step()), (world.hash(), Ok(false)));
}

#[test]
fn one_that_is_cut_anywhere_plays_to_its_last_whole_tick() {
    let (mut world, mut file) = (recording(pond(), 3), Vec::new());
    let mut whole = Vec::new();
    for _ in 0..=8 {
        world.write_recording(&mut file).unwrap();
        whole.push((file.len(), world.hash()));
        world.splash([0.0; 2], 9.0, 99.0).unwrap();
        world.step();
    }
    for length in 0..=file.len() {
        let zeroed = [&file[..length], &[0; 200]].concat();
        let Some(&(_, hash)) = whole.iter().rfind(|(end, _)| *end <= length) else {
            assert!(
                ["cut short", "MILLPREC"].iter().any(|it| refusal(&file[..length]).contains(it))
            );
            continue;
        };
        assert_eq!(played(&file[..length]).unwrap().hash(), hash, "{length}");
        // The zeros may complete a tick that ends in them.
        let tick = |bytes: &[u8]| played(bytes).unwrap().tick();
        assert!(tick(&zeroed) - tick(&file[..length]) <= 1);
        assert!(Replay::from_bytes(zeroed).unwrap().is_cut_short());
    }
}

#[test]
fn a_disk_that_fails_for_a_while_loses_nothing() {
    struct Fitful(Vec<u8>, usize);
    impl Write for Fitful {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 += 1;
            if self.1.is_multiple_of(3) {
                Err(io::ErrorKind::StorageFull.into())
            } else {
                self.0.write(&bytes[..bytes.len().min(7)])
            }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut world, mut disk) = (recording(pond(), 3), Fitful(Vec::new(), 0));
    for _ in 0..20 {
        world.step();
        assert!(world.write_recording(&mut disk).is_err());
    }
    disk.0.extend(world.stop_recording());
    assert_eq!(played(&disk.0).unwrap().hash(), world.hash());
}

#[test]
fn damage_is_refused_with_its_place() {
    let mut bytes = every_call().1;
    for at in 0..bytes.len() - 1 {
        bytes[at] ^= 1 << (at % 8);
        let reason = refusal(&bytes);
        assert!(at < 12 || reason.contains("frame at byte"), "{at}: {reason}");
        bytes[at] ^= 1 << (at % 8);
    }
    let (header, frames) = split(&bytes);
    assert_eq!(join(header.clone(), &frames), bytes);
    let (second, third) =
        (join(header.clone(), &frames[..1]).len(), join(header.clone(), &frames[..2]).len());
    assert!(
        refusal(&[&bytes[..second], &bytes[third..]].concat()).contains(&format!("byte {second} "))
    );
    assert!(refusal(&[&bytes[..], b"\n"].concat()).contains("past its end"));
    assert!(refusal(&pond().to_bytes()).contains("does not begin with MILLPREC"));

    let with = |frame: &[u8]| refusal(&join(header.clone(), &[frames[0].clone(), frame.into()]));
    assert!(with(&[250]).contains("an unknown call") && with(&[8]).contains("too few bytes"));
    assert!(with(&[1, 9, 0, 0, 0, 0, 0, 0, 0]).contains("a restore to nowhere"));
    assert!(refusal(&join(header.clone(), &frames[1..])).contains("no first state"));
    for at in [8, 16] {
        let mut newer = header.clone();
        newer[at] = 200;
        assert!(refusal(&join(newer, &frames)).contains("use a newer millpond"));
    }
}

#[test]
fn forged_calls_never_panic() {
    let ((header, frames), mut rng) = (split(&every_call().1), fastrand::Rng::with_seed(2));
    let busy = Vec::from_iter((1..frames.len()).filter(|&frame| frames[frame].len() > 99));
    let mut outcomes = [0; 2];
    for _ in 0..1500 {
        let mut forged = frames.clone();
        let frame = &mut forged[*rng.choice(&busy).unwrap()];
        let at = rng.usize(..frame.len());
        frame[at] = rng.u8(..);
        let error = played(&join(header.clone(), &forged)).err();
        error
            .iter()
            .for_each(|error| outcomes[usize::from(matches!(error, Error::Diverged { .. }))] += 1);
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_wrong_hash_stops_it_unless_it_is_from_another_version() {
    let mut world = recording(pond(), 2);
    (0..5).for_each(|_| world.step());
    let (mut header, mut frames) = split(&world.stop_recording());
    *frames[4].last_mut().unwrap() ^= 1;
    let error = played(&join(header.clone(), &frames)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the replay parts from its recording at tick 4: the hash of its entities is not the one recorded"
    );

    header[12] = 99;
    let foreign = join(header, &frames);
    assert_eq!(played(&foreign).unwrap().tick(), 5);
    assert!(Replay::from_bytes(foreign).unwrap().sim_version() == 99);
}

#[test]
fn clones_and_refused_calls_are_not_recorded() {
    let (mut world, mut plain) = (recording(pond(), 1), recording(pond(), 1));
    assert!(
        world.start_recording(RecordingDef::default()).is_err() && !world.clone().is_recording()
    );
    assert!(world.spawn(EntityDef::circle([0.0; 2], -1.0)).is_err());
    assert_eq!(world.stop_recording(), plain.stop_recording());
    assert!(world.stop_recording().is_empty());
    assert!(world.start_recording(RecordingDef::default().hash_interval(0)).is_err());
}
