//! What a game draws: meshes, tiles and particles. All of it reads a world, and changes no result.

pub(crate) mod aboard;
mod art;
pub(crate) mod mesh;
pub(crate) mod outline;
mod tiles;

pub use art::ArtTile;
pub use mesh::{MeshDef, Vertex};
pub use tiles::{Tile, TileFlow, TileGrid, TileKind};

use crate::base::Result;
use crate::cosmetic::{Cosmetics, Particles};
use crate::world::World;
use outline::Window;

impl World {
    /// Replaces the contents of `out` with one triangle strip of all the liquid in a view: first
    /// its body, shaded by depth, with waterfalls and sheets; then its surface line.
    /// Returns the index at which the line starts.
    ///
    /// Pieces are joined by triangles of no area, so one draw call draws it all.
    ///
    /// ```
    /// use millpond::{MeshDef, PoolDef, World, WorldDef};
    ///
    /// let mut world = World::new(WorldDef::default())?;
    /// world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
    ///
    /// let mut vertices = Vec::new();
    /// world.mesh_into(&MeshDef::new([0.0, 0.0], [320.0, 180.0]), &mut vertices)?;
    /// let upload: &[u8] = bytemuck::cast_slice(&vertices);
    /// assert_eq!(upload.len(), 32 * vertices.len());
    /// # Ok::<(), millpond::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is out of range, or the view is more than 65,536 spacings wide.
    pub fn mesh_into(&self, def: &MeshDef, out: &mut Vec<Vertex>) -> Result<usize> {
        mesh::write(self, def, out)
    }

    /// Replaces the contents of `out` with the tiles of `grid`, row by row from the top.
    ///
    /// Tiles follow levels, and not ripples or swell. The row that a level lies in is the surface;
    /// any other tile is liquid if its centre is.
    ///
    /// # Errors
    /// If a value is out of range, or there are more than 2²⁴ tiles.
    pub fn tiles_into(&self, grid: &TileGrid, out: &mut Vec<Tile>) -> Result<()> {
        tiles::write(self, grid, out)
    }

    /// Turns particles, foam and cosmetic ripples on or off. They start on; a server turns them
    /// off. No result depends on them.
    pub fn set_cosmetics(&mut self, on: bool) {
        if self.cosmetics.off == on {
            self.cosmetics = Cosmetics::default();
            self.cosmetics.off = !on;
        }
    }

    /// Starts particles and foam only within a rectangle, given as its top left corner and its size
    /// in px, or with `None` anywhere.
    ///
    /// There is room for 2,048 particles, so in a large level keep this on what the camera sees.
    ///
    /// # Errors
    /// If a value is not finite, or the size is negative.
    pub fn set_focus(&mut self, focus: Option<([f32; 2], [f32; 2])>) -> Result<()> {
        let window = focus.map(|(position, size)| Window::checked(position, size)).transpose()?;
        self.cosmetics.focus = window.map(|window| window.area());
        Ok(())
    }

    /// The droplets, embers, bubbles and motes, in no set order.
    pub fn particles(&self) -> Particles<'_> {
        self.cosmetics.particles.slices()
    }
}
