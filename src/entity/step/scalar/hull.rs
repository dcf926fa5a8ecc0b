//! One tick of a hull, whether the world moves it or a host does.

use crate::base::EventKind;
use crate::base::math::{IRect, Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::context::{Bumper, Environment, Gathered, Slab, Surroundings, TimeStep};
use crate::entity::physics::buoyancy::{hosted_lift, hull_rates};
use crate::entity::physics::contact::{Collider, LET_GO};
use crate::entity::physics::displacement::{Displacement, WetParts};
use crate::entity::physics::escape::{is_hull_buried, way_out};
use crate::entity::physics::report::Reports;
use crate::entity::physics::rest::count_still;
use crate::entity::physics::rigid::{Travel, Twist};
use crate::entity::physics::strides::{plunge_strides, substeps};
use crate::entity::physics::sweep::sweeps_through;
use crate::entity::physics::triggers::Triggers;
use crate::entity::physics::wake::{is_wake_due, wake_speed};
use crate::entity::physics::wet_area::UprightShape;
use crate::entity::state::Load;
use crate::entity::state::{
    Body, Corners, Coupling, Entity, Hosting, Hull, HullShape, Motion, Turning,
};
use crate::entity::step::tally::Tally;
use crate::entity::step::workspace::Workspace;

/// Returns whether it has come to rest.
pub(super) fn step(
    entity: &mut Entity,
    shape: &HullShape,
    environment: &Environment,
    workspace: &mut Workspace,
    (reports, tally): (&mut Reports, &mut Tally),
) -> bool {
    let (coupling, load) = (entity.coupling, entity.load);
    let Entity { body, tags, hull: Some(hull), hosting, swimmer, .. } = entity else {
        return false;
    };
    if hosting.is_none() {
        let collider = Collider { shape, origin: body.origin, drops: tags.drops, environment };
        dig_out(body, (collider, hull.turning), tags.is_crushed(), workspace);
    }
    let (start, step) = (Travel::of(&body.motion, hull.turning), environment.step);
    let (from, ahead) = match hosting {
        Some(hosting) => (start.position - hosting.swept, start),
        None => (start.position, start.coasted(step.dt)),
    };
    let is_slow = (ahead.position - from).extent() < environment.margin();
    let path =
        if is_slow { Rect::at(start.position) } else { Rect::spanning(from, ahead.position) };
    let reach = path.grown(body.half + Xy::both(environment.margin()));
    workspace.nearby.gather(&environment.fluid, body.origin, reach, tags.layers);
    let extent = shape.bounds_at(ahead.angle);
    let outline = UprightShape::boxed(extent.shifted(ahead.position));
    workspace.flatten(&outline, environment);

    let collider = Collider { shape, origin: body.origin, drops: tags.drops, environment };
    let splashing = (hull.splash_speed, body.motion.wet > 0.0);
    let triggers = &mut Triggers::new((body, tags), splashing, environment, reports);
    if let Some(swimmer) = swimmer {
        workspace.observe(swimmer, (coupling, &outline), environment, triggers);
    }
    let mut hull_step = HullStep {
        body,
        coupling,
        load,
        hull,
        shape,
        collider,
        extent,
        environment,
        workspace,
        triggers,
    };
    let wetting = match hosting {
        Some(hosting) => hull_step.weigh(hosting, from),
        None => hull_step.sail(extent.shifted(from).union(extent.shifted(ahead.position))),
    };
    hull_step.make_wake(&wetting, start.rates);
    tally.hull_parts += shape.geometry.len();
    tally.wet_parts += wetting.parts.count(shape.geometry.len(), 1);
    tally.floating_hulls += usize::from(wetting.liquid.area > 0.0);

    let is_at_rest = workspace.is_at_rest(body, outline.rect(), environment);
    body.motion.clear_ticks =
        workspace.finish(triggers, &outline, extent.shifted(body.motion.position));
    is_at_rest
}

/// Moves a hull out of any solid that it is buried in, unless it `is_crushed` by that.
fn dig_out(
    body: &mut Body,
    (hull, turning): (Collider, Turning),
    is_crushed: bool,
    workspace: &mut Workspace,
) {
    let (environment, at) = (hull.environment, Travel::of(&body.motion, turning));
    if is_hull_buried(environment, body.origin, hull.shape, at.position, at.angle)
        || !is_crushed
            && workspace.contacts.mover_in(hull, at, [LET_GO, hull.environment.step.dt]).is_some()
    {
        let bounds = hull.shape.bounds_at(at.angle);
        let around = Bumper { origin: body.origin, half: bounds.half(), round: false };
        let free =
            way_out(environment, around, at.position + bounds.middle(), &mut workspace.outlines);
        body.motion.position = free.map_or(at.position, |free| free - bounds.middle());
        body.follow_with_origin();
    }
}

/// What a hull has in the liquid at one pose. The pieces that are wet are in the workspace.
struct Wetting {
    liquid: Displacement,
    parts: WetParts,
    /// The last slab whose surface it cuts.
    cut: Option<Slab>,
}

struct HullStep<'a, 'b> {
    body: &'a mut Body,
    coupling: Coupling,
    load: Option<Load>,
    hull: &'a mut Hull,
    shape: &'a HullShape,
    collider: Collider<'a>,
    /// The upright box around it, from its centre of mass.
    extent: Rect,
    environment: &'a Environment<'a>,
    workspace: &'a mut Workspace,
    triggers: &'a mut Triggers<'b>,
}

impl HullStep<'_, '_> {
    fn travel(&self) -> Travel {
        Travel::of(&self.body.motion, self.hull.turning)
    }

    fn wet(&mut self, at: Travel) -> Wetting {
        let Workspace { nearby, layers, touching, .. } = self.workspace;
        let around = Gathered { fluid: &self.environment.fluid, nearby };
        let (placed, corners) = (self.shape.placed(at, self.coupling), &mut Corners::default());
        let mut wetting =
            Wetting { liquid: Displacement::default(), parts: WetParts::NONE, cut: None };
        touching.clear();
        for (slab, _) in layers.iter() {
            let found =
                wetting.liquid.add_slab(&placed, (&around, slab), corners, &mut wetting.parts);
            touching.extend(found.is_wet.then(|| around.piece(slab)));
            wetting.cut = found.cuts_surface.then_some(*slab).or(wetting.cut);
        }
        wetting
    }

    /// Works out the force on a hosted hull, which has been swept `from` somewhere.
    fn weigh(&mut self, hosting: &mut Hosting, from: Xy) -> Wetting {
        let (at, own) =
            (self.travel(), (&self.shape.properties, self.hull.angular_drag, self.load));
        let wetting = self.wet(at);
        let motion = (at.rates, self.extent.half().x * 2.0);
        let lift = hosted_lift(own, motion, &wetting.liquid, self.environment.step);
        (self.body.motion.wet, self.body.motion.still_ticks) = (lift.immersion, 0.0);
        *hosting = Hosting { swept: Xy::default(), lift };
        self.note_touches([from, at.position], Some(at.angle));
        wetting
    }

    /// Moves a hull that would sweep the box `swept` if nothing acted on it.
    fn sail(&mut self, swept: Rect) -> Wetting {
        let (step, mut layers) = (self.environment.step, self.workspace.layers.iter());
        let breaks_surface =
            layers.any(|(_, layer)| layer.rect.overlaps(swept) && swept.top < layer.rect.top);
        let strides = plunge_strides((self.body, &self.shape.properties), self.travel(), step.dt);
        let count = substeps(strides.only(breaks_surface));
        let step = step.divided(count);
        (1..count).rev().for_each(|later| _ = self.substep(step, step.dt * later as f32));
        let (wetting, end) = (self.substep(step, 0.0), self.travel());
        let depth = if self.triggers.is_crushed() { 0.25 } else { 0.75 } * LET_GO;
        self.triggers.note_crusher(
            self.workspace.contacts.mover_in(self.collider, end, [depth, 0.0]),
            end.position,
        );
        let (fastest, wait) =
            (self.travel().fastest(self.body.half.x), self.environment.half_second());
        self.body.motion.still_ticks = count_still(self.body.motion.still_ticks, fastest, wait);
        wetting
    }

    /// A step that ends `early` seconds before the tick does.
    fn substep(&mut self, step: TimeStep, early: f32) -> Wetting {
        let (start, properties, origin) = (self.travel(), &self.shape.properties, self.body.origin);
        let ahead = start.coasted(step.dt);
        let wetting = self.wet(ahead);
        let before = (start.rates, self.body.motion.wet);
        let (rates, response) =
            hull_rates((self.hull, properties, self.load), before, &wetting.liquid, step);
        let setting_out = Travel { rates: rates.tidied(), ..start };
        let (mut end, has_met) = self.workspace.contacts.advance(
            self.collider,
            &response,
            setting_out,
            [step.dt, early],
        );
        let world = origin.rect(IRect::WORLD);
        if !world.holds(end.position) {
            (end.position, end.rates) = (world.nearest(end.position), Twist::default());
        }
        let wet = wetting.liquid.share_of(properties.area);
        self.body.motion =
            Motion { position: end.position, velocity: end.rates.linear, wet, ..self.body.motion };
        self.hull.turning = end.turning();
        // A solid may have kept it from the liquid that it was heading for.
        if has_met && self.workspace.touching.iter().any(|piece| self.triggers.would_enter(piece)) {
            self.wet(end);
        }
        self.note_touches([start.position, end.position], (!has_met).then_some(ahead.angle));
        wetting
    }

    /// Notes the pieces that are wet, and those on the `way`. Without an `angle` it did not go
    /// straight, and only its centre is swept.
    fn note_touches(&mut self, way: [Xy; 2], angle: Option<f32>) {
        let Workspace { nearby, layers, touching, .. } = &*self.workspace;
        // They are in the order of the pieces.
        let mut touching = touching.iter().peekable();
        let boxes = way.map(|at| self.extent.shifted(at));
        for (piece, (_, layer)) in nearby.pieces.iter().zip(layers) {
            let is_swept = || match angle {
                _ if !layer.rect.overlaps(boxes[0].union(boxes[1])) => false,
                Some(angle) => sweeps_through(self.shape, Xy::heading(angle), way, layer.rect),
                None => {
                    way[0] != way[1]
                        && layer.rect.is_crossed(way[0], way[1])
                        && !layer.rect.surrounds(way[1])
                }
            };
            if touching.next_if(|wet| (wet.pool, wet.rect) == (piece.pool, piece.rect)).is_some()
                || is_swept()
            {
                self.triggers.touch(piece, layer, boxes);
            }
        }
    }

    /// `rates` are those with which the tick began.
    fn make_wake(&mut self, wetting: &Wetting, rates: Twist) {
        let speed = wake_speed(self.hull, rates, &wetting.liquid);
        let Some(slab) = wetting.cut.filter(|_| speed != 0.0 && is_wake_due(self.environment))
        else {
            return;
        };
        let around = self.workspace.around(self.environment);
        let stern = self.body.motion.position.x
            + if speed > 0.0 { self.extent.left } else { self.extent.right };
        let point = Xy::new(stern, around.top_over(&slab, stern).0);
        let push = [2.0 * (wetting.liquid.area / self.extent.size().x), 0.2 * speed.abs()];
        self.triggers.disturb(EventKind::Wake { speed }, around.piece(&slab).pool, point, push);
        if slab.is_channel {
            self.triggers.plough(
                around.piece(&slab).pool,
                self.extent.shifted(self.body.motion.position),
                [0.5 * speed, 0.5 * push[0]],
            );
        }
    }
}
