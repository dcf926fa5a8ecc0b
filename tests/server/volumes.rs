//! The liquid of a region that is out, as bytes.

use millpond::*;

const VERSION_1: &[u8] = include_bytes!("version-1.volumes");

use crate::weir::weir;

#[test]
fn the_volumes_of_a_region_that_is_out_survive_a_save() -> Result<()> {
    let well =
        RegionDef::new().cells("well", [0.0; 2], 16.0, &["#~#", "###"], PoolSettings::default())?;
    let mut world = World::new(WorldDef::default())?;
    let region = world.add_region(&well)?;
    world.set_level(world.find_pool("well/0").unwrap(), 6.0, 0.0)?;
    let (mut bytes, save) = (world.remove_region(region)?.to_bytes(), world.to_bytes());

    let mut world = World::from_bytes(&save)?;
    world.add_region(&well.volumes(RegionVolumes::from_bytes(&bytes)?))?;
    assert_eq!(Vec::from_iter(world.pools().map(|pool| pool.volume())), [160.0]);
    for at in 0..bytes.len() {
        assert!(RegionVolumes::from_bytes(&bytes[..at]).is_err());
        bytes[at] ^= 1;
        let error = RegionVolumes::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.starts_with("cannot open the saved volumes: "), "{error}");
        bytes[at] ^= 1;
    }
    Ok(())
}

/// Release 0.2 wrote it, with 100 px² of lava poured in and the water on its way down, so it is never written again.
#[test]
fn the_version_1_fixture_goes_back_into_its_region() -> Result<()> {
    assert_eq!(VERSION_1[..12], *b"MILLPVOL\x01\0\0\0");
    let mut world = World::new(WorldDef::default().free_liquid(true))?;
    world.add_region(&weir().volumes(RegionVolumes::from_bytes(VERSION_1)?))?;
    (0..600).for_each(|_| world.step());
    let held = |liquid| -> f64 {
        let pools = world.pools().filter(|pool| pool.settings().liquid == liquid);
        pools.map(|pool| pool.volume()).sum()
    };
    assert_eq!([LiquidId::WATER, LiquidId::LAVA].map(held), [10.0 * 256.0, 100.0]);
    Ok(())
}
