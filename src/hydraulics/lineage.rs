//! What a pool that liquid makes starts with.

use crate::base::{LiquidId, PoolId};
use crate::fluid::pool::{Hold, PoolSettings, Pools, Site};
use crate::fluid::ripple::RippleDef;

#[derive(Debug, Clone)]
pub(super) struct Lineage {
    pub settings: PoolSettings,
    pub site: Site,
    /// `None` for one of its own.
    pub body: Option<PoolId>,
}

impl Lineage {
    /// For a pool that lies on this one, or is cut from it.
    pub fn of(pool: u32, pools: &Pools) -> Self {
        let pool = &pools.table[pool];
        Self { settings: pool.settings, site: pool.site.offspring(), body: Some(pool.body) }
    }

    /// For a pool in a hollow.
    pub fn fresh(liquid: LiquidId, hold: Hold) -> Self {
        let ripples = match liquid {
            LiquidId::LAVA => RippleDef::LAVA,
            LiquidId::ACID => RippleDef::ACID,
            _ => RippleDef::default(),
        };
        Self {
            settings: PoolSettings::default().liquid(liquid).ripples(ripples),
            site: Site::new(hold).offspring(),
            body: None,
        }
    }
}
