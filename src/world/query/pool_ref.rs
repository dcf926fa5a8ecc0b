//! What can be read of one pool.

use crate::base::math::{EDGE, Origin, Rect, VOLUME_UNITS, to_px};
use crate::base::simd::Lanes;
use crate::base::{EntityId, PoolId, limits};
use crate::fluid::pool::{Fill, Pool, PoolSettings};
use crate::fluid::vessel::Interior;
use crate::terrain::SolidDef;
use crate::world::World;

/// A view of one pool, compartment or channel. See [`World::pool`].
#[derive(Clone, Copy)]
pub struct PoolRef<'w> {
    pub(super) world: &'w World,
    pub(super) id: PoolId,
    pub(super) pool: &'w Pool,
    pub(super) fill: &'w Fill,
}

brief_debug!(PoolRef<'_>, |it| { id: it.id, name: it.name(), level: it.level() });

impl<'w> PoolRef<'w> {
    /// Its id.
    pub fn id(&self) -> PoolId {
        self.id
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&'w str> {
        self.world.state.pools.names.name(self.id.index())
    }

    /// Its liquid, ripples, waves and current.
    pub fn settings(&self) -> PoolSettings {
        self.pool.settings
    }

    /// The entity that it is a compartment of. Its place and its size are then those of the upright box around it.
    pub fn entity(&self) -> Option<EntityId> {
        self.fill.hull.map(|index| self.world.state.entities.id_at(index))
    }

    /// Where the corners of a compartment are now, clockwise from its own top left, in px.
    pub fn corners(&self) -> Option<[[f32; 2]; 4]> {
        self.interior().map(|interior| interior.corners().map(Into::into))
    }

    /// The box around a compartment, or around all that a channel's liquid can reach.
    fn bounds(&self) -> Option<Rect> {
        let channel = self
            .world
            .state
            .channels
            .get(self.id.index())
            .map(|channel| Origin::default().rect(channel.bounds()));
        channel.or_else(|| Some(self.interior()?.bounds))
    }

    fn interior(&self) -> Option<Interior> {
        self.world.fluid().interior(self.id.index(), Origin::default())
    }

    /// Its leftmost x, and the y of its rest surface as it was drawn, in px.
    pub fn position(&self) -> [f32; 2] {
        let own = [to_px(self.pool.shape.bounds.left), to_px(self.pool.shape.rest)];
        self.bounds().map_or(own, |bounds| [bounds.left, bounds.top])
    }

    /// Its greatest width, and its depth below [`position`](Self::position), in px.
    pub fn size(&self) -> [f32; 2] {
        let own = [
            to_px(self.pool.shape.bounds.width()),
            to_px(self.pool.shape.bounds.bottom - self.pool.shape.rest),
        ];
        self.bounds().map_or(own, |bounds| bounds.size().into())
    }

    /// The y of its surface without ripples or swell, in px. When it is dry, that of its floor. A channel has
    /// only the lowest point of the surface that it began with.
    pub fn level(&self) -> f32 {
        self.interior().map_or(self.fill.level as f32, |interior| interior.level)
    }

    /// The left and right ends of its surface, in px. Parts of it may lie under a ceiling.
    pub fn surface_span(&self) -> [f32; 2] {
        let span = self.world.state.pools.surface_span(self.id.index());
        self.interior()
            .map_or([to_px(span.left), to_px(span.right)], |Interior { bounds, .. }| {
                [bounds.left, bounds.right]
            })
    }

    /// In px². It is a whole number of [`Ledger::UNITS`](crate::Ledger::UNITS).
    pub fn volume(&self) -> f64 {
        self.fill.volume as f64 / VOLUME_UNITS
    }

    /// The px² that it holds up to its ceiling or rim, or with neither to the top of the world.
    pub fn capacity(&self) -> f64 {
        self.pool.shape.capacity() as f64 / VOLUME_UNITS
    }

    /// The y of its ceiling or rim, in px. `None` if it can rise for ever.
    pub fn top(&self) -> Option<f32> {
        let own = Some(self.pool.shape.bounds.top).filter(|&top| top > -EDGE).map(to_px);
        self.interior().map(|interior| interior.bounds.top).or(own)
    }

    /// Whether it has a ceiling all along its top, and no rim.
    pub fn is_sealed(&self) -> bool {
        self.pool.shape.is_sealed()
    }

    /// The floor, walls and lid of its [`basin`](crate::PoolDef#structfield.basin), if it has one.
    pub fn walls(&self) -> impl Iterator<Item = SolidDef> + use<> {
        self.pool.shape.walls().map(SolidDef::covering)
    }

    /// The ripple columns that it has room for.
    pub fn columns(&self) -> usize {
        self.pool.shape.columns(&self.pool.settings)
    }

    /// Whether its physical ripples or its level are on the move.
    pub fn is_awake(&self) -> bool {
        let channels = &self.world.state.channels;
        self.world.ripples.is_awake(&self.fill.run)
            || self.fill.arrived != 0
            || channels
                .get(self.id.index())
                .is_some_and(|channel| !channels.is_calm(channel, channel.ends))
            || self.world.state.hydraulics.is_unsettled(self.id.index())
    }

    /// The substeps that a channel took in the last tick that it was awake. Any other pool takes one.
    pub fn substeps(&self) -> u32 {
        self.world.state.channels.get(self.id.index()).map_or(1, |channel| channel.substeps)
    }

    /// The farthest that its physical ripples are from its level, in px.
    pub fn max_ripple(&self) -> f32 {
        self.world.ripples.tallest(&self.fill.run).at_most(limits::RIPPLE_HEIGHT)
    }
}
