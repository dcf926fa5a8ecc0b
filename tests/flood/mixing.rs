//! Liquids that meet.

use millpond::*;

use crate::support::*;
use crate::{free, settle, surface};

const VAT: [&str; 6] = ["#.....#", "#.....#", "#.....#", "#.....#", "#.....#", "#######"];

fn held(world: &World, liquid: LiquidId) -> f64 {
    world.pools().filter(|pool| pool.settings().liquid == liquid).map(|pool| pool.volume()).sum()
}

#[test]
fn the_lighter_lies_on_the_heavier_whichever_came_first() {
    let (water, lava, acid) = (LiquidId::WATER, LiquidId::LAVA, LiquidId::ACID);
    for [light, heavy] in [[water, lava], [acid, water]] {
        for order in [[light, heavy], [heavy, light]] {
            let mut world = free(&VAT);
            for liquid in order {
                world.pour([40.0, 8.0], liquid, 1600.0).unwrap();
                settle(&mut world);
            }
            let layers = |world: &World, ys: [f32; 3]| {
                ys.map(|y| world.liquid_at([70.0, y]).map(|it| it.liquid))
            };
            assert_eq!(layers(&world, [39.0, 50.0, 70.0]), [None, Some(light), Some(heavy)]);
            assert_eq!([held(&world, light), held(&world, heavy)], [1600.0; 2]);
            assert_near!(surface(&world, [70.0, 0.0]), 40.0, 0.02);

            let taken = world.scoop([70.0, 75.0], 1600.0).unwrap().unwrap();
            assert_eq!((taken.liquid, taken.volume), (heavy, 1600.0));
            settle(&mut world);
            assert_eq!(layers(&world, [59.0, 61.0, 79.0]), [None, Some(light), Some(light)]);
        }
    }
}

#[test]
fn liquids_react_by_the_table() {
    let (water, lava) = (LiquidId::WATER, LiquidId::LAVA);
    for reaction in [Reaction::Solid, Reaction::Liquid(LiquidId::ACID), Reaction::Nothing] {
        let mut world = free(&VAT);
        world.set_reaction([lava, water], Some(reaction)).unwrap();
        world.pour([40.0, 8.0], lava, 2560.0).unwrap();
        settle(&mut world);
        world.pour([40.0, 8.0], water, 1500.0).unwrap();
        assert!(count(&settle(&mut world), "reacted") > 0);
        let left = [water, lava, LiquidId::ACID].map(|liquid| held(&world, liquid));
        match reaction {
            Reaction::Solid => assert!(
                world.is_solid_at([20.0, 50.0])
                    && world.is_solid_at([90.0, 50.0])
                    && left[0] > 800.0
                    && (left[1] - 1920.0).abs() < 1.0,
                "{left:?}"
            ),
            Reaction::Nothing => assert_eq!(left, [0.0, 1060.0, 0.0]),
            _ => assert!(left[2] > 0.0 && left.iter().sum::<f64>() == 4060.0, "{left:?}"),
        }
    }
    assert!(free(&VAT).set_reaction([water; 2], None).is_err());
}
