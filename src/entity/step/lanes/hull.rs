//! Hulls in lanes, whether the world moves them or a host does.

use super::slots::Slots;
use super::watch::{Touch, TriggerWatch};
use super::{Inputs, Rows};
use crate::base::buffer::set_bits;
use crate::base::math::{Rect, Xy};
use crate::base::simd::{Kernel, Lanes, MAX_LANES, Record, Strided, zeroed};
use crate::entity::context::{MOST_SLABS, Surroundings};
use crate::entity::physics::buoyancy::{hosted_lift, hull_rates};
use crate::entity::physics::contact::{Collider, Contacts, LET_GO};
use crate::entity::physics::displacement::{Displacement, Placed, WetParts};
use crate::entity::physics::escape::is_hull_buried;
use crate::entity::physics::rest::{count_still, is_plainly_disturbed};
use crate::entity::physics::rigid::{Response, Travel};
use crate::entity::physics::strides::plunge_strides;
use crate::entity::physics::submersion::{Medium, Submersion};
use crate::entity::physics::swim::Depth;
use crate::entity::physics::wake::{is_wake_due, wake_speed};
use crate::entity::physics::wet_area::UprightShape;
use crate::entity::state::{Body, Corners, Hosting, Hull, MassProperties, Motion, Parts, Swimmer};
use crate::entity::step::tally::Tally;
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::{BODY, BOUNDS, Mark, StoredParts, flag};

pub(super) struct Hulls<'a> {
    pub bucket: &'a mut Bucket,
    pub inputs: &'a Inputs<'a>,
    pub contacts: &'a mut Contacts,
    pub tally: &'a mut Tally,
    pub left: &'a mut Rows,
}

impl Kernel for Hulls<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(mut self, zero: L) {
        let (end, mut corners) = (self.bucket.len(), [Xy::both(zero); _]);
        for first in (0..end).step_by(L::COUNT) {
            let done = self.step(zero, first, &mut corners);
            self.left.add_undone::<L>(first, done, end);
        }
    }
}

/// A vector of hulls, with the liquid that they displace where they are heading.
struct HullBatch<L: Lanes> {
    body: Body<L>,
    hull: Hull<L>,
    properties: MassProperties<L>,
    start: Travel<L>,
    /// Where the tick's sweep begins, and where the liquid is read.
    from: Xy<L>,
    ahead: Xy<L>,
    /// The upright box around each there, from its centre of mass.
    extent: Rect<L>,
    liquid: Displacement<L>,
    wet_parts: WetParts,
    /// For each slab.
    is_wet: [L::Mask; MOST_SLABS],
    done: L::Mask,
}

