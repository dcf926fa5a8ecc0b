//! The plugin, and the order of one tick.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use millpond::{Frame, WorldDef};

use crate::liquids::Liquids;
use crate::messages::{self, LiquidEvent, Refused};
use crate::pool::Pool;
use crate::solid::Solid;
use crate::{body, hosted, level, twin};

/// The stages of one tick, in order. They run in `FixedPostUpdate`, or the schedule given to [`LiquidPlugin::new`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LiquidSystems {
    /// Where a physics engine writes each [`Hosted`](crate::Hosted).
    First,
    /// Tells the world what has come, moved or changed.
    Prepare,
    /// Steps the world.
    Step,
    /// Writes components and messages.
    Writeback,
    /// Where a physics engine applies each [`LiquidForce`](crate::LiquidForce).
    Last,
}

/// Simulates liquid. Add it after Bevy's own plugins.
///
/// [`Liquids`] is made as the app starts to run, at the rate that `Time<Fixed>` has then.
///
/// # Panics
/// Then, if the rate, the gravity or the scale is out of range.
#[derive(Debug, Clone)]
pub struct LiquidPlugin {
    schedule: InternedScheduleLabel,
    pixels_per_meter: f32,
    gravity: Option<f32>,
    free_liquid: bool,
}

impl Default for LiquidPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl LiquidPlugin {
    /// Takes one tick each time that `schedule` runs. With avian2d, it must be avian's schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            pixels_per_meter: 1.0,
            gravity: None,
            free_liquid: false,
        }
    }

    /// For a game whose transforms are in metres: how many of millpond's pixels one is. Ripples, splashes and
    /// swimmers suit about 32. By default Bevy's unit is the pixel.
    #[must_use]
    pub fn with_pixels_per_meter(self, pixels_per_meter: f32) -> Self {
        Self { pixels_per_meter, ..self }
    }

    /// Downwards, in Bevy's units. By default it is avian2d's `Gravity` if there is one, or else 400 px/s².
    #[must_use]
    pub fn with_gravity(self, gravity: f32) -> Self {
        Self { gravity: Some(gravity), ..self }
    }

    /// Has only solids hold liquid, so that it runs along the ground and collects in hollows.
    #[must_use]
    pub fn with_free_liquid(self, free_liquid: bool) -> Self {
        Self { free_liquid, ..self }
    }

    fn start(&self, world: &mut World) -> millpond::Result<()> {
        let gravity = self.gravity;
        #[cfg(feature = "avian2d")]
        let gravity = gravity.or(crate::avian::gravity(world.get_resource()));
        let frame = Frame::meters(self.pixels_per_meter);
        let mut def = WorldDef::default().free_liquid(self.free_liquid);
        def.gravity = gravity.map_or(def.gravity, |gravity| frame.length_to_world(gravity));
        def.tick_rate = tick_rate(world.resource());
        let liquids = Liquids::new(millpond::World::new(def)?, frame)?;
        world.insert_resource(liquids);
        Ok(())
    }
}

fn tick_rate(time: &Time<Fixed>) -> u32 {
    time.timestep().as_secs_f64().recip().round() as u32
}

fn step(mut liquids: ResMut<Liquids>, time: Res<Time<Fixed>>) {
    let (own, fixed) = (liquids.def().tick_rate, tick_rate(&time));
    if own != fixed {
        warn_once!(
            "the liquid ticks at {own} Hz, and Time<Fixed> at {fixed}: set it before the app runs"
        );
    }
    liquids.step();
}

impl Plugin for LiquidPlugin {
    fn build(&self, app: &mut App) {
        use LiquidSystems::{First, Last, Prepare, Step, Writeback};

        let prepare = (
            twin::mirror::<Solid>,
            twin::mirror::<Pool>,
            body::mirror,
            body::steer,
            body::push,
            hosted::send_poses,
        );
        let writeback = (body::write_back, hosted::write_back, messages::write_events);
        app.init_resource::<hosted::Astray>()
            .add_message::<LiquidEvent>()
            .add_message::<Refused>()
            .add_observer(twin::forget::<Solid>)
            .add_observer(twin::forget::<Pool>)
            .add_observer(twin::forget::<body::Buoyant>)
            .add_observer(hosted::release)
            .add_observer(hosted::dry)
            .add_observer(body::stop_steering)
            .configure_sets(self.schedule, (First, Prepare, Step, Writeback, Last).chain())
            .add_systems(self.schedule, prepare.chain().in_set(Prepare))
            .add_systems(self.schedule, (step.in_set(Step), writeback.chain().in_set(Writeback)));

        if app.is_plugin_added::<AssetPlugin>() {
            level::register(app);
            app.add_systems(
                self.schedule,
                level::mirror.in_set(Prepare).before(twin::mirror::<Solid>),
            );
        }
        #[cfg(feature = "avian2d")]
        {
            use avian2d::prelude::PhysicsSystems;

            use crate::avian;
            let all = (First, Prepare, (Step, Writeback, Last).run_if(avian::is_running));
            let between = all.after(PhysicsSystems::Prepare).before(PhysicsSystems::StepSimulation);
            let read = (avian::copy_shapes, avian::copy_poses).chain();
            app.configure_sets(self.schedule, between)
                .add_observer(avian::release::<avian2d::prelude::RigidBody>)
                .add_observer(avian::release::<body::Buoyant>)
                .add_systems(self.schedule, (read.in_set(First), avian::apply_forces.in_set(Last)));
        }
        #[cfg(feature = "render")]
        crate::render::register(app);
    }

    fn finish(&self, app: &mut App) {
        self.start(app.world_mut()).unwrap_or_else(|error| panic!("LiquidPlugin: {error}"));
    }
}
