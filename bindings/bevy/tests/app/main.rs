//! The plugin in an app without a window.

#[cfg(feature = "avian2d")]
mod avian;
mod bodies;
mod levels;
#[cfg(feature = "render")]
mod render;
mod scenery;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_millpond::prelude::*;

#[derive(Resource, Deref, DerefMut)]
struct Heard<M: Message>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    let keep = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
        heard.extend(messages.read().cloned())
    };
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
}

/// Each update is then one tick.
fn start(mut app: App, plugin: LiquidPlugin) -> App {
    app.add_plugins(plugin).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    listen::<LiquidEvent>(&mut app);
    listen::<Refused>(&mut app);
    app.finish();
    app.cleanup();
    app.update();
    app
}

fn bare() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    app
}

/// With water 600 wide and 200 deep, whose surface is at y = 0.
fn with_pond(mut app: App) -> (App, Entity) {
    let pond = app.spawn((Pool::rectangle(600.0, 200.0), at(0.0, -100.0)));
    (app, pond)
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

trait Game {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn ticks(&mut self, count: u32);
    /// For what other threads do.
    fn wait_until(&mut self, is_done: impl Fn(&App) -> bool);
    fn of<C: Component>(&self, entity: Entity) -> &C;
    fn set(&mut self, entity: Entity, bundle: impl Bundle);
    fn liquids(&self) -> &Liquids;
    fn heard<M: Message>(&mut self) -> Vec<M>;
}

impl Game for App {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.update());
    }

    fn wait_until(&mut self, is_done: impl Fn(&App) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.update();
        }
    }

    fn of<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).expect("it has that component")
    }

    fn set(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    fn liquids(&self) -> &Liquids {
        self.world().resource()
    }

    fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>())
    }
}
