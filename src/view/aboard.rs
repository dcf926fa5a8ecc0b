//! Compartments as they are drawn: holes in the sea, with liquid and falls of their own.

use crate::base::math::{Origin, Rect, Xy};
use crate::base::simd::Lanes;
use crate::fluid::stream::fall_width;
use crate::fluid::vessel::Interior;
use crate::hydraulics::Waterfall;
use crate::world::World;

/// Replaces the contents of `out` with the compartments that touch `rect`, from the left.
pub(crate) fn interiors_in(world: &World, (origin, rect): (Origin, Rect), out: &mut Vec<Interior>) {
    out.clear();
    world.fluid().visit_interiors(origin, rect, |interior| out.push(interior));
    out.sort_unstable_by(|a, b| {
        a.bounds.left.total_cmp(&b.bounds.left).then(a.hollow.pool.cmp(&b.hollow.pool))
    });
}

/// What falls into a compartment from its links.
pub(crate) fn falls_into(world: &World, interior: &Interior) -> impl Iterator<Item = Waterfall> {
    let (pools, links, pool) =
        (&world.state.pools, &world.state.hydraulics.links, interior.hollow.pool);
    let datum = world
        .state
        .vessels
        .with_pool(pool, pools)
        .map_or(Xy::default(), |vessel| vessel.build.datum);
    links.all_of(pool).map(|link| &links.table[link]).filter_map(move |link| {
        let rate = if link.def.to.index() == pool { link.flow } else { -link.flow };
        let width =
            (rate > 0.0).then(|| fall_width(rate).at_most(interior.hollow.rect.half().x))?;
        let within = interior.hollow.rect.grown(Xy::new(-0.5 * width, 0.0));
        let mouth = interior.stance.place(within.nearest(datum + link.def.centre_aboard(pools)));
        let floor = interior.span_at(mouth.x)[1].at_most(interior.level);
        let [[x, top], [_, bottom]] =
            [mouth.y, floor].map(|y| interior.stance.origin.to_world([mouth.x, y]));
        let (liquid, pool) = (pools.table[pool].settings.liquid, pools.table.id_at(pool));
        (bottom > top + 1.0).then_some(Waterfall { pool, liquid, x, top, bottom, width, rate })
    })
}

/// Cuts from `left` to `right` at each corner of the `interiors`, and shows `visit` each stretch, with
/// those that cross it from the top down.
pub(super) fn each_stretch(
    [left, right]: [f32; 2],
    interiors: &[Interior],
    (xs, crossing): &mut (Vec<f32>, Vec<Interior>),
    mut visit: impl FnMut([f32; 2], &[Interior]),
) {
    xs.clear();
    xs.extend(
        interiors
            .iter()
            .flat_map(|interior| interior.corners())
            .map(|corner| corner.x)
            .filter(|&x| left < x && x < right),
    );
    xs.extend([left, right]);
    xs.sort_unstable_by(f32::total_cmp);
    xs.dedup();
    crossing.clear();
    let mut ahead = interiors.iter().peekable();
    for pair in xs.windows(2) {
        let middle = pair[0].midpoint(pair[1]);
        crossing.extend(std::iter::from_fn(|| {
            ahead.next_if(|interior| interior.bounds.left <= middle)
        }));
        crossing.retain(|interior| middle < interior.bounds.right);
        crossing.sort_unstable_by(|a, b| a.span_at(middle)[0].total_cmp(&b.span_at(middle)[0]));
        visit([pair[0], pair[1]], crossing);
    }
}
