//! The same inputs give the same bits on every platform: those in hashes.txt.
//!
//! `cargo test` checks the machine that it runs on, and .ci/portable builds this file as a program
//! for others. After a deliberate change of results, which needs a new `SIM_VERSION` once released:
//!
//! ```text
//! MILLPOND_RECORD=1 cargo test --no-default-features --test portable
//! ```

mod scenes;
mod zeros;

use millpond::{Frame, Hashes, PointDef, Replay, Result, Simd, World};
use scenes::{SCENES, Scene};

const RECORDED: &str = include_str!("hashes.txt");
const LINES_A_SCENE: u64 = 3;

/// All that a game reads and that is not state: events, forces and the answers to queries.
fn outputs(world: &World) -> Result<String> {
    let (mut forces, mut lift) = (Vec::new(), [[0.0; 2]]);
    world.hosted_forces_into(&Frame::meters(32.0), &mut forces)?;
    let probed = world.entities().nth(world.tick() as usize % world.counts().entities);
    let at = probed.map_or([0.0; 2], |entity| entity.position());
    world.float_points(&Frame::PIXELS, &PointDef::default(), &[at], &[[3.0, 4.0]], &mut lift)?;
    let queries = (world.surface_at(at), world.liquid_at(at), world.immersion_at(at, [9.0, 9.0])?);
    Ok(format!("{:?}", (world.events(), world.waterfalls(), forces, lift, queries)))
}

/// A few lines of hashes from along the scene. Each is followed by a round trip through bytes.
fn record(scene: &Scene, simd: Simd) -> Result<Vec<String>> {
    let (mut world, mut read, mut lines) = (scene.build()?, 0_u64, Vec::new());
    for _ in 0..LINES_A_SCENE {
        world.set_simd(simd)?;
        for _ in 0..scene.ticks / LINES_A_SCENE {
            scene.tick(&mut world)?;
            let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            read = outputs(&world)?.bytes().fold(read, mix);
        }
        let Hashes { settings, solids, pools, ripples, hydraulics, entities, .. } = world.hashes();
        lines.push(format!(
            "{} tick={} settings={settings:016x} solids={solids:016x} pools={pools:016x} \
             ripples={ripples:016x} hydraulics={hydraulics:016x} entities={entities:016x} \
             outputs={read:016x}",
            scene.name,
            world.tick(),
        ));
        world = World::from_bytes(&world.to_bytes())?;
    }
    Ok(lines)
}

fn record_all(simd: Simd) -> Vec<String> {
    SCENES.iter().flat_map(|scene| record(scene, simd).expect(scene.name)).collect()
}

/// It holds hashes of its own.
fn play_the_recording() -> Result<()> {
    Replay::from_bytes(include_bytes!("../server/version-1.recording"))?.seek(u64::MAX)
}

/// How many of the recorded lines, from the top, hold at every instruction set of this machine.
/// It is exported because wasm32 has nowhere to print.
#[unsafe(no_mangle)]
extern "C" fn matching_lines() -> usize {
    assert!(zeros::keep_their_order());
    play_the_recording().expect("a recording from another machine plays");
    let matching = |simd| {
        let found = record_all(simd);
        let same =
            found.iter().zip(RECORDED.lines()).take_while(|(found, line)| found == line).count();
        if let Some(line) = found.get(same) {
            eprintln!("line {} of hashes.txt differs with {simd:?}, which gives\n{line}", same + 1);
        }
        same
    };
    Simd::available().map(matching).min().unwrap_or(0)
}

fn main() {
    println!("{}", matching_lines());
}

#[test]
fn results_match_the_recorded_hashes() {
    if std::env::var_os("MILLPOND_RECORD").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/portable/hashes.txt");
        return std::fs::write(path, record_all(Simd::best()).join("\n") + "\n").unwrap();
    }
    assert_eq!(matching_lines(), SCENES.len() * LINES_A_SCENE as usize);
}

/// The bindings play these, to check the builds that they ship against the recorded hashes.
#[test]
fn each_scene_is_left_as_a_recording_that_ends_at_its_last_hash() -> Result<()> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("scenes");
    std::fs::create_dir_all(&folder).unwrap();
    for scene in &SCENES {
        let mut world = scene.build()?;
        world.start_recording(millpond::RecordingDef::default())?;
        (0..scene.ticks).try_for_each(|_| scene.tick(&mut world))?;
        let last = RECORDED.lines().rfind(|line| line.starts_with(&format!("{} ", scene.name)));
        assert!(last.unwrap().contains(&format!("entities={:016x}", world.hashes().entities)));
        std::fs::write(folder.join(format!("{}.recording", scene.name)), world.stop_recording())
            .unwrap();
    }
    Ok(())
}

#[test]
fn the_scenes_give_every_kind_of_event_and_fall_asleep() -> Result<()> {
    let (mut kinds, mut slept) = (std::collections::BTreeSet::new(), false);
    for scene in &SCENES {
        let mut world = scene.build()?;
        for _ in 0..scene.ticks {
            scene.tick(&mut world)?;
            kinds.extend(world.events().iter().map(|event| event.kind.name()));
        }
        slept |= world.counts().awake_entities < world.counts().entities;
    }
    let all = "crushed damage dried_up enter exit filled formed merged out_of_air overflowed ran_dry reacted splash split swim wake";
    assert_eq!(Vec::from_iter(kinds).join(" "), all);
    assert!(slept);
    Ok(())
}
