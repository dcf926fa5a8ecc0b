//! One tick of an upright box or circle, or of a swimmer.

use super::ground::Footwork;
use crate::base::math::{Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::context::{Environment, Layer, Slab, TimeStep};
use crate::entity::def::SPLASH_SPEED;
use crate::entity::physics::buoyancy::upright_velocity;
use crate::entity::physics::report::Reports;
use crate::entity::physics::rest::count_still;
use crate::entity::physics::slide::{Passage, Slid, slide};
use crate::entity::physics::strides::{MOST_SUBSTEPS, STRIDE, is_soft_entry, substeps};
use crate::entity::physics::submersion::{Medium, Submersion};
use crate::entity::physics::trace::Tracer;
use crate::entity::physics::triggers::Triggers;
use crate::entity::physics::wet_area::UprightShape;
use crate::entity::state::{Body, Coupling, Entity, Motion, Swimmer};
use crate::entity::step::workspace::Workspace;

/// Returns whether it has come to rest.
pub(super) fn step(
    entity: &mut Entity,
    environment: &Environment,
    workspace: &mut Workspace,
    reports: &mut Reports,
) -> bool {
    let (footwork, mut margin) =
        (Footwork::new(entity, environment), Xy::both(environment.margin()));
    footwork.look(&entity.body, margin, workspace);
    if footwork.dig_out(&mut entity.body, entity.tags.is_crushed(), workspace) {
        footwork.look(&entity.body, margin, workspace);
    }
    let start = entity.outline(None);
    workspace.flatten(&start, environment);

    let Entity { body, coupling, tags, swimmer, .. } = entity;
    let mut pieces = workspace.nearby.pieces.iter().zip(&workspace.layers);
    let is_wet = pieces.any(|(piece, (_, layer))| !piece.triggers && start.touches(layer.rect));
    let mut triggers = Triggers::new((body, tags), (SPLASH_SPEED, is_wet), environment, reports);
    if let Some(swimmer) = swimmer {
        workspace.observe(swimmer, (*coupling, &start), environment, &mut triggers);
        footwork.climb((body, swimmer), margin, workspace);
        swimmer.take_off(&mut body.motion.velocity);
    }
    let route = loop {
        let (coupling, swimmer, tracer) = (*coupling, swimmer.as_ref(), footwork.tracer);
        let route =
            Planner { body, coupling, tracer, start, swimmer, environment, workspace }.plan();
        let farthest = route.farthest;
        if farthest.x < margin.x && farthest.y < margin.y {
            break route;
        }
        margin = margin + farthest * 2.0;
        footwork.look(body, margin, workspace);
        workspace.flatten(&start, environment);
    };
    let still_ticks =
        count_still(body.motion.still_ticks, route.end.velocity, environment.half_second());
    body.motion = Motion { still_ticks, ..route.end };
    swimmer.iter_mut().for_each(|swimmer| swimmer.land(&route.slid));
    if route.is_jammed || triggers.is_crushed() {
        triggers.note_crusher(footwork.crusher(body, workspace), body.motion.position);
    }

    note_touches(&route, body.half, workspace, &mut triggers);
    let is_at_rest = workspace.is_at_rest(body, start.rect(), environment);
    body.motion.clear_ticks = workspace.finish(&mut triggers, &start, body.rect());
    is_at_rest
}

fn note_touches(route: &Route, half: Xy, workspace: &mut Workspace, triggers: &mut Triggers) {
    let pieces =
        workspace.nearby.pieces.iter().zip(workspace.layers.iter().map(|(_, layer)| layer));
    for leg in route.points[..=route.substeps].windows(2) {
        for (piece, layer) in pieces.clone() {
            if layer.rect.grown(half).is_crossed(leg[0], leg[1]) {
                triggers.touch(piece, layer, [leg[0], leg[1]].map(|at| Rect::around(at, half)));
            }
        }
    }
    let touching = pieces.filter(|(_, layer)| layer.rect.grown(half).surrounds(route.end.position));
    workspace.touching.clear();
    workspace.touching.extend(touching.map(|(piece, _)| piece));
}

/// Where a tick takes a body, and by which points.
struct Route {
    end: Motion,
    /// The last substep.
    slid: Slid,
    is_jammed: bool,
    /// Its centre at the start, and after each substep.
    points: [Xy; MOST_SUBSTEPS + 1],
    substeps: usize,
    /// How far along each axis it looked for solids, in any try.
    farthest: Xy,
}

impl Route {
    fn take(&mut self, (end, slid, passage): (Motion, Slid, Passage)) {
        let Rect { left, top, right, bottom } = passage.swept.shifted(self.points[0].scaled(-1.0));
        self.farthest.x = self.farthest.x.at_least(-left).at_least(right);
        self.farthest.y = self.farthest.y.at_least(-top).at_least(bottom);
        (self.end, self.slid, self.is_jammed) = (end, slid, self.is_jammed | passage.is_jammed);
    }
}

struct Planner<'a> {
    body: &'a Body,
    coupling: Coupling,
    tracer: Tracer,
    start: UprightShape,
    swimmer: Option<&'a Swimmer>,
    environment: &'a Environment<'a>,
    workspace: &'a Workspace,
}

