//! Before carriers move: waking what they carry, and adding up what that weighs.

use std::ops::Range;

use super::Buffers;
use crate::base::math::{Moments, Rect, VOLUME_UNITS, Xy};
use crate::base::simd::{Engine, Kernel, Lanes, MAX_LANES, Record, Strided};
use crate::entity::context::TimeStep;
use crate::entity::context::may_carry;
use crate::entity::physics::rigid::Twist;
use crate::entity::state::Load;
use crate::entity::step::StepBuffers;
use crate::entity::store::Entities;
use crate::entity::store::bearings::Bearing;
use crate::fluid::liquid::LiquidDef;
use crate::fluid::pool::Pools;
use crate::fluid::vessel::{Beat, Vessel};
use crate::fluid::vessel::{Vessels, liquid_moments};

record! {
    /// A compartment with liquid in it.
    struct Flooded { rect: Rect<L>, axis: Xy<L>, volume: L, density: L }
}

const PAGE: usize = <Flooded as Record<f32>>::FIELDS * MAX_LANES;

/// All the compartments that are to be weighed, in pages of one vector. The kernel puts each one's mass in its place.
#[derive(Debug, Clone, Default)]
pub(super) struct Hollows {
    values: Vec<f32>,
    /// The index of each vessel, and which of these it has.
    owners: Vec<(u32, Range<usize>)>,
    count: usize,
}

impl Hollows {
    #[cfg_attr(optimised, inline(always))]
    fn at<L: Lanes>(&mut self, zero: L, place: usize) -> Strided<L, &mut [f32]> {
        let page = &mut self.values[place / MAX_LANES * PAGE..][..PAGE];
        Strided { zero, values: &mut page[place % MAX_LANES..], stride: MAX_LANES }
    }

    /// Finds the `liquid` of each vessel that `is_due`.
    fn weigh(
        &mut self,
        vessels: &mut Vessels,
        is_due: impl Fn(u32, &Vessel) -> bool,
        (pools, liquids): (&Pools, &[LiquidDef]),
        engine: Engine,
    ) {
        self.count = 0;
        self.owners.clear();
        for (index, vessel) in
            vessels.all.unordered().filter(|&(index, vessel)| is_due(index, vessel))
        {
            let first = self.count;
            for hollow in
                vessel.build.hollows.iter().filter(|hollow| pools.fill(hollow.pool).volume > 0)
            {
                let volume = (pools.fill(hollow.pool).volume as f64 / VOLUME_UNITS) as f32;
                let density =
                    liquids[usize::from(pools.table[hollow.pool].settings.liquid.index)].density;
                self.push(Flooded { rect: hollow.rect, axis: vessel.stance.axis, volume, density });
            }
            self.owners.push((index, first..self.count));
        }
        engine.run(&mut *self);
        for at in 0..self.owners.len() {
            let (index, places) = self.owners[at].clone();
            let mass =
                places.fold(Moments::default(), |sum, place| sum + self.at(0.0, place).get(0));
            if let Some(vessel) = vessels.all.get_mut(index) {
                vessel.liquid =
                    Some(Moments { first: vessel.stance.axis.unrotate(mass.first), ..mass });
            }
        }
    }

    #[inline]
    fn push(&mut self, flooded: Flooded) {
        if self.values.len() <= self.count / MAX_LANES * PAGE {
            self.values.resize(self.values.len() + PAGE, 1.0);
        }
        self.at(0.0, self.count).set(0, flooded);
        self.count += 1;
    }
}

impl Kernel for &mut Hollows {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        for first in (0..self.count).step_by(L::COUNT) {
            let mut fields = self.at(zero, first);
            let Flooded { rect, axis, volume, density } = fields.get(0);
            fields.set(0, liquid_moments(rect, axis, volume) * density);
        }
    }
}

