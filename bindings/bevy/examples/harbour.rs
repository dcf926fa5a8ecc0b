//! Crates and a boat of avian's fall into a harbour. With `--headless` it runs ten seconds, and reports.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_millpond::prelude::*;

fn main() {
    let mut app = App::new();
    if std::env::args().any(|argument| argument == "--headless") {
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .add_systems(Update, report.run_if(any_with_component::<Buoyant>));
    } else {
        app.add_plugins(DefaultPlugins).insert_resource(ClearColor(Color::srgb(0.75, 0.87, 0.95)));
    }
    app.add_plugins((PhysicsPlugins::default().with_length_unit(32.0), LiquidPlugin::default()))
        .insert_resource(Gravity(vec2(0.0, -400.0)))
        .add_systems(Startup, start)
        .add_systems(Update, (launch, announce))
        .add_observer(build_ground)
        .run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, LiquidView::default()));
    let corner = Transform::from_xyz(-448.0, 32.0, 0.0);
    commands.spawn((LiquidLevel::new(assets.load("harbour.toml")), corner));
}

fn block(size: Vec2, color: Color, place: Vec2) -> impl Bundle {
    let transform = Transform::from_translation(place.extend(0.0));
    (Collider::rectangle(size.x, size.y), Sprite::from_color(color, size), transform)
}

/// The level's solids hold its water. avian's bodies need colliders there too.
fn build_ground(_: On<Add, Twin<LiquidLevel>>, liquids: Res<Liquids>, mut commands: Commands) {
    for corners in liquids.solid_corners() {
        let (rect, stone) =
            (Rect::from_corners(corners[0], corners[2]), Color::srgb(0.4, 0.37, 0.35));
        commands.spawn((RigidBody::Static, block(rect.size(), stone, rect.center())));
    }
}

fn launch(_: Single<(), Added<Twin<LiquidLevel>>>, mut commands: Commands) {
    for (name, size, place, density) in [
        ("boat", vec2(160.0, 28.0), vec2(-120.0, 0.0), 0.3),
        ("cargo", vec2(32.0, 32.0), vec2(-110.0, 120.0), 0.8),
        ("crate", vec2(64.0, 32.0), vec2(120.0, 200.0), 0.5),
        ("anvil", vec2(32.0, 24.0), vec2(220.0, 300.0), 4.0),
    ] {
        let color = Color::hsl(30.0, 0.6, 0.6 - 0.1 * density);
        let body = (RigidBody::Dynamic, ColliderDensity(density), block(size, color, place));
        commands.spawn((Name::new(name), body, Buoyant::default()));
    }
}

fn announce(mut events: MessageReader<LiquidEvent>, names: Query<&Name>) {
    for event in events.read().filter(|event| event.kind == EventKind::Enter) {
        if let Some(name) = event.body.and_then(|body| names.get(body).ok()) {
            println!("the {name} is in the water at x = {:.0}", event.position.x);
        }
    }
}

fn report(
    bodies: Query<(&Name, &Immersion)>,
    mut ticks: Local<u32>,
    mut exit: MessageWriter<AppExit>,
) {
    *ticks += 1;
    if *ticks == 640 {
        for (name, immersion) in &bodies {
            println!("{name}: {:.0}% under water", 100.0 * immersion.0);
        }
        exit.write(AppExit::Success);
    }
}
