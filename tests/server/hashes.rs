//! The hash of each part says where two peers diverged.

use millpond::{EntityEdit, LiquidDef, Placement, PoolDef, Result, SolidDef, WaveMakerDef, World};

use crate::{everything_at, pond};

fn differing(a: &World, b: &World) -> Vec<&'static str> {
    let (a, b) = (a.hashes(), b.hashes());
    let parts = [
        ("settings", a.settings != b.settings),
        ("solids", a.solids != b.solids),
        ("pools", a.pools != b.pools),
        ("ripples", a.ripples != b.ripples),
        ("hydraulics", a.hydraulics != b.hydraulics),
        ("entities", a.entities != b.entities),
    ];
    parts.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect()
}

#[track_caller]
fn assert_changes<T>(part: &str, edit: impl FnOnce(&mut World) -> Result<T>) {
    let (before, mut after) = (everything_at(50), everything_at(50));
    edit(&mut after).unwrap();
    assert_eq!(differing(&before, &after), [part]);
    assert_ne!(before.hash(), after.hash());
}

#[test]
fn a_change_shows_in_its_own_part_alone() {
    let world = everything_at(50);
    let (lake, cork) = (world.find_pool("lake").unwrap(), world.find_entity("cork").unwrap());
    let settings = world.pool(lake).unwrap().settings();
    assert_changes("settings", |world| world.add_liquid(LiquidDef::new("tar")));
    assert_changes("solids", |world| world.add_solid(SolidDef::rect([0.0, -900.0], [8.0, 8.0])));
    assert_changes("pools", |world| world.set_pool_settings(lake, settings.layers(3)));
    let waves = WaveMakerDef::new(Placement::in_pool(lake), 2.0, 50.0);
    assert_changes("hydraulics", |world| world.add_wave_maker(waves));
    assert_changes("entities", |world| world.edit(cork, EntityEdit::UserData(8)));
}

#[test]
fn a_splash_shows_in_the_ripples_unless_they_are_cosmetic() -> Result<()> {
    for (cosmetic, expected) in [(false, &["ripples"][..]), (true, &[])] {
        let (mut calm, def) = (pond(), PoolDef::rect([0.0, 900.0], [200.0, 50.0]));
        let ripples = def.settings.ripples.cosmetic(cosmetic);
        calm.add_pool(def.ripples(ripples))?;
        let mut splashed = calm.clone();
        assert!(splashed.splash([100.0, 890.0], 10.0, 200.0)?);
        calm.step();
        splashed.step();
        assert_eq!(differing(&calm, &splashed), expected);
    }
    Ok(())
}