impl Hulls<'_> {
    /// Steps the rows from `first` that are quiet, and says which those are.
    #[cfg_attr(optimised, inline(always))]
    fn step<L: Lanes>(&mut self, zero: L, first: usize, corners: &mut Corners<L>) -> L::Mask {
        let (environment, layout) = (self.inputs.environment, self.bucket.layout);
        let mut batch = self.wet(zero, first, corners);
        let HullBatch { body, hull, properties, start, .. } = batch;
        let (mut end, mut still_ticks) = (start, zero);
        let load = layout.load(&self.bucket.pages.rows(zero, first));
        if !layout.class.kind.is_hosted {
            let (own, before) = ((&hull, &properties, load), (start.rates, body.motion.wet));
            let (rates, response) = hull_rates(own, before, &batch.liquid, environment.step);
            let setting_out = Travel { rates: rates.tidied(), ..start };
            end = setting_out.coasted(environment.step.dt);
            let touches = self.bucket.pages.rows(zero, first).has(flag::HAS_SOLIDS) & batch.done;
            if L::any(touches) {
                let (met, is_buried) = self.meet_solids(first, touches, setting_out, response);
                (end, batch.done) = (Travel::choose(touches, met, end), batch.done & !is_buried);
            }
            let half_second = environment.half_second();
            still_ticks =
                count_still(body.motion.still_ticks, end.fastest(body.half.x), half_second);
        }
        let swimmer = self.watch(first, &mut batch, end.position, still_ticks);

        let (done, mut rows) = (batch.done, self.bucket.pages.rows_mut(zero, first));
        let wet = batch.liquid.share_of(properties.area);
        if layout.class.kind.is_hosted {
            let motion = (start.rates, batch.extent.half().x * 2.0);
            let own = (&properties, hull.angular_drag, load);
            let lift = hosted_lift(own, motion, &batch.liquid, environment.step);
            rows.set_where(done, layout.hosting, Hosting { swept: Xy::both(zero), lift });
        } else {
            rows.set_where(done, layout.hull, end.turning());
        }
        let (position, velocity) = (end.position, end.rates.linear);
        let motion = Motion { position, velocity, wet, still_ticks, ..batch.body.motion };
        rows.set_where(done, BODY, motion);
        if let Some(swimmer) = swimmer {
            rows.set_where(done, layout.swimmer, swimmer.gait);
        }
        self.count(first, &batch);
        done
    }

    #[cfg_attr(optimised, inline(always))]
    fn around<L: Lanes>(&self, zero: L, first: usize) -> Slots<'_, L, false> {
        Slots {
            may_flow: self.inputs.may_flow(&self.bucket.layout.class),
            rows: self.bucket.pages.rows(zero, first),
            layout: &self.bucket.layout,
            inputs: self.inputs,
        }
    }

    /// The surface, and how much of each hull is under it.
    #[cfg_attr(optimised, inline(always))]
    fn wet<L: Lanes>(&self, zero: L, first: usize, corners: &mut Corners<L>) -> HullBatch<L> {
        let (around, environment) = (self.around(zero, first), self.inputs.environment);
        let (rows, layout) = (around.rows, around.layout);
        let (body, hull, properties): (Body<L>, Hull<L>, MassProperties<L>) =
            (rows.get(BODY), rows.get(layout.hull), rows.get(layout.mass));
        let start = Travel::of(&body.motion, hull.turning);
        let (from, pose) = match layout.class.kind.is_hosted {
            true => (start.position - rows.get::<Hosting<L>>(layout.hosting).swept, start.pose()),
            false => (start.position, start.coasted(environment.step.dt).pose()),
        };
        let parts = StoredParts { layout, rows };
        let (coupling, per_size) = (layout.coupling(&rows), properties.size.inverse());
        let placed = Placed { parts: &parts, pose, coupling, per_size };
        let (mut liquid, mut wet_parts) = (zeroed::<L, Displacement<L>>(zero), WetParts::NONE);
        let (mut done, mut cuts_surface) = (rows.has(flag::IS_QUIET), zero.mask(false));
        let (mut is_wet, mut extent) = ([zero.mask(false); _], Rect::at(Xy::both(zero)));
        for (slot, is_wet) in is_wet[..around.slabs()].iter_mut().enumerate() {
            let wetting =
                liquid.add_slab(&placed, (&around, &around.slab(slot)), corners, &mut wet_parts);
            (*is_wet, extent) = (wetting.is_wet, wetting.extent);
            cuts_surface = cuts_surface | wetting.cuts_surface;
        }
        if is_wake_due(environment) {
            done = done
                & !(cuts_surface & wake_speed(&hull, start.rates, &liquid).abs().is_positive());
        }
        HullBatch {
            body,
            hull,
            properties,
            start,
            from,
            ahead: pose.position,
            extent,
            liquid,
            wet_parts,
            is_wet,
            done,
        }
    }

    /// Takes the hulls that may be `touching` solids through their contacts, one at a time. Also
    /// says which are buried or crushed.
    #[cfg_attr(optimised, inline(always))]
    fn meet_solids<L: Lanes>(
        &mut self,
        first: usize,
        touching: L::Mask,
        travel: Travel<L>,
        response: Response<L>,
    ) -> (Travel<L>, L::Mask) {
        const RESPONSE: usize = <Travel as Record<f32>>::FIELDS;
        const BURIED: usize = RESPONSE + <Response as Record<f32>>::FIELDS;
        let (zero, mut values) = (travel.angle.splat(0.0), [0.0; (BURIED + 1) * MAX_LANES]);
        let mut all = Strided { zero, values: &mut values[..], stride: MAX_LANES };
        all.set(0, travel);
        all.set(RESPONSE, response);
        for lane in set_bits(L::bits(touching).into()) {
            let mut one =
                Strided { zero: 0.0, values: &mut all.values[lane as usize..], stride: MAX_LANES };
            match self.meet_solids_alone(first + lane as usize, one.get(0), one.get(RESPONSE)) {
                Some(end) => one.set(0, end),
                None => one.set(BURIED, 1.0),
            }
        }
        (all.get(0), all.get::<L>(BURIED).is_positive())
    }

    #[inline(never)]
    fn meet_solids_alone(
        &mut self,
        row: usize,
        travel: Travel,
        response: Response,
    ) -> Option<Travel> {
        let (environment, origin) = (self.inputs.environment, self.bucket.body(row).origin);
        let (tags, dt) = (self.bucket.tags[row], environment.step.dt);
        let hull = Collider {
            shape: self.inputs.shapes.get(tags.index)?,
            origin,
            drops: tags.drops,
            environment,
        };
        let is_buried =
            is_hull_buried(environment, origin, hull.shape, travel.position, travel.angle);
        if is_buried || self.contacts.mover_in(hull, travel, [LET_GO, dt]).is_some() {
            return None;
        }
        let (end, _) = self.contacts.advance(hull, &response, travel, [dt, 0.0]);
        self.contacts.mover_in(hull, end, [0.5 * LET_GO, 0.0]).is_none().then_some(end)
    }

    /// Leaves out of `done` the hulls that may cause an event on their way to `end`, or fall asleep.
    /// Returns the swimmers, if these are some, as they now are.
    #[cfg_attr(optimised, inline(always))]
    fn watch<L: Lanes>(
        &self,
        first: usize,
        batch: &mut HullBatch<L>,
        end: Xy<L>,
        still_ticks: L,
    ) -> Option<Swimmer<L>> {
        let HullBatch { body, properties, start, from, ahead, extent, .. } = *batch;
        let (zero, environment) = (end.x.splat(0.0), self.inputs.environment);
        let around = self.around(zero, first);
        let (rows, kind) = (around.rows, around.layout.class.kind);
        let path = Rect::spanning(from, ahead).union(Rect::at(end));
        let swept = extent
            .shifted(Xy::new(path.left, path.top))
            .union(extent.shifted(Xy::new(path.right, path.bottom)));
        let is_fast = zero.splat(environment.margin() - 1.0).less_eq(path.half().extent() * 2.0);
        let strides = plunge_strides((&body, &properties), start, environment.step.dt);
        let plunges = zero.splat(1.0).less_eq(strides) & zero.mask(!kind.is_hosted);
        let mut may_sleep = zero.splat(environment.half_second()).less_eq(still_ticks)
            & zero.mask(environment.may_sleep);
        let mut done = batch.done & rows.get::<Rect<L>>(BOUNDS).encloses(path);

        let outline = UprightShape::boxed(extent.shifted(ahead));
        let (mut sum, mut depth): (Submersion<L>, Depth<L>) = (zeroed(zero), zeroed(zero));
        let (mut watch, mut is_held) = (TriggerWatch::new(&rows), zero.mask(false));
        let mut is_wet = zero.mask(false);
        for (slot, &touched) in batch.is_wet[..around.slabs()].iter().enumerate() {
            is_wet = is_wet | touched & rows.has(Mark::Known.at(slot));
        }
        let lingers = rows.has(flag::IS_INSIDE) & !is_wet;
        for (slot, &touched) in batch.is_wet[..around.slabs()].iter().enumerate() {
            let mut touch = Touch {
                is_near: touched,
                touched,
                at_end: touched,
                throughout: touched & body.motion.wet.is_positive(),
            };
            done = done & !(touched & is_fast);
            let is_near = around.bounds(slot).overlaps(swept);
            if !kind.is_swimmer
                && !L::any(done & (lingers | is_near & (!touched | plunges | may_sleep)))
            {
                watch.add(&rows, slot, touch);
                continue;
            }
            let slab = around.slab(slot);
            let layer = around.layer(&slab, outline.centre.x, outline.half.x);
            touch.is_near = touched | layer.rect.overlaps(swept);
            watch.add(&rows, slot, touch);
            done = done & !(plunges & layer.rect.overlaps(swept) & swept.top.less(layer.rect.top));
            let liquid = slab.without_troughs(layer.rect.top);
            is_held = is_held | TriggerWatch::holds_on(&rows, slot, liquid, extent.shifted(end));
            may_sleep = may_sleep & !is_plainly_disturbed(outline.rect(), &slab, &layer);
            if kind.is_swimmer {
                let coupling = around.layout.coupling(&rows);
                let medium = Medium::under(&outline, coupling, &around, (&slab, &layer));
                sum.add(outline.share_in(layer.rect), medium);
                depth.add(&outline, layer.rect);
            }
        }
        let wait = environment.half_second();
        let (is_quiet, clear_ticks) = watch.verdict(&rows, is_held, body.motion.clear_ticks, wait);
        (batch.done, batch.body.motion.clear_ticks) = (done & is_quiet & !may_sleep, clear_ticks);
        if !kind.is_swimmer {
            return None;
        }
        let mut swimmer: Swimmer<L> = rows.get(around.layout.swimmer);
        batch.done =
            batch.done & !swimmer.observe(&depth, sum.whole().flow(), outline.half.y * 2.0).any();
        Some(swimmer)
    }

    #[cfg_attr(optimised, inline(always))]
    fn count<L: Lanes>(&mut self, first: usize, batch: &HullBatch<L>) {
        let HullBatch { liquid, wet_parts, done, .. } = batch;
        let rows = self.bucket.pages.rows(liquid.area.splat(0.0), first);
        let parts = StoredParts { layout: &self.bucket.layout, rows };
        for part in 0..parts.count() {
            self.tally.hull_parts +=
                L::bits(*done & parts.head(part).samples.is_positive()).count_ones() as usize;
        }
        self.tally.wet_parts += wet_parts.count(parts.count(), L::bits(*done));
        self.tally.floating_hulls +=
            L::bits(*done & liquid.area.is_positive()).count_ones() as usize;
        self.tally.scalar_entities +=
            L::bits(*done & rows.has(flag::HAS_SOLIDS)).count_ones() as usize;
    }
}
