//! Makes a doctest of every Rust example in the manual.

macro_rules! pages {
    ($($(#[$needs:meta])? $name:ident $path:literal,)*) => {$(
        $(#[$needs])?
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md",
    architecture "ARCHITECTURE.md",
    channels "docs/channels.md",
    fleet "docs/fleet.md",
    free_liquid "docs/free-liquid.md",
    limits "docs/limits.md",
    model "docs/model.md",
    performance "docs/performance.md",
    queries "docs/queries.md",
    recordings "docs/recordings.md",
    saved_worlds "docs/saved-worlds.md",
    servers "docs/servers.md",
    ships "docs/ships.md",
    tool "docs/tool.md",
    upgrading "docs/upgrading.md",
    #[cfg(feature = "level")]
    tutorial "docs/tutorial.md",
    #[cfg(all(feature = "level", feature = "render"))]
    scenes "docs/scenes.md",
    #[cfg(all(feature = "level", feature = "render"))]
    importing "docs/importing.md",
    #[cfg(all(feature = "level", feature = "render"))]
    rendering "docs/rendering.md",
}
