//! One tick of a hull, whether the world moves it or a host does.

use crate::EventKind;
use crate::entity::context::{Environment, Gathered, Room, Surroundings, TimeStep};
use crate::entity::physics::buoyancy::{hosted_lift, hull_rates};
use crate::entity::physics::displacement::{Displacement, WetParts};
use crate::entity::physics::escape::{is_hull_buried, way_out};
use crate::entity::physics::report::Reports;
use crate::entity::physics::rest::count_still;
use crate::entity::physics::rigid::{Travel, Twist};
use crate::entity::physics::strides::{plunge_strides, substeps};
use crate::entity::physics::sweep::sweeps_through;
use crate::entity::physics::triggers::Passage;
use crate::entity::physics::wake::{is_wake_due, wake_speed};
use crate::entity::physics::wet_area::Outline;
use crate::entity::state::{Body, Corners, Coupling, Entity, Hosting, Hull, HullShape, Motion};
use crate::entity::step::lanes::Tally;
use crate::entity::step::workspace::Workspace;
use crate::math::{Area, Rect, Xy};
use crate::simd::Lanes;

/// Returns whether it has come to rest.
pub(super) fn step(
    entity: &mut Entity,
    shape: &HullShape,
    environment: &Environment<'_>,
    workspace: &mut Workspace,
    (reports, tally): (&mut Reports, &mut Tally),
) -> bool {
    let Entity { body, coupling, tags, hull: Some(hull), hosting, swimmer } = entity else {
        return false;
    };
    if hosting.is_none() {
        dig_out(body, (shape, hull.turning.angle), environment, &mut workspace.outlines);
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
    workspace.nearby.gather(&environment.waters, body.origin, reach, tags.layers);
    let extent = shape.bounds_at(ahead.angle);
    let outline = Outline::boxed(extent.shifted(ahead.position));
    workspace.flatten(&outline, environment);

    let mut passage = Passage::new(
        (body, tags),
        (hull.splash_speed, body.motion.wet > 0.0),
        environment,
        reports,
    );
    if let Some(swimmer) = swimmer {
        workspace.observe(swimmer, (*coupling, &outline), environment, &mut passage);
    }
    let mut voyage = Voyage {
        body,
        coupling: *coupling,
        hull,
        shape,
        extent,
        environment,
        workspace,
        passage: &mut passage,
    };
    let wetting = match hosting {
        Some(hosting) => voyage.weigh(hosting, from),
        None => voyage.sail(extent.shifted(from).union(extent.shifted(ahead.position))),
    };
    voyage.make_wake(&wetting, start.rates);
    tally.hull_parts += shape.geometry.len();
    tally.wet_parts += wetting.parts.count(shape.geometry.len(), 1);
    tally.floating_hulls += usize::from(wetting.liquid.area > 0.0);

    let is_at_rest = workspace.is_at_rest(body, outline.rect(), environment);
    body.motion.clear_ticks =
        workspace.finish(&mut passage, &outline, extent.shifted(body.motion.position));
    is_at_rest
}

fn dig_out(
    body: &mut Body,
    (shape, angle): (&HullShape, f32),
    environment: &Environment<'_>,
    outlines: &mut Vec<Rect>,
) {
    let (terrain, position) = (environment.waters.terrain, body.motion.position);
    if is_hull_buried(terrain, body.origin, shape, position, angle) {
        let bounds = shape.bounds_at(angle);
        let free =
            way_out(terrain, body.origin, [position + bounds.middle(), bounds.half()], outlines);
        body.motion.position = free.map_or(position, |free| free - bounds.middle());
        body.follow_with_origin();
    }
}

/// What a hull has in the liquid at one pose. The pieces that are wet are in the workspace.
struct Wetting {
    liquid: Displacement,
    parts: WetParts,
    /// The last room whose surface it cuts.
    cut: Option<Room>,
}

struct Voyage<'a, 'b> {
    body: &'a mut Body,
    coupling: Coupling,
    hull: &'a mut Hull,
    shape: &'a HullShape,
    /// The upright box around it, from its centre of mass.
    extent: Rect,
    environment: &'a Environment<'a>,
    workspace: &'a mut Workspace,
    passage: &'a mut Passage<'b>,
}

impl Voyage<'_, '_> {
    fn travel(&self) -> Travel {
        Travel::of(&self.body.motion, self.hull.turning)
    }

    fn wet(&mut self, at: Travel) -> Wetting {
        let Workspace { nearby, layers, touching, .. } = self.workspace;
        let (around, placed) = (
            Gathered { waters: &self.environment.waters, nearby },
            self.shape.placed(at, self.coupling),
        );
        let mut wetting =
            Wetting { liquid: Displacement::default(), parts: WetParts::NONE, cut: None };
        touching.clear();
        for (room, _) in layers.iter() {
            let found = wetting.liquid.add_room(
                &placed,
                (&around, room),
                &mut Corners::default(),
                &mut wetting.parts,
            );
            touching.extend(found.is_wet.then(|| around.piece(room)));
            wetting.cut = found.cuts_surface.then_some(*room).or(wetting.cut);
        }
        wetting
    }

    /// Works out the force on a hosted hull, which has been swept `from` somewhere.
    fn weigh(&mut self, hosting: &mut Hosting, from: Xy) -> Wetting {
        let (at, own) = (self.travel(), (&self.shape.properties, self.hull.angular_drag));
        let wetting = self.wet(at);
        let lift = hosted_lift(
            own,
            (at.rates, self.extent.half().x * 2.0),
            &wetting.liquid,
            self.environment.step,
        );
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
        (1..count).for_each(|_| _ = self.substep(step.divided(count)));
        let wetting = self.substep(step.divided(count));
        let (fastest, wait) =
            (self.travel().fastest(self.body.half.x), self.environment.half_second());
        self.body.motion.still_ticks =
            count_still(self.body.motion.still_ticks, fastest, wait.into());
        wetting
    }

    fn substep(&mut self, step: TimeStep) -> Wetting {
        let (start, properties, origin) = (self.travel(), &self.shape.properties, self.body.origin);
        let ahead = start.coasted(step.dt);
        let wetting = self.wet(ahead);
        let (rates, response) = hull_rates(
            (self.hull, properties),
            (start.rates, self.body.motion.wet),
            &wetting.liquid,
            step,
        );
        let (setting_out, ground) =
            (Travel { rates: rates.tidied(), ..start }, (self.environment.waters.terrain, origin));
        let (mut end, has_met) =
            self.workspace.contacts.advance((self.shape, &response), setting_out, ground, step.dt);
        if !origin.rect(Area::WORLD).holds(end.position) {
            end = Travel {
                position: origin.rect(Area::WORLD).nearest(end.position),
                rates: Twist::default(),
                ..end
            };
        }
        let wet = wetting.liquid.share_of(properties.area);
        self.body.motion =
            Motion { position: end.position, velocity: end.rates.linear, wet, ..self.body.motion };
        self.hull.turning = end.turning();
        // A solid may have kept it from the liquid that it was heading for.
        if has_met && self.workspace.touching.iter().any(|piece| self.passage.would_enter(piece)) {
            self.wet(end);
        }
        self.note_touches([start.position, end.position], (!has_met).then_some(ahead.angle));
        wetting
    }

    /// Notes the pieces that are wet, and those on the `way`. Without an `angle` it did not go
    /// straight, and only its centre is swept.
    fn note_touches(&mut self, way: [Xy; 2], angle: Option<f32>) {
        let Workspace { nearby, layers, touching, .. } = &*self.workspace;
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
            if touching.iter().any(|wet| (wet.pool, wet.rect) == (piece.pool, piece.rect))
                || is_swept()
            {
                self.passage.touch(piece, layer, boxes);
            }
        }
    }

    /// `rates` are those with which the tick began.
    fn make_wake(&mut self, wetting: &Wetting, rates: Twist) {
        let speed = wake_speed(self.hull, rates, &wetting.liquid);
        let Some(room) = wetting.cut.filter(|_| speed != 0.0 && is_wake_due(self.environment))
        else {
            return;
        };
        let around = self.workspace.around(self.environment);
        let stern = self.body.motion.position.x
            + if speed > 0.0 { self.extent.left } else { self.extent.right };
        let (point, draught) = (
            Xy::new(stern, around.top_over(&room, stern).0),
            wetting.liquid.area / self.extent.size().x,
        );
        self.passage.disturb(
            EventKind::Wake { speed },
            around.piece(&room).pool,
            point,
            [2.0 * draught, 0.2 * speed.abs()],
        );
    }
}
