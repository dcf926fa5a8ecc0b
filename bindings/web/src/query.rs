//! Reading a world, as JSON. Keys are those of `millpond run --json`, but things are given by their ids.

use millpond::render::framing;
use millpond::{
    DamageCause, EntityRef, Event, EventKind, Ledger, LiquidId, PoolRef, RayDef, RayTarget,
};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::error::Result;
use crate::id::Id;
use crate::world::World;

/// Each item is text before the next is made, so a long list takes little room.
pub fn list(items: impl IntoIterator<Item = Value>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(","))
}

impl World {
    pub fn name_of(&self, liquid: LiquidId) -> &str {
        self.world.liquid(liquid).map_or("", |liquid| &liquid.name)
    }

    fn describe_pool(&self, pool: PoolRef) -> Value {
        let ([x, y], [width, depth], settings) = (pool.position(), pool.size(), pool.settings());
        let waves = settings.swell.map(|it| json!({
            "height": it.height, "length": it.length, "choppiness": it.choppiness,
            "direction": it.direction.to_degrees(), "spread": it.spread, "speed": it.speed, "seed": it.seed,
        }));
        let (ripples, liquid) = (settings.ripples, self.name_of(settings.liquid));
        json!({
            "id": pool.id().number(), "name": pool.name(), "liquid": liquid,
            "x": x, "y": y, "width": width, "depth": depth, "level": pool.level(),
            "volume": pool.volume(), "capacity": pool.top().map(|_| pool.capacity()),
            "awake": pool.is_awake(), "max_ripple": pool.max_ripple(), "entity": pool.entity().map(Id::number),
            "tension": ripples.tension, "dampening": ripples.dampening, "spread": ripples.spread,
            "flow": settings.flow, "waves": waves,
        })
    }

    fn describe_event(&self, event: &Event) -> Value {
        let mut all = match event.kind {
            EventKind::Splash { speed, width, .. } => json!({ "speed": speed, "width": width }),
            EventKind::Wake { speed, .. } => json!({ "speed": speed }),
            EventKind::Damage { amount, cause, .. } => {
                json!({ "amount": amount, "cause": if cause == DamageCause::Drowning { "drowning" } else { "liquid" } })
            }
            EventKind::Swim { state, .. } => json!({ "state": state.name() }),
            EventKind::Crushed { solid, .. } => json!({ "solid": solid.number() }),
            EventKind::Merged { with, .. } => json!({ "with": with.number() }),
            EventKind::Split { from, .. } => json!({ "from": from.number() }),
            EventKind::Reacted { with, .. } => json!({ "with": self.name_of(with) }),
            _ => json!({}),
        };
        let is_in_liquid = !matches!(event.kind, EventKind::Crushed { .. });
        let shared = [
            ("tick", json!(event.tick)),
            ("kind", json!(event.kind.name())),
            ("entity", json!(event.entity.map(Id::number))),
            ("pool", json!(event.in_pool().map(Id::number))),
            ("liquid", json!(is_in_liquid.then(|| self.name_of(event.liquid)))),
            ("x", json!(event.position[0])),
            ("y", json!(event.position[1])),
        ];
        shared.into_iter().for_each(|(key, value)| all[key] = value);
        all
    }
}

fn describe_entity(entity: EntityRef) -> Value {
    let ([x, y], [vx, vy]) = (entity.position(), entity.velocity());
    json!({
        "id": entity.id().number(), "name": entity.name(), "x": x, "y": y, "vx": vx, "vy": vy,
        "angle": entity.angle().to_degrees(), "spin": entity.spin().to_degrees(),
        "density": entity.density(), "mass": entity.mass(), "immersion": entity.immersion(),
        "damage": entity.damage(), "air": entity.air(), "grounded": entity.is_grounded(),
        "swim_state": entity.swim_state().map(|state| state.name()), "awake": !entity.is_asleep(),
        "standing_on": entity.standing_on().map(Id::number), "attached_to": entity.attached_to().map(Id::number),
        "compartment": entity.compartment().map(Id::number), "user_data": entity.user_data(),
    })
}

#[wasm_bindgen]
impl World {
    pub fn settings(&self) -> String {
        let def = self.world.def();
        let all = json!({
            "tick_rate": def.tick_rate, "gravity": def.gravity, "sleep": def.sleep,
            "free_liquid": def.free_liquid, "max_catch_up": def.max_catch_up,
        });
        all.to_string()
    }

    pub fn counts(&self) -> String {
        let it = self.world.counts();
        let all = json!({
            "pools": it.pools, "solids": it.solids, "columns": it.columns, "awake_columns": it.awake_columns,
            "entities": it.entities, "awake_entities": it.awake_entities,
        });
        all.to_string()
    }

    pub fn ledger(&self) -> String {
        let (Ledger { added, removed, .. }, falling) =
            (self.world.ledger(), self.world.falling_volume());
        let [added, removed, held] =
            [added, removed, added - removed - (falling * Ledger::UNITS) as i128]
                .map(|units| units as f64 / Ledger::UNITS);
        json!({ "added": added, "removed": removed, "falling": falling, "held": held }).to_string()
    }

