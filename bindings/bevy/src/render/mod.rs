//! Draws the liquid over what a camera has drawn. `picture` says what, and `pass` has the GPU do it.

mod pass;
mod picture;

use bevy::asset::embedded_asset;
use bevy::camera::CameraUpdateSystems;
use bevy::core_pipeline::tonemapping::tonemapping;
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::extract_component::ExtractComponentPlugin;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
pub use picture::LiquidView;

pub(crate) fn register(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "liquid.wgsl");
    let update = picture::update.after(TransformSystems::Propagate).after(CameraUpdateSystems);
    app.add_plugins(ExtractComponentPlugin::<picture::Picture>::default())
        .add_systems(PostUpdate, update);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, pass::start)
        .add_systems(Render, pass::prepare.in_set(RenderSystems::PrepareResources))
        .add_systems(Core2d, pass::draw.in_set(Core2dSystems::PostProcess).after(tonemapping));
}
