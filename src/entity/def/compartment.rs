//! How a hollow in a hull is described.

use crate::base::LiquidId;

/// A rectangular hollow in a hull, which keeps the sea out. It becomes a pool that moves with the hull, so
/// links and sources can name it.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let sea = world.add_pool(PoolDef::ocean(100.0, 400.0))?;
/// let hold = CompartmentDef::new([0.0, 0.0], [140.0, 30.0]).name("hold");
/// let barge = EntityDef::hull([0.0, 100.0], [Part::rect([0.0, 0.0], [160.0, 40.0])]);
/// let barge = world.spawn(barge.density(0.5).platform(true).compartments([hold]))?;
/// assert!(world.liquid_at([0.0, 110.0]).is_none(), "it is dry under the waterline");
///
/// let hold = world.find_pool("hold").unwrap();
/// world.add_link(LinkDef::new(sea, hold, 10.0, 6.0).x(-70.0))?;
/// (0..1200).for_each(|_| world.step());
/// assert_eq!(world.entity(barge)?.immersion(), 1.0, "it has sunk");
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CompartmentDef {
    /// Unique among a world's pools and compartments.
    pub name: Option<String>,
    /// Of its centre from the entity's position, in px.
    pub offset: [f32; 2],
    /// Its width and height, in px.
    pub size: [f32; 2],
    /// The px² of liquid in it at the start. By default none.
    pub volume: f64,
    /// What that is. By default water. While it is dry, it takes the liquid of the first pool that it is linked to.
    pub liquid: LiquidId,
}
codec!(CompartmentDef { name, offset, size, volume, liquid });

impl CompartmentDef {
    /// A dry one around `offset`.
    pub fn new(offset: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self {
            name: None,
            offset: offset.into(),
            size: size.into(),
            volume: 0.0,
            liquid: LiquidId::WATER,
        }
    }

    /// Sets [`name`](#structfield.name).
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    setters!(volume: f64, liquid: LiquidId);
}