    pub fn events(&self) -> String {
        list(self.world.events().iter().map(|event| self.describe_event(event)))
    }

    pub fn find(&self, kind: &str, name: &str) -> Option<f64> {
        match kind {
            "pool" => self.world.find_pool(name).map(Id::number),
            "entity" => self.world.find_entity(name).map(Id::number),
            "solid" => self.world.find_solid(name).map(Id::number),
            "link" => self.world.find_link(name).map(Id::number),
            "source" => self.world.find_source(name).map(Id::number),
            "force" => self.world.find_force(name).map(Id::number),
            _ => self.world.find_wave_maker(name).map(Id::number),
        }
    }

    pub fn pool(&self, id: f64) -> Result<String> {
        Ok(self.describe_pool(self.world.pool(Id::read(id)?)?).to_string())
    }

    pub fn pools(&self) -> String {
        list(self.world.pools().map(|pool| self.describe_pool(pool)))
    }

    pub fn channels(&self) -> String {
        list(self.world.channels().map(|pool| self.describe_pool(pool)))
    }

    pub fn compartments(&self) -> String {
        list(self.world.compartments().map(|pool| self.describe_pool(pool)))
    }

    pub fn entity(&self, id: f64) -> Result<String> {
        Ok(describe_entity(self.world.entity(Id::read(id)?)?).to_string())
    }

    pub fn entities(&self) -> String {
        list(self.world.entities().map(describe_entity))
    }

    pub fn solids(&self) -> String {
        list(self.world.solids().map(|(id, def)| json!({
            "id": id.number(), "name": self.world.solid_name(id).ok(), "corners": Vec::from_iter(def.corners()),
            "one_way": def.one_way, "friction": def.friction, "velocity": def.velocity,
        })))
    }

    pub fn links(&self) -> String {
        list(self.world.links().map(|(id, def)| {
            json!({
                "id": id.number(), "name": self.world.link_name(id).ok(), "from": def.from.number(),
                "to": def.to.number(), "open": def.open, "rate": self.world.link_rate(id).ok(),
            })
        }))
    }

    pub fn liquids(&self) -> String {
        list(self.world.liquids().map(|(_, it)| {
            json!({
                "name": it.name, "density": it.density, "drag": it.drag, "damage": it.damage,
                "surface_color": it.surface_color, "deep_color": it.deep_color, "glows": it.glows,
            })
        }))
    }

    pub fn surface_at(&self, x: f32, y: f32) -> String {
        let found = self.world.surface_at([x, y]).map(|it| {
            json!({
                "pool": it.pool.number(), "liquid": self.name_of(it.liquid), "y": it.y,
                "normal": it.normal, "velocity": it.velocity, "open": it.open,
            })
        });
        json!(found).to_string()
    }

    pub fn liquid_at(&self, x: f32, y: f32) -> String {
        let found = self.world.liquid_at([x, y]).map(|it| json!({
            "pool": it.pool.number(), "liquid": self.name_of(it.liquid), "depth": it.depth, "velocity": it.velocity,
        }));
        json!(found).to_string()
    }

    pub fn is_solid_at(&self, x: f32, y: f32) -> bool {
        self.world.is_solid_at([x, y])
    }

    pub fn immersion_at(&self, x: f32, y: f32, width: f32, height: f32) -> Result<f32> {
        Ok(self.world.immersion_at([x, y], [width, height])?)
    }

    pub fn entities_in_rect(&self, x: f32, y: f32, width: f32, height: f32) -> Result<String> {
        let mut found = Vec::new();
        self.world.entities_in_rect_into([x, y], [width, height], &mut found)?;
        Ok(list(found.into_iter().map(|id| json!(id.number()))))
    }

    pub fn cast_ray(
        &self,
        x: f32,
        y: f32,
        to_x: f32,
        to_y: f32,
        solids: bool,
        surfaces: bool,
    ) -> Result<String> {
        let hit = self
            .world
            .cast_ray(&RayDef::new([x, y], [to_x, to_y]).solids(solids).surfaces(surfaces))?;
        let hit = hit.map(|hit| {
            let (solid, pool) = match hit.target {
                RayTarget::Solid { solid, .. } => (solid.map(Id::number), None),
                RayTarget::Surface { pool, .. } => (None, Some(pool.number())),
                _ => (None, None),
            };
            json!({
                "x": hit.point[0], "y": hit.point[1], "normal": hit.normal, "distance": hit.distance,
                "solid": solid, "pool": pool,
            })
        });
        Ok(json!(hit).to_string())
    }

    pub fn framing(&self) -> String {
        let [[x, y], [width, height]] = framing::around_level(&self.world, &[]);
        json!({ "x": x, "y": y, "width": width, "height": height, "horizon": framing::horizon(&self.world) }).to_string()
    }
}
