use std::io::Cursor;

use millpond::level::Level;
use millpond::render::{Camera, Picture, Renderer, Style};
use millpond::{MeshDef, Vertex, World};

pub const POND: &str = "pool = [{ name = 'pond', x = 0, y = 100, width = 600, depth = 150 }]\n";

/// Two shafts that join below, and so three pools of one liquid.
pub const U_BEND: &str = "region = [{ cell = 16, rows = [
    '#..##..#', '#~~##~~#', '#~~##~~#', '#~~~~~~#', '#~~~~~~#', '########'] }]\n";

pub fn scene(text: &str) -> World {
    Level::from_scene(text).unwrap().to_world().unwrap()
}

pub fn showcase() -> World {
    scene(include_str!("../../src/bin/millpond/draw/showcase.toml"))
}

pub fn stepped(mut world: World, ticks: u32) -> World {
    (0..ticks).for_each(|_| world.step());
    world
}

/// The body of the liquid, and its surface line.
pub fn mesh(world: &World, def: MeshDef) -> (Vec<Vertex>, Vec<Vertex>) {
    let mut body = Vec::new();
    let line_start = world.mesh_into(&def, &mut body).unwrap();
    let line = body.split_off(line_start);
    (body, line)
}

#[derive(Clone, PartialEq)]
pub struct Image {
    pub rgba: Vec<u8>,
    pub size: [u32; 2],
}

impl Image {
    pub fn black(size: [u32; 2]) -> Self {
        Self { rgba: [0, 0, 0, 255].repeat((size[0] * size[1]) as usize), size }
    }

    pub fn of(world: &World, camera: Camera, style: Style, size: [u32; 2]) -> Self {
        Self::black(size).drawn(&mut Renderer::new(), world, camera, style)
    }

    pub fn drawn(
        mut self,
        renderer: &mut Renderer,
        world: &World,
        camera: Camera,
        style: Style,
    ) -> Self {
        renderer.draw(world, &camera, &style, &mut self.picture()).unwrap();
        self
    }

    pub fn from_png(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut rgba).unwrap();
        Self { rgba, size: [info.width, info.height] }
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&self.rgba).unwrap();
        bytes
    }

    pub fn picture(&mut self) -> Picture<'_> {
        Picture::new(&mut self.rgba, self.size).unwrap()
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.rgba.as_chunks().0[(y * self.size[0] + x) as usize]
    }

    /// In each column, the first row that is not black.
    pub fn skyline(&self) -> impl Iterator<Item = u32> {
        let top = |x| (0..self.size[1]).find(|&y| self.at(x, y) != [0, 0, 0, 255]);
        (0..self.size[0]).map(move |x| top(x).expect("something is drawn in every column"))
    }
}

/// The largest difference between two bytes in the same place.
pub fn difference(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}
