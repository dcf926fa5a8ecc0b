//! A diff names what differs, and where two recordings part.

use millpond::*;

use crate::frames::{join, split};
use crate::recording::recording;
use crate::scenes::SCENES;
use crate::{everything_at, play, pond};

fn lines(differences: &[Difference]) -> Vec<String> {
    differences.iter().map(Difference::to_string).collect()
}

/// What `change` makes differ in the world with every feature.
fn changes(change: impl FnOnce(&mut World) -> Result<()>) -> Vec<String> {
    let (before, mut after) = (everything_at(0), everything_at(0));
    change(&mut after).unwrap();
    lines(&before.diff(&after))
}

fn replay(world: &mut World) -> Replay {
    Replay::from_bytes(world.stop_recording()).unwrap()
}

/// A pond of 20 barrels, which each get a push in turn. The push of tick `wrong` is a little off.
fn barrels(ticks: u64, wrong: Option<u64>) -> Result<World> {
    let mut world = pond();
    let spawn =
        |x| world.spawn(EntityDef::circle([30.0 * x as f32, 0.0], 9.0).name(format!("barrel {x}")));
    let barrels = (0..20).map(spawn).collect::<Result<Vec<_>>>()?;
    let mut world = recording(world, 600);
    for tick in 0..ticks {
        let push = if Some(tick) == wrong { 5.001 } else { 5.0 };
        world.edit(barrels[tick as usize % 20], EntityEdit::Velocity([0.0, push]))?;
        world.step();
    }
    Ok(world)
}