impl Planner<'_> {
    /// One whole step, unless that would stride across the surface.
    fn plan(&self) -> Route {
        let (start, step) = (self.body.motion, self.environment.step);
        let whole @ (end, slid, _) =
            self.advance(&start, &self.submersion(start.position), step, 0.0);
        let (points, farthest) = ([start.position; _], Xy::default());
        let mut route = Route { end, slid, is_jammed: false, points, substeps: 1, farthest };
        route.take(whole);
        route.points[1] = end.position;
        let Some(strides) = self.strides(start.position, end.position) else { return route };

        (route.end, route.substeps) = (start, substeps(strides));
        let step = step.divided(route.substeps);
        for substep in 1..=route.substeps {
            let (from, wet) = (route.end, self.submersion(route.end.position));
            let early = step.dt * (route.substeps - substep) as f32;
            route.take(self.advance(&from, &wet, step, early));
            if !wet.acts()
                && let Some(below) = self.landing(from.position, route.end.position)
            {
                route.take(self.advance(&from, &below, step, early));
            }
            route.points[substep] = route.end.position;
        }
        route
    }

    /// The layers that can lift the body, each with where its centre would touch them.
    fn lifting(&self) -> impl Iterator<Item = (&Slab, &Layer, Rect)> {
        let layers = self.workspace.layers.iter();
        let lifting = layers.filter(|(slab, _)| slab.pool.density * self.coupling.buoyancy > 0.0);
        lifting.map(|(slab, layer)| (slab, layer, layer.rect.grown(self.body.half)))
    }

    /// How many strides a step is, if it enters liquid or plunges through its surface.
    fn strides(&self, from: Xy, to: Xy) -> Option<f32> {
        let (half, way, path) = (self.body.half, (to - from).abs(), Rect::spanning(from, to));
        let down = way.y / (STRIDE * half.y);
        if !self.lifting().any(|(.., reach)| reach.surrounds(from)) {
            let enters = self.lifting().any(|(slab, _, reach)| {
                reach.is_crossed(from, to)
                    && !is_soft_entry(self.body, slab.pool.density * self.coupling.buoyancy, way)
            });
            return enters.then(|| down.at_least(way.x / half.x));
        }
        let breaks_surface = |(_, layer, reach): (_, &Layer, Rect)| {
            reach.overlaps(path) && path.top < layer.rect.top + half.y
        };
        (way.y > half.y && self.lifting().any(breaks_surface)).then_some(down)
    }

    fn submersion(&self, centre: Xy) -> Submersion {
        let (around, layers) = (self.workspace.around(self.environment), &self.workspace.layers);
        Submersion::of(&UprightShape { centre, ..self.start }, self.coupling, &around, layers)
    }

    /// The liquid that a dry body would drop into, so that it can slow in time to land on it.
    fn landing(&self, from: Xy, to: Xy) -> Option<Submersion> {
        let below =
            self.lifting().filter(|(.., reach)| from.y <= reach.top && reach.is_crossed(from, to));
        let (slab, layer, reach) = below.min_by(|a, b| a.2.top.total_cmp(&b.2.top))?;
        let (outline, around) =
            (UprightShape { centre: from, ..self.start }, self.workspace.around(self.environment));
        let medium = Medium::under(&outline, self.coupling, &around, (slab, layer));
        Some(Submersion {
            share: 0.0,
            reach: ((from.y - reach.top) * outline.per_size.y).at_most(-1e-9),
            medium,
        })
    }

    /// A step that ends `early` seconds before the tick does.
    fn advance(
        &self,
        motion: &Motion,
        wet: &Submersion,
        step: TimeStep,
        early: f32,
    ) -> (Motion, Slid, Passage) {
        let solid = (self.body.density, self.start.per_size);
        let velocity = match self.swimmer {
            Some(swimmer) => swimmer.velocity(motion, solid, wet, step),
            None => upright_velocity(motion, solid, wet, true, step),
        };
        let (obstacles, sliding) =
            (&self.workspace.obstacles[..], (self.tracer, self.swimmer.is_some()));
        let (slid, passage) =
            slide(obstacles, [motion.position, velocity], sliding, [step.dt, early]);
        (
            Motion { position: slid.position, velocity: slid.velocity, wet: wet.share, ..*motion },
            slid,
            passage,
        )
    }
}
