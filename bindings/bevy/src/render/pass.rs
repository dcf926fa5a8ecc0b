//! The render passes. Each reads the picture so far, and writes all of the next.

use bevy::asset::load_embedded_asset;
use bevy::camera::CompositingSpace;
use bevy::core_pipeline::FullscreenShader;
use bevy::mesh::VertexBufferLayout;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::binding_types::{texture_2d, uniform_buffer_sized};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::{ExtractedView, ViewTarget};
use millpond::render::Caustics;

use super::picture::Picture;

/// What a camera draws on: its format, its samples a pixel, and how it keeps colours.
type Target = (TextureFormat, u32, Option<CompositingSpace>);

/// A pipeline for each of liquid.wgsl's fragment shaders.
#[derive(Component, Clone, Copy)]
pub(super) struct Pipelines {
    copy: CachedRenderPipelineId,
    surface: CachedRenderPipelineId,
    trim: CachedRenderPipelineId,
    underwater: CachedRenderPipelineId,
}

#[derive(Resource)]
pub(super) struct Shared {
    layout: BindGroupLayoutDescriptor,
    shader: Handle<Shader>,
    whole_picture: VertexState,
    caustics: TextureView,
    pipelines: HashMap<Target, Pipelines>,
}

pub(super) fn start(
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    assets: Res<AssetServer>,
    fullscreen: Res<FullscreenShader>,
    mut commands: Commands,
) {
    let caustics = Caustics::default();
    let [width, height] = caustics.size();
    let descriptor = TextureDescriptor {
        label: Some("caustics"),
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: TextureFormat::Rgba8Unorm,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let caustics =
        device.create_texture_with_data(&queue, &descriptor, default(), &caustics.to_rgba());
    let texture = || texture_2d(TextureSampleType::Float { filterable: false });
    let entries = (texture(), texture(), uniform_buffer_sized(false, None));
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
    commands.insert_resource(Shared {
        layout: BindGroupLayoutDescriptor::new("liquid", &entries),
        shader: load_embedded_asset!(&*assets, "liquid.wgsl"),
        whole_picture: fullscreen.to_vertex_state(),
        caustics: caustics.create_view(&default()),
        pipelines: default(),
    });
}

impl Shared {
    fn queue(&self, (format, samples, space): Target, cache: &PipelineCache) -> Pipelines {
        let shader_defs = match space {
            Some(CompositingSpace::Srgb) => vec!["SRGB_TARGET".into()],
            Some(CompositingSpace::Oklab) => vec!["OKLAB_TARGET".into()],
            _ => vec![],
        };
        let corner = [VertexFormat::Float32x2, VertexFormat::Unorm8x4, VertexFormat::Float32x2];
        let strip = VertexState {
            shader: self.shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: Some("place".into()),
            buffers: vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, corner)],
        };
        let queue = |name: &'static str, vertex: &VertexState, count, blend| {
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some(format!("liquid {name}").into()),
                layout: vec![self.layout.clone()],
                vertex: vertex.clone(),
                primitive: PrimitiveState {
                    topology: PrimitiveTopology::TriangleStrip,
                    ..default()
                },
                multisample: MultisampleState { count, ..default() },
                fragment: Some(FragmentState {
                    shader: self.shader.clone(),
                    shader_defs: shader_defs.clone(),
                    entry_point: Some(name.into()),
                    targets: vec![Some(ColorTargetState {
                        format,
                        blend,
                        write_mask: ColorWrites::ALL,
                    })],
                }),
                ..default()
            })
        };
        Pipelines {
            copy: queue("copy", &self.whole_picture, samples, None),
            surface: queue("surface", &strip, samples, None),
            trim: queue("trim", &strip, samples, Some(BlendState::ALPHA_BLENDING)),
            underwater: queue("underwater", &self.whole_picture, 1, None),
        }
    }
}

pub(super) fn prepare(
    views: Query<(Entity, &ExtractedView, &ExtractedCamera, &Msaa), With<Picture>>,
    mut shared: ResMut<Shared>,
    cache: Res<PipelineCache>,
    mut commands: Commands,
) {
    for (entity, view, camera, msaa) in &views {
        let target = (view.target_format, msaa.samples(), camera.compositing_space);
        let known = shared.pipelines.get(&target).copied();
        let pipelines = known.unwrap_or_else(|| shared.queue(target, &cache));
        shared.pipelines.insert(target, pipelines);
        commands.entity(entity).insert(pipelines);
    }
}

pub(super) fn draw(
    view: ViewQuery<(&ViewTarget, &ExtractedCamera, &Picture, &Pipelines)>,
    (shared, cache): (Res<Shared>, Res<PipelineCache>),
    mut context: RenderContext,
) {
    let (target, camera, picture, ids) = view.into_inner();
    let ready =
        [ids.copy, ids.surface, ids.trim, ids.underwater].map(|id| cache.get_render_pipeline(id));
    let [Some(copy), Some(surface), Some(trim), Some(underwater)] = ready else { return };
    if picture.corners.is_empty() {
        return;
    }
    let device = context.render_device().clone();
    let buffer = |contents, usage| {
        device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("liquid"),
            contents,
            usage,
        })
    };
    let effects = buffer(bytemuck::bytes_of(&picture.effects), BufferUsages::UNIFORM);
    let corners = buffer(bytemuck::cast_slice(&picture.corners), BufferUsages::VERTEX);

    for is_underwater in [false, true].into_iter().take(1 + usize::from(picture.is_underwater)) {
        let swap = target.post_process_write();
        let entries = BindGroupEntries::sequential((
            swap.source,
            &shared.caustics,
            effects.as_entire_binding(),
        ));
        let group = device.create_bind_group(
            "liquid",
            &cache.get_bind_group_layout(&shared.layout),
            &entries,
        );
        let sampled = target.sampled_main_texture_view().filter(|_| !is_underwater);
        let attachment = RenderPassColorAttachment {
            view: sampled.unwrap_or(swap.destination),
            depth_slice: None,
            resolve_target: sampled.and(Some(swap.destination)),
            ops: default(),
        };
        let descriptor = RenderPassDescriptor {
            label: Some("liquid"),
            color_attachments: &[Some(attachment)],
            ..default()
        };
        let mut pass = context.begin_tracked_render_pass(descriptor);
        pass.set_bind_group(0, &group, &[]);
        pass.set_render_pipeline(if is_underwater { underwater } else { copy });
        pass.draw(0..3, 0..1);
        if !is_underwater {
            camera.viewport.iter().for_each(|viewport| pass.set_camera_viewport(viewport));
            pass.set_vertex_buffer(0, corners.slice(..));
            pass.set_render_pipeline(surface);
            pass.draw(0..picture.trim_start, 0..1);
            pass.set_render_pipeline(trim);
            pass.draw(picture.trim_start..picture.corners.len() as u32, 0..1);
        }
    }
}
