//! The first thing along a ray, and the entities in a rectangle.

use millpond::*;

use crate::support::*;

fn hit(world: &World, from: [f32; 2], to: [f32; 2]) -> Option<RayHit> {
    world.cast_ray(&RayDef::new(from, to)).unwrap()
}

#[test]
fn a_ray_stops_at_the_first_solid_with_its_normal() -> Result<()> {
    let mut world =
        among([block([5000.0, -50.0, 1.0, 100.0]), block([0.0, 200.0, 50.0, 4.0]).one_way(true)]);
    let slope =
        world.add_solid(SolidDef::polygon([[900.0, 50.0], [1000.0, -50.0], [1000.0, 50.0]]))?;
    let found = hit(&world, [0.0; 2], [1e6, 0.0]).unwrap();
    assert!(matches!(found.target, RayTarget::Solid { solid, .. } if solid == Some(slope)));
    assert_eq!(found.point[1], 0.0);
    assert_near!(found.distance, 950.0, 0.01);
    assert_near!(found.normal[0] + found.normal[1], -2.0_f32.sqrt(), 1e-4);
    assert_eq!(hit(&world, [990.0, 40.0], [0.0; 2]).map(|hit| hit.distance), Some(0.0));
    assert_eq!(hit(&world, [9.0, 0.0], [9.0, 400.0]).map(|hit| hit.distance), Some(200.0));
    assert_eq!(hit(&world, [9.0, 400.0], [9.0, 0.0]), None);
    assert!(world.cast_ray(&RayDef::new([f32::NAN, 0.0], [0.0; 2])).is_err());
    Ok(())
}

#[test]
fn a_ray_meets_the_surface_that_queries_give_from_either_side() -> Result<()> {
    let mut world = world();
    world.add_pool(pond_def().swell(Swell::new(24.0, 150.0)))?;
    run(&mut world, 1.0);
    for x in (0..40).map(|step| 20.0 + 7.0 * step as f32) {
        for [from, to] in [[[x, 60.0], [x + 250.0, 140.0]], [[x, 140.0], [x + 9.0, 0.0]]] {
            let RayHit { point: [x, y], target, .. } = hit(&world, from, to).unwrap();
            assert!(matches!(target, RayTarget::Surface { liquid: LiquidId::WATER, .. }));
            assert_near!(y, world.surface_at([x, 0.0]).unwrap().y, 0.05);
        }
    }
    Ok(())
}

#[test]
fn a_rectangle_finds_entities_by_their_shapes_awake_or_asleep() -> Result<()> {
    let mut world = World::new(WorldDef::default().gravity(0.0))?;
    let ball = world.spawn(EntityDef::circle([0.0; 2], 10.0))?;
    let plank = world.spawn(EntityDef::rect([0.0; 2], [80.0, 2.0]).angle(0.785))?;
    let mut found = Vec::new();
    for seconds in [0.0, 1.0] {
        run(&mut world, seconds);
        for (corner, expected) in
            [([0.0; 2], &[ball, plank][..]), ([8.0; 2], &[plank]), ([8.0, -12.0], &[])]
        {
            world.entities_in_rect_into(corner, [4.0; 2], &mut found)?;
            assert_eq!(found, expected);
        }
    }
    assert_eq!(world.counts().awake_entities, 0);
    Ok(())
}
