//! The region that version-1.volumes came from. The fuzzer shares it.

use millpond::{PoolSettings, RegionDef};

pub fn weir() -> RegionDef {
    let rows =
        ["#~~~~....#..#", "#~~~~....#..#", "######...#..#", "######~~##..#", "#############"];
    let region = RegionDef::new().cells("weir", [0.0; 2], 16.0, &rows, PoolSettings::default());
    region.expect("the rows are sound")
}