impl Entities {
    pub fn load_carriers(
        &mut self,
        vessels: &mut Vessels,
        (pools, liquids): (&Pools, &[LiquidDef]),
        (engine, step, beat): (Engine, TimeStep, Beat),
        buffers: &mut StepBuffers,
    ) {
        let buffers = &mut buffers.riders;
        self.wake_cargo(&mut buffers.near);
        self.wake_riders(vessels, buffers);
        self.add_up_bearings(step, buffers);
        let is_due = |index, vessel: &Vessel| {
            vessel.liquid.is_none() || beat.is_now() && !self.is_asleep(index)
        };
        buffers.hollows.weigh(vessels, is_due, (pools, liquids), engine);
        for (index, vessel) in vessels.all.unordered() {
            let own = vessel.liquid.unwrap_or_default();
            let mass = Moments { first: vessel.stance.axis.rotate(own.first), ..own };
            let liquid = Load {
                mass,
                force: Xy::new(0.0, mass.area * step.gravity),
                torque: mass.first.x * step.gravity,
            };
            if vessel.stirs || vessel.build.is_unyielding {
                self.set_load(
                    index,
                    buffers.loads.get(index).map_or(liquid, |&(riders, _)| liquid + riders),
                );
            }
        }
    }

    /// Wakes what is attached to an entity that is awake, and lets go of what has lost its carrier.
    fn wake_cargo(&mut self, found: &mut Vec<u32>) {
        let is_due = |(index, bearing): &(u32, &Bearing)| match self.index(bearing.carrier) {
            Ok(carrier) => {
                bearing.is_attached() && self.is_asleep(*index) && !self.is_asleep(carrier)
            }
            Err(_) => true,
        };
        found.clear();
        found.extend(self.bearings.unordered().filter(is_due).map(|(index, _)| index));
        for index in found.drain(..) {
            if self.bearing(index).is_some() { self.wake(index) } else { self.let_go(index) }
        }
    }

    /// Finds the vessels that stir, and wakes all that might ride on them.
    fn wake_riders(
        &mut self,
        vessels: &mut Vessels,
        Buffers { order: stirring, near: woken, .. }: &mut Buffers,
    ) {
        let has_sleepers = self.awake() < self.len();
        for (index, vessel) in vessels.all.unordered_mut() {
            vessel.stirs = if vessel.build.is_unyielding {
                vessel.before != vessel.stance
            } else {
                !has_sleepers || !self.is_asleep(index)
            };
            stirring.extend((vessel.stirs && has_sleepers).then_some(index));
        }
        while let Some((index, vessel)) =
            stirring.pop().and_then(|index| Some((index, vessels.all.get(index)?)))
        {
            self.sleepers.query(vessel.reach, |_, other| {
                woken.extend(
                    may_carry((index, vessel), &self.entity(other), vessels).then_some(other),
                );
            });
            for other in woken.drain(..) {
                self.wake(other);
                if let Some(vessel) = vessels.all.get_mut(other) {
                    vessel.stirs = true;
                    stirring.push(other);
                }
            }
        }
    }

    fn add_up_bearings(
        &self,
        TimeStep { dt, gravity }: TimeStep,
        Buffers { loads, .. }: &mut Buffers,
    ) {
        loads.clear();
        for (_, bearing) in
            self.bearings.iter().filter(|(_, bearing)| !self.is_asleep(bearing.carrier.index()))
        {
            let (index, [mass, inertia]) = (bearing.carrier.index(), bearing.mass);
            let (carrier, shape) = (self.entity(index), self.shapes.get(index));
            let arm = carrier.stance().axis.rotate(bearing.anchor) - carrier.centre_offset(shape)
                + bearing.arm;
            let mut impulse = bearing.impulse;
            if carrier.hosting.is_some() && !bearing.is_attached() {
                // A host knows nothing of the rider's mass, so it gets only its own share of a blow.
                let weight = Twist {
                    linear: Xy::new(0.0, impulse.linear.y.between(0.0, mass * gravity * dt)),
                    angular: 0.0,
                };
                impulse = weight
                    + (impulse - weight) * (carrier.mass(shape) / (carrier.mass(shape) + mass));
            }
            let patch = Moments::patch(mass, arm, 0.0);
            let load = Load {
                mass: Moments { polar: patch.polar + inertia, ..patch },
                force: impulse.linear * dt.inverse(),
                torque: (arm.cross(impulse.linear) + impulse.angular) / dt,
            };
            let (sum, has_cargo) = loads.get(index).copied().unwrap_or_default();
            loads.insert(index, (sum + load, has_cargo || bearing.is_attached()));
        }
    }
}
