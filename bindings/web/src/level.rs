//! Levels, from files that are given as bytes.

use std::collections::BTreeMap;

use millpond::level::{Fields, LoadOptions, Map, Object, ObjectShape};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::edit::read_volumes;
use crate::error::{Result, options};
use crate::id::Id;
use crate::query::list;
use crate::world::World;

/// The tool's flags.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    level: Option<String>,
    world: Option<String>,
    depth: Option<i32>,
    liquid: BTreeMap<String, Vec<String>>,
    solid: Vec<String>,
    one_way: Vec<String>,
    ignore: Vec<String>,
    water_line: Option<f32>,
    free_liquid: bool,
    allow_dry: bool,
    art: bool,
}

impl Options {
    fn read(self) -> Result<LoadOptions> {
        let mut all = LoadOptions::default()
            .free_liquid(self.free_liquid)
            .allow_dry(self.allow_dry)
            .art(self.art);
        all = self.level.into_iter().fold(all, LoadOptions::level);
        all = self.world.into_iter().fold(all, LoadOptions::world);
        all = self.depth.into_iter().fold(all, LoadOptions::depth);
        all = self.water_line.into_iter().fold(all, LoadOptions::water_line);
        let overrides: [(_, fn(_, _) -> _); 3] = [
            (self.solid, LoadOptions::solid),
            (self.one_way, LoadOptions::one_way),
            (self.ignore, LoadOptions::ignore),
        ];
        for (selectors, add) in overrides {
            all =
                selectors.iter().try_fold(all, |all, text| text.parse().map(|it| add(all, it)))?;
        }
        for (liquid, selectors) in &self.liquid {
            all = selectors
                .iter()
                .try_fold(all, |all, text| text.parse().map(|it| all.liquid(liquid, it)))?;
        }
        Ok(all)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Vec<(String, Vec<u8>)>);

#[wasm_bindgen]
impl Files {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        self.0.push((path, bytes));
    }
}

#[wasm_bindgen]
pub struct Level(pub(crate) millpond::level::Level);

fn describe_fields(fields: &Fields) -> Value {
    // The first of a name wins, as in `Fields::get`.
    Vec::from_iter(fields.iter()).into_iter().rev().collect()
}

fn describe_object(object: &Object) -> Value {
    let (shape, points) = match &object.shape {
        ObjectShape::Ellipse => ("ellipse", None),
        ObjectShape::Polygon(points) => ("polygon", Some(points)),
        ObjectShape::Polyline(points) => ("polyline", Some(points)),
        _ => ("rect", None),
    };
    let Object { center: [x, y], size: [width, height], .. } = object;
    json!({
        "class": object.class, "name": object.name, "id": object.id, "layer": *object.layer,
        "x": x, "y": y, "width": width, "height": height, "angle": object.angle.to_degrees(),
        "shape": shape, "points": points, "fields": describe_fields(&object.fields),
    })
}

#[wasm_bindgen]
impl Level {
    pub fn from_bytes(bytes: &[u8], json: &str) -> Result<Self> {
        Ok(Self(millpond::level::Level::from_bytes(bytes, &options::<Options>(json)?.read()?)?))
    }

    pub fn open(path: &str, files: Files, json: &str) -> Result<Self> {
        Ok(Self(millpond::level::Level::open(
            path,
            &options::<Options>(json)?.read()?.files(files.0),
        )?))
    }

    pub fn from_scene(text: &str) -> Result<Self> {
        Ok(Self(millpond::level::Level::from_scene(text)?))
    }

    pub fn to_world(&self) -> Result<World> {
        Ok(self.0.to_world()?.into())
    }

    pub fn to_scene(&self) -> Result<String> {
        Ok(self.0.to_scene()?)
    }

    pub fn add_to(
        &self,
        world: &mut World,
        prefix: &str,
        x: f32,
        y: f32,
        volumes: Option<Vec<u8>>,
    ) -> Result<f64> {
        let region = self.0.to_region(&world.world, prefix)?.offset([x, y]);
        let region =
            read_volumes(volumes)?.into_iter().fold(region, |it, volumes| it.volumes(volumes));
        Ok(world.world.add_region(&region)?.number())
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    pub fn images(&self) -> Vec<String> {
        self.0.art().images.iter().map(|image| image.path.to_string_lossy().into()).collect()
    }

    pub fn maps(&self) -> String {
        list(self.0.maps().iter().map(|Map { name, position: [x, y], size: [width, height], fields, objects, .. }| json!({
            "name": name, "x": x, "y": y, "width": width, "height": height, "fields": describe_fields(fields),
            "objects": Value::from_iter(objects.iter().map(describe_object)),
        })))
    }
}
