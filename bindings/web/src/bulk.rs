//! Many things in one call, as rows of numbers. `../ts/rows.ts` names their columns.
//!
//! A call that gives rows leaves them in the world's buffers, and returns their length. The other side
//! copies them out at once, since its view of this memory ends whenever that grows.

use millpond::{
    ChannelColumn, EntityEdit, EntityId, EntityState, Frame, HostedForce, MeshDef, PointDef, Pose,
    SwimInput, Tile, TileGrid, Vertex,
};
use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::error::{Failure, Result, options};
use crate::id::Id;
use crate::world::World;

#[derive(Default)]
pub struct Buffers {
    poses: Vec<Pose>,
    edits: Vec<(EntityId, EntityEdit)>,
    forces: Vec<HostedForce>,
    states: Vec<EntityState>,
    tiles: Vec<Tile>,
    columns: Vec<ChannelColumn>,
    doubles: Vec<f64>,
    floats: Vec<f32>,
    vertices: Vec<Vertex>,
    /// Where the last rows are.
    address: usize,
}

fn refill<T, const N: usize>(
    out: &mut Vec<T>,
    address: &mut usize,
    rows: impl Iterator<Item = [T; N]>,
) -> usize {
    out.clear();
    out.extend(rows.flatten());
    *address = out.as_ptr().expose_provenance();
    out.len()
}

