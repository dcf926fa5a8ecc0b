//! Plots a dam break in a channel over Ritter's exact solution.
//!
//! `cargo run --example dam_break > docs/dam-break.svg`

use millpond::{ChannelDef, World, WorldDef};

const DEPTH: f32 = 100.0;
const REACH: f32 = 480.0;
/// The picture is this many times as tall as the water.
const STRETCH: f32 = 2.4;

/// h = (2c − x/t)² / 9g, where c = √(g h₀).
fn ritter(x: f32, seconds: f32, gravity: f32) -> f32 {
    let wave = (gravity * DEPTH).sqrt();
    (2.0 * wave - (x / seconds).clamp(-wave, 2.0 * wave)).powi(2) / (9.0 * gravity)
}

fn line(points: impl Iterator<Item = (f32, f32)>, style: &str) {
    let points: String = points.map(|(x, depth)| format!("{x},{:.1} ", -STRETCH * depth)).collect();
    println!(r#"<polyline points="{points}" fill="none" {style}/>"#);
}

fn label(x: f32, depth: f32, text: &str) {
    println!(r#"<text x="{x}" y="{}">{text}</text>"#, -STRETCH * depth);
}

fn main() -> millpond::Result<()> {
    let mut world = World::new(WorldDef::default())?;
    let dam =
        ChannelDef::new([[-REACH, 0.0], [REACH, 0.0]]).surface([[-REACH, -DEPTH], [0.0, -DEPTH]]);
    let channel = world.add_channel(dam.column_width(4.0).friction(0.0).damping(0.0))?;

    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-550 -270 1060 310" font-family="sans-serif" font-size="16">"#
    );
    println!(r#"<rect x="-550" y="-270" width="1060" height="310" fill="white"/>"#);
    line([(-REACH, DEPTH), (-REACH, 0.0), (REACH, 0.0)].into_iter(), r#"stroke="gray""#);
    line([(0.0, 0.0), (0.0, DEPTH)].into_iter(), r#"stroke="gray" stroke-dasharray="4""#);
    [0.0, 50.0, DEPTH].into_iter().for_each(|depth| label(-540.0, depth, &format!("{depth} px")));
    [-400.0, -200.0, 0.0, 200.0, 400.0]
        .into_iter()
        .for_each(|x| label(x - 16.0, -10.0, &format!("{x} px")));
    label(60.0, 97.0, "Blue: millpond. Black: Ritter's solution.");

    let (mut columns, gravity) = (Vec::new(), world.def().gravity);
    for (seconds, label_depth) in [(0.5, 87.0), (1.0, 78.0)] {
        (0..30).for_each(|_| world.step());
        world.channel_columns_into(channel, &mut columns)?;
        let exact = || columns.iter().map(|column| (column.x, ritter(column.x, seconds, gravity)));
        line(
            columns.iter().map(|column| (column.x, column.depth)),
            r#"stroke="deepskyblue" stroke-width="5""#,
        );
        line(exact(), r#"stroke="black""#);
        let error: f32 =
            exact().zip(&columns).map(|((_, depth), column)| (depth - column.depth).abs()).sum();
        let error = 100.0 * error / exact().map(|(_, depth)| depth).sum::<f32>();
        label(
            60.0,
            label_depth,
            &format!("After {seconds} s, the L1 error of depth is {error:.1}%."),
        );
    }
    println!("</svg>");
    Ok(())
}
