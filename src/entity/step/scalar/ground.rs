//! The solids around one upright body.

use crate::base::math::{Rect, Xy};
use crate::entity::context::Solids;
use crate::entity::context::{Bumper, Environment};
use crate::entity::physics::climb::{HANDHOLD, is_climb_due};
use crate::entity::physics::escape::way_out;
use crate::entity::physics::trace::{Path, Tracer};
use crate::entity::state::{Body, Entity, Swimmer};
use crate::entity::step::workspace::Workspace;

/// How an upright body meets solids.
#[derive(Clone, Copy)]
pub(super) struct Footwork<'a> {
    pub tracer: Tracer,
    round: bool,
    drops: bool,
    layers: u32,
    environment: &'a Environment<'a>,
}

impl<'a> Footwork<'a> {
    pub fn new(entity: &Entity, environment: &'a Environment<'a>) -> Self {
        let (round, layers) = (entity.tags.round, entity.tags.layers);
        Self {
            tracer: Tracer::new(entity.body.half, round),
            round,
            drops: entity.drops(),
            layers,
            environment,
        }
    }

    fn bumper(&self, body: &Body) -> Bumper {
        Bumper { origin: body.origin, half: body.half, round: self.round }
    }

    /// Gathers the liquid and the solids within `margin` of `body`.
    pub fn look(&self, body: &Body, margin: Xy, workspace: &mut Workspace) {
        let reach = body.rect().grown(margin);
        workspace.nearby.gather(&self.environment.fluid, body.origin, reach, self.layers);
        match self.environment.solids {
            Solids::Terrain => self.meet(body, reach, workspace),
            _ => self.look_for_solids(body, margin, workspace),
        }
    }

    fn meet(&self, body: &Body, reach: Rect, workspace: &mut Workspace) {
        let found = (&mut workspace.nearby.solids, body.origin.cover(reach));
        self.bumper(body).meet(found, self.environment, self.drops, &mut workspace.obstacles);
    }

    /// Gathers the solids alone.
    fn look_for_solids(&self, body: &Body, margin: Xy, workspace: &mut Workspace) {
        let (reach, solids) = (body.rect().grown(margin), &mut workspace.nearby.solids);
        solids.clear();
        self.environment.slices_in(body.origin.cover(reach), |slice| solids.push(slice));
        self.meet(body, reach, workspace);
    }

    /// The first of the solids in hand that `counts` and holds the body deeper than `depth`, `early`
    /// seconds before the tick ends.
    fn holder(
        &self,
        body: &Body,
        [depth, early]: [f32; 2],
        workspace: &Workspace,
        counts: impl Fn(bool) -> bool,
    ) -> Option<u32> {
        let (mut tracer, at) = (self.tracer, body.motion.position);
        tracer.lip = depth;
        let path = Path { from: at, to: at, early: [early; 2] };
        let mut solids = workspace.nearby.solids.iter().zip(workspace.obstacles.chunks(1));
        let found = solids.find(|(slice, one)| {
            counts(slice.moved.is_some()) && tracer.first_hit(*one, &path, false).1
        });
        found.map(|(slice, _)| slice.solid)
    }

    /// Moves a body out of any solid that it is in, unless it `is_crushed` by that. Returns whether it was in one.
    pub fn dig_out(&self, body: &mut Body, is_crushed: bool, workspace: &mut Workspace) -> bool {
        let at_start = [self.tracer.lip, self.environment.step.dt];
        if self.holder(body, at_start, workspace, |moves| !(moves && is_crushed)).is_none() {
            return false;
        }
        let start = body.motion.position;
        body.motion.position =
            way_out(self.environment, self.bumper(body), start, &mut workspace.outlines)
                .unwrap_or(start);
        body.follow_with_origin();
        true
    }

    /// The mover that a body is in as the tick ends. It need not be as deep as would bury it.
    pub fn crusher(&self, body: &Body, workspace: &Workspace) -> Option<u32> {
        self.holder(body, [0.5 * self.tracer.lip, 0.0], workspace, |moves| moves)
    }

    /// Lets a swimmer try for a bank. The solids in hand are then those within `margin` again.
    pub fn climb(
        &self,
        (body, swimmer): (&mut Body, &mut Swimmer),
        margin: Xy,
        workspace: &mut Workspace,
    ) {
        if is_climb_due(self.environment) && swimmer.wants_to_climb(body) {
            self.look_for_solids(
                body,
                Xy::new(2.0 * HANDHOLD, swimmer.highest_climb(body)),
                workspace,
            );
            swimmer.climb(body, self.tracer, &workspace.obstacles, self.environment.step.gravity);
            self.look_for_solids(body, margin, workspace);
        }
    }
}