#[test]
fn one_wrong_edit_in_10_000_ticks_is_named_with_its_tick_and_entity() -> Result<()> {
    let [mut ours, mut theirs] =
        [None, Some(6_547)].map(|it| replay(&mut barrels(10_000, it).unwrap()));
    assert_eq!(ours.diff(&mut ours.clone())?, None);
    let parting = ours.diff(&mut theirs)?.unwrap();
    assert_eq!((parting.tick, ours.world().tick()), (6_547, 6_547));
    assert_eq!(
        lines(&parting.differences),
        [r#"entity "barrel 7": velocity.y is 5.0 against 5.001"#]
    );
    let call = |push| Some(format!("edit(id: entity 7, edit: Velocity(velocity: [0.0, {push}]))"));
    assert_eq!(parting.calls, [call("5.0"), call("5.001")]);
    ours.seek(6_547)?;
    assert_eq!(ours.world().hash(), barrels(6_547, None)?.hash());
    Ok(())
}

#[test]
fn of_many_poses_the_wrong_one_is_shown() -> Result<()> {
    let record = |error: f32| {
        let mut world = recording(pond(), 600);
        let spawn = |_| world.spawn(EntityDef::circle([0.0; 2], 9.0).hosted(true)).unwrap();
        let mut poses =
            Vec::from_iter((0..50).map(spawn).map(|id| Pose::new(id, [0.0; 2], [0.0; 2])));
        world.step();
        poses[31].position[0] = error;
        world.set_poses(&Frame::PIXELS, &poses).unwrap();
        world.step();
        replay(&mut world)
    };
    let parting = record(0.0).diff(&mut record(2.5))?.unwrap();
    assert!(
        parting.calls[1]
            .as_ref()
            .unwrap()
            .contains("50 in all; at 31, (entity: entity 31, position: [2.5, 0.0]")
    );
    assert_eq!(
        (parting.tick, &*lines(&parting.differences)[0]),
        (1, "entity 31: position.x is 0.0 against 2.5")
    );
    Ok(())
}

#[test]
fn replays_play_on_from_where_they_part() -> Result<()> {
    let [mut ours, mut theirs] = [8.0, 9.0].map(|radius| {
        let mut world = recording(pond(), 1);
        world.spawn(EntityDef::circle([0.0; 2], radius)).unwrap();
        world.step();
        replay(&mut world)
    });
    assert_eq!(ours.diff(&mut theirs)?, ours.diff(&mut theirs)?);
    assert!(ours.step()? && ours.world().counts().entities == 1);
    Ok(())
}

#[test]
fn the_last_hash_of_the_shorter_is_checked() -> Result<()> {
    let (header, mut frames) = split(&barrels(20, None)?.stop_recording());
    let cut = Replay::from_bytes(join(header.clone(), &frames[..21]))?;
    *frames[21].last_mut().unwrap() ^= 1;
    for mut other in [cut, replay(&mut barrels(30, None)?)] {
        let parting = Replay::from_bytes(join(header.clone(), &frames))?.diff(&mut other)?.unwrap();
        assert_eq!((parting.tick, &*parting.differences[0].field), (20, "recorded_hash"));
    }
    Ok(())
}

#[test]
fn a_scheduled_edit_counts_at_its_own_tick() -> Result<()> {
    let record = |volume| {
        let mut world = pond();
        world.schedule(30, Edit::Scoop { point: [0.0, 9.0], volume }).unwrap();
        let mut world = recording(world, 5);
        (0..40).for_each(|_| world.step());
        replay(&mut world)
    };
    let parting = record(2000.0).diff(&mut record(4000.0))?.unwrap();
    assert_eq!(parting.tick, 30);
    assert!(
        parting.calls[0].as_ref().unwrap().ends_with("Scoop(point: [0.0, 9.0], volume: 2000.0))")
    );
    assert!(
        lines(&parting.differences).contains(&r#"pool "pond": level is 1.0 against 2.0"#.into())
    );
    Ok(())
}

#[test]
fn peers_agree_whatever_they_guessed_and_whenever_they_joined() -> Result<()> {
    let mut host = barrels(50, None)?;
    let mut guest = recording(barrels(20, None)?.clone(), 7);
    for tick in 20..60 {
        let (before, barrel) =
            (guest.snapshot(), guest.find_entity(&format!("barrel {}", tick % 20)).unwrap());
        guest.despawn(barrel)?;
        guest.step();
        guest.restore(&before);
        guest.set_sleep(true);
        guest.edit(barrel, EntityEdit::Velocity([0.0, 5.0]))?;
        guest.step();
    }
    let mut guest = replay(&mut guest);
    assert_eq!(replay(&mut host).diff(&mut guest)?, None);
    let parting = replay(&mut barrels(50, Some(3))?).diff(&mut guest)?.unwrap();
    assert_eq!((parting.tick, parting.calls), (20, [None, None]));
    Ok(())
}

#[test]
fn a_machine_that_got_another_result_from_the_same_calls_is_found_by_its_hash() -> Result<()> {
    let bytes = barrels(700, None)?.stop_recording();
    let (header, mut frames) = split(&bytes);
    *frames[600].last_mut().unwrap() ^= 1;
    let parting =
        Replay::from_bytes(bytes)?.diff(&mut Replay::from_bytes(join(header, &frames))?)?.unwrap();
    let found = Vec::from_iter(parting.differences.iter().map(|it| (it.part, &*it.field)));
    assert_eq!(
        (parting.tick, parting.calls, found),
        (600, [None, None], vec![("entities", "recorded_hash")])
    );
    Ok(())
}

#[test]
fn fields_are_named_in_the_units_of_the_api() {
    let cork = everything_at(0).find_entity("cork").unwrap();
    assert_eq!(
        changes(|world| world.edit(cork, EntityEdit::UserData(8))),
        [r#"entity "cork": user_data is 7 against 8"#]
    );
    assert!(
        changes(|world| world.despawn(cork))
            .contains(&r#"entity "cork": exists is true against false"#.into())
    );
    assert_eq!(
        changes(|world| world
            .set_liquid(LiquidId::ACID, world.liquid(LiquidId::ACID)?.clone().glows(false))),
        ["settings: liquids[2].glows is true against false"]
    );

    let (mut ours, mut theirs) = (pond(), pond());
    theirs.splash([500.0, 0.0], 9.0, 99.0).unwrap();
    let found = ours.diff(&theirs);
    assert!(found.iter().any(|it| it.part == "ripples" && it.name.as_deref() == Some("pond")));
    ours.add_solid(SolidDef::rect([0.0; 2], [9.0, 9.0])).unwrap();
    theirs.add_solid(SolidDef::rect([0.0; 2], [9.5, 9.0])).unwrap();
    assert!(lines(&ours.diff(&theirs)).contains(&"solid 0: area.right is 9.0 against 9.5".into()));
}

#[test]
fn every_part_whose_hash_differs_has_a_field_that_says_why() {
    for scene in &SCENES[..8] {
        let mut world = scene.build().unwrap();
        for _ in 0..20 {
            let before = world.clone();
            assert_eq!(before.diff(&world), []);
            play(scene, &mut world, 15);
            let (found, a, b) = (before.diff(&world), before.hashes(), world.hashes());
            let parts = [
                ("solids", a.solids == b.solids),
                ("pools", a.pools == b.pools),
                ("ripples", a.ripples == b.ripples),
                ("hydraulics", a.hydraulics == b.hydraulics),
                ("entities", a.entities == b.entities),
            ];
            for (part, is_equal) in parts {
                assert_eq!(
                    found.iter().all(|it| it.part != part),
                    is_equal,
                    "{}: {part}",
                    scene.name
                );
            }
            let vague = found.iter().find(|it| it.field == "hash" || it.field.is_empty());
            assert_eq!(vague, None, "{}", scene.name);
        }
    }
}