fn rows_of<'a, T, const N: usize>(what: &str, numbers: &'a [T]) -> Result<&'a [[T; N]]> {
    match numbers.as_chunks() {
        (rows, []) => Ok(rows),
        _ => Err(Failure::new(format!(
            "{what} has {} numbers, but each row takes {N}",
            numbers.len()
        ))),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrameOptions {
    scale: Option<f32>,
    y_up: Option<bool>,
    water_density: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PointOptions {
    thickness: Option<f32>,
    density: Option<f32>,
    drag: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshOptions {
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    fraction: Option<f32>,
    spacing: Option<f32>,
    line_width: Option<f32>,
    shore_foam: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TileOptions {
    x: f32,
    y: f32,
    tile_size: f32,
    columns: u32,
    rows: u32,
    frames: Option<u8>,
}

/// Overwrites each field of `$def` that `$given` has.
macro_rules! overlay {
    ($def:expr, $given:ident: $($field:ident),*) => {{
        let mut def = $def;
        $(def.$field = $given.$field.unwrap_or(def.$field);)*
        def
    }};
}
pub(crate) use overlay;

#[wasm_bindgen]
impl World {
    pub fn address(&self) -> usize {
        self.buffers.address
    }

    pub fn set_frame(&mut self, json: &str) -> Result<()> {
        let given: FrameOptions = options(json)?;
        let frame = overlay!(Frame::PIXELS, given: scale, y_up, water_density);
        // With no points, this only checks the frame.
        self.world.float_points(&frame, &PointDef::default(), &[], &[], &mut [])?;
        self.frame = frame;
        Ok(())
    }

    pub fn set_poses(&mut self, rows: &[f64]) -> Result<()> {
        self.buffers.poses.clear();
        for &[id, ref rest @ ..] in rows_of::<_, 8>("the array of poses", rows)? {
            let [x, y, vx, vy, angle, spin, teleport] = rest.map(|number| number as f32);
            let pose = Pose::new(Id::read(id)?, [x, y], [vx, vy]).angle(angle).spin(spin);
            self.buffers.poses.push(pose.teleport(teleport != 0.0));
        }
        Ok(self.world.set_poses(&self.frame, &self.buffers.poses)?)
    }

    pub fn steer(&mut self, rows: &[f64]) -> Result<()> {
        self.buffers.edits.clear();
        for &[id, x, y, jump] in rows_of("the array of steering", rows)? {
            let input = SwimInput::toward([x as f32, y as f32]).jump(jump != 0.0);
            self.buffers.edits.push((Id::read(id)?, EntityEdit::Steer(input)));
        }
        Ok(self.world.edit_all(&self.buffers.edits)?)
    }

    pub fn hosted_forces(&mut self) -> Result<usize> {
        let Buffers { forces, doubles, address, .. } = &mut self.buffers;
        self.world.hosted_forces_into(&self.frame, forces)?;
        let row = |it: &HostedForce| {
            let ([x, y], [flow_x, flow_y], [swim_x, swim_y]) =
                (it.force, it.liquid_velocity, it.swim_velocity);
            let (state, air) = (f32::from(it.swim_state as u8), it.air.unwrap_or(f32::NAN));
            let mut row = [
                0.0,
                0.0,
                x,
                y,
                it.torque,
                it.immersion,
                flow_x,
                flow_y,
                state,
                swim_x,
                swim_y,
                air,
                it.damage,
            ]
            .map(f64::from);
            row[..2].copy_from_slice(&[it.entity.number(), it.user_data as f64]);
            row
        };
        Ok(refill(doubles, address, forces.iter().map(row)))
    }

    pub fn entity_states(&mut self) -> usize {
        let Buffers { states, doubles, address, .. } = &mut self.buffers;
        self.world.entity_states_into(states);
        let row = |it: &EntityState| {
            let ([x, y], [vx, vy]) = (it.position, it.velocity);
            let mut row = [
                0.0,
                0.0,
                x,
                y,
                vx,
                vy,
                it.angle,
                it.spin,
                it.immersion,
                it.damage,
                it.asleep.into(),
            ]
            .map(f64::from);
            row[..2].copy_from_slice(&[it.entity.number(), it.user_data as f64]);
            row
        };
        refill(doubles, address, states.iter().map(row))
    }

    pub fn float_points(
        &mut self,
        json: &str,
        positions: &[f32],
        velocities: &[f32],
    ) -> Result<usize> {
        let (given, Buffers { floats, address, .. }): (PointOptions, _) =
            (options(json)?, &mut self.buffers);
        let (positions, velocities) = (
            rows_of("the array of positions", positions)?,
            rows_of("the array of velocities", velocities)?,
        );
        let length = refill(floats, address, positions.iter().map(|_| [0.0; 2]));
        let def = overlay!(PointDef::default(), given: thickness, density, drag);
        self.world.float_points(
            &self.frame,
            &def,
            positions,
            velocities,
            floats.as_chunks_mut().0,
        )?;
        Ok(length)
    }

    pub fn mesh(&mut self, json: &str) -> Result<usize> {
        let (given, Buffers { vertices, address, .. }): (MeshOptions, _) =
            (options(json)?, &mut self.buffers);
        let def = MeshDef::new([given.x, given.y], [given.width, given.height]);
        self.world.mesh_into(
            &overlay!(def, given: fraction, spacing, line_width, shore_foam),
            vertices,
        )?;
        *address = vertices.as_ptr().expose_provenance();
        Ok(bytemuck::cast_slice::<_, f32>(vertices).len())
    }

    pub fn tiles(&mut self, json: &str) -> Result<usize> {
        let (given, Buffers { tiles, floats, address, .. }): (TileOptions, _) =
            (options(json)?, &mut self.buffers);
        let grid = TileGrid::new([given.x, given.y], given.tile_size, [given.columns, given.rows]);
        self.world.tiles_into(&overlay!(grid, given: frames), tiles)?;
        let row = |it: &Tile| {
            let [kind, liquid, flow, frame] =
                [it.kind as u8, it.liquid.index() as u8, it.flow as u8, it.frame].map(f32::from);
            [kind, liquid, flow, frame, it.fill]
        };
        Ok(refill(floats, address, tiles.iter().map(row)))
    }

    pub fn particles(&mut self) -> usize {
        let (all, Buffers { floats, address, .. }) = (self.world.particles(), &mut self.buffers);
        let row = |it: usize| {
            let ([x, y], [vx, vy]) = (all.positions[it], all.velocities[it]);
            [
                x,
                y,
                vx,
                vy,
                all.sizes[it],
                all.ages[it],
                f32::from(all.kinds[it] as u8),
                all.liquids[it].index() as f32,
            ]
        };
        refill(floats, address, (0..all.len()).map(row))
    }

    pub fn channel_columns(&mut self, id: f64) -> Result<usize> {
        let Buffers { columns, floats, address, .. } = &mut self.buffers;
        self.world.channel_columns_into(Id::read(id)?, columns)?;
        Ok(refill(floats, address, columns.iter().map(|it| [it.x, it.bed, it.depth, it.speed])))
    }
}
