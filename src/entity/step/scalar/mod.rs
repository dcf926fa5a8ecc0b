//! One tick of one entity, among any liquid and solids. This is the definition.

mod ground;
mod hull;
mod upright;

use super::tally::Tally;
use super::workspace::Workspace;
use crate::base::math::Rect;
use crate::entity::context::{Environment, Gathered};
use crate::entity::physics::report::{Outcome, Reports};
use crate::entity::physics::rest::is_undisturbed;
use crate::entity::physics::soak;
use crate::entity::physics::submersion::Submersion;
use crate::entity::physics::swim::Depth;
use crate::entity::physics::triggers::Triggers;
use crate::entity::physics::wet_area::UprightShape;
use crate::entity::state::Motion;
use crate::entity::state::{Body, Coupling, Entity, HullShape, Swimmer};

/// Moves an entity by one tick, reports its events, and asks for sleep when it has settled.
pub(super) fn step(
    entity: &mut Entity,
    shape: Option<&HullShape>,
    environment: &Environment,
    workspace: &mut Workspace,
    reports: &mut Reports,
) -> Tally {
    let mut tally = Tally { scalar_entities: 1, ..Tally::default() };
    if entity.tags.is_fixed() {
        if environment.may_sleep {
            reports.add(entity.tags.index, Outcome::Sleep);
        }
        return tally;
    }
    let is_at_rest = match shape {
        Some(shape) => hull::step(entity, shape, environment, workspace, (reports, &mut tally)),
        None => upright::step(entity, environment, workspace, reports),
    };
    let mut is_near_a_stream = false;
    if !environment.fluid.flow.streams.is_empty() {
        let found = soak::soaking(
            entity.body.origin,
            entity.bounds(shape),
            entity.tags.layers,
            environment,
        );
        soak::push(entity, shape, &found, environment);
        is_near_a_stream = found.is_near;
    }
    if is_at_rest && !is_near_a_stream {
        ask_for_sleep(entity, environment, reports);
    }
    entity.body.follow_with_origin();
    tally
}

/// For one that nothing around disturbs.
pub(super) fn ask_for_sleep(entity: &Entity, environment: &Environment, reports: &mut Reports) {
    let Motion { still_ticks, clear_ticks, .. } = entity.body.motion;
    if environment.may_sleep
        && still_ticks >= environment.half_second()
        && clear_ticks == 0.0
        && entity.swimmer.is_none_or(|swimmer| swimmer.is_idle())
    {
        reports.add(entity.tags.index, Outcome::Sleep);
    }
}

impl Workspace {
    fn around<'a>(&'a self, environment: &'a Environment) -> Gathered<'a> {
        Gathered { fluid: &environment.fluid, nearby: &self.nearby }
    }

    /// Finds the liquid in each piece that has been gathered, as `outline` feels it.
    fn flatten(&mut self, outline: &UprightShape, environment: &Environment) {
        let around = Gathered { fluid: &environment.fluid, nearby: &self.nearby };
        self.layers.clear();
        self.layers.extend(around.layers(outline.centre.x, outline.half.x));
    }

    /// Updates a swimmer from where `outline` is, and reports what that calls for.
    fn observe(
        &self,
        swimmer: &mut Swimmer,
        (coupling, outline): (Coupling, &UprightShape),
        environment: &Environment,
        triggers: &mut Triggers,
    ) {
        let (around, mut depth) = (self.around(environment), Depth::default());
        self.layers.iter().for_each(|(_, layer)| depth.add(outline, layer.rect));
        let flow = Submersion::of(outline, coupling, &around, &self.layers).flow();
        let news = swimmer.observe(&depth, flow, 2.0 * outline.half.y);
        let touched = self.layers.iter().find(|(_, layer)| outline.touches(layer.rect));
        triggers.tell(swimmer, news, touched.map(|(slab, _)| around.piece(slab)), outline.centre);
    }

    /// Whether `body` has been still for long enough, with no surface moving near `rect`.
    fn is_at_rest(&self, body: &Body, rect: Rect, environment: &Environment) -> bool {
        environment.may_sleep
            && body.motion.still_ticks >= environment.half_second()
            && is_undisturbed(rect, self.around(environment), &self.layers, environment)
    }

    /// Reports the Exits, now that the box around the entity is `rect`.
    /// `sounded` is the outline whose layers were found. Returns its new count of ticks clear.
    fn finish(&mut self, triggers: &mut Triggers, sounded: &UprightShape, rect: Rect) -> f32 {
        let with_triggers = self.touching.iter().filter(|piece| piece.triggers);
        let touches = with_triggers.fold(0, |set, piece| set | piece.liquid.bit());
        triggers.finish(touches, sounded, rect, &mut self.nearby)
    }
}
