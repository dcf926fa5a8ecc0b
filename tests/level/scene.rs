//! A scene builds the world that the same calls would, and says where it is wrong.
//!
//! The scenes in the `every_key` tests are version 1, which must load for good: only add to them.

use millpond::level::{Level, LoadOptions};
use millpond::*;

use crate::support::*;

const POND: &str = "[[pool]]\nname = 'pond'\nx = 0\ny = 100\nwidth = 600\ndepth = 150\n";

pub fn documented_examples() -> Vec<String> {
    let blocks = include_str!("../../docs/scenes.md").split("```toml").skip(1);
    blocks.map(|block| block.split("```").next().unwrap().into()).collect()
}

fn pond() -> PoolDef {
    PoolDef::rect([0.0, 100.0], [600.0, 150.0]).name("pond")
}

fn world_with(region: RegionDef) -> World {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_region(&region).unwrap();
    world
}

#[track_caller]
fn assert_builds(scene: &str, expected: &World) {
    let world = Level::from_scene(scene).unwrap().to_world().unwrap();
    assert!(world.to_bytes() == expected.to_bytes(), "another world came of:\n{scene}");
}

#[test]
fn the_documented_examples_run() {
    let examples = documented_examples();
    assert!(examples.len() >= 5);
    for example in examples {
        let mut world = Level::from_scene(&example).unwrap().to_world().unwrap();
        (0..300).for_each(|_| world.step());
        assert!(volume(&world) > 0.0, "{example}");
        assert!(world.entities().all(|entity| entity.immersion() > 0.0), "{example}");
    }
}

#[test]
fn every_key_of_a_world_a_liquid_and_a_pool() {
    let scene = format!(
        "version = 1\ntick_rate = 30.0\ngravity = 9e2\nsleep = false\nmax_catch_up = 3
        [[liquid]]\nname = 'Oil'\ndensity = 0.8\ndrag = 4\ndamage = 2\nglows = true
        surface_color = '#102030'\ndeep_color = [1, 2, 3, 4]
        {POND}liquid = 'OIL'\nbasin = true\nrim = 60\nlevel = 120\npreset = 'River'\ntension = 0.03
        dampening = 0.04\nspread = 0.1\npasses = 3\ncolumns = 50\ncosmetic_ripples = true\nflow = [40, -1.5]
        buoyancy = false\ntriggers = false\nlayers = [0, 31]
        waves = {{ height = 12, length = 200, choppiness = 0.1, direction = 180, spread = 0.3, speed = 2, seed = 7 }}
        [[pool]]\nendless = true\ny = 900\ndepth = 50\nceiling = 800\ncolumn_width = 4"
    );
    let mut world =
        World::new(WorldDef::default().tick_rate(30).gravity(900.0).sleep(false).max_catch_up(3))
            .unwrap();
    let oil = LiquidDef::new("Oil").density(0.8).drag(4.0).damage(2.0).glows(true);
    let oil =
        world.add_liquid(oil.surface_color([16, 32, 48, 255]).deep_color([1, 2, 3, 4])).unwrap();
    let ripples = RippleDef::RIVER
        .tension(0.03)
        .dampening(0.04)
        .spread(0.1)
        .passes(3)
        .column_count(50)
        .cosmetic(true);
    let swell = Swell::new(12.0, 200.0)
        .choppiness(0.1)
        .direction(180_f32.to_radians())
        .spread(0.3)
        .speed(2.0)
        .seed(7);
    let settings =
        PoolSettings::default().liquid(oil).ripples(ripples).swell(swell).flow([40.0, -1.5]);
    let pond = pond().settings(settings.buoyancy(false).triggers(false).layers(0x8000_0001));
    let ocean =
        PoolDef::ocean(900.0, 50.0).ceiling(800.0).ripples(RippleDef::default().column_width(4.0));
    world
        .add_region(&RegionDef::new().pool(pond.basin(true).rim(60.0).level(120.0)).pool(ocean))
        .unwrap();
    assert_builds(&scene, &world);
}

#[test]
fn regions_and_solids() {
    let scene = "
        region = [{ name = 'cave', x = 700, y = 100, cell = 16, rows = ['#. #', '#~~#', '####'] },
                  { name = 'vent', liquid = 'lava', rects = [[0, 0, 30, 20]] }]
        solid = [{ x = 0, y = 10, width = 5, height = 6 }, { rects = [[9, 9, 2, 2]] }]";
    let cave = RegionDef::new().cells(
        "cave",
        [700.0, 100.0],
        16.0,
        &["#..#", "#~~#", "####"],
        PoolSettings::default(),
    );
    let region = cave.unwrap().paint(
        "vent",
        [([0.0, 0.0], [30.0, 20.0])],
        PoolSettings::default().liquid(LiquidId::LAVA),
    );
    let solids = [SolidDef::rect([0.0, 10.0], [5.0, 6.0]), SolidDef::rect([9.0, 9.0], [2.0, 2.0])];
    assert_builds(scene, &world_with(region.solids(solids)));
}

#[test]
fn every_key_of_an_entity() {
    let scene = format!(
        "{POND}[[entity]]\nname = 'crate'\nx = 1\ny = 2\nwidth = 30\nheight = 20\ndensity = 0.3\nvelocity = [5, 6]\ndrag = 3
        buoyancy = 2\nlayers = [1]\ntakes_damage = false\nrotates = true\nangle = 60\nspin = -400\nangular_drag = 4
        wake_speed = 70\nsplash_speed = 80\nuser_data = 9007199254740993
        [[entity]]\nx = 3\ny = 4\nradius = 8\n[entity.swimmer]\nair = 1\ndrowning_damage = 2\nswim_speed = 3\nwalk_speed = 4
        jump_speed = 5\nswim_depth = 0.6\ngravity_scale = 0.7\ncan_swim = false\nfloats = false
        [[entity]]\nx = 5\ny = 6\nhosted = true\nparts = [{{ width = 9, height = 4, angle = 90, density = 2 }},
        {{ x = 8, radius = 3 }}, {{ y = 7, pontoon = 2 }}, {{ corners = [[0, 0], [9, 0], [0, 9]] }}]"
    );
    let mut world = world_with(RegionDef::new().pool(pond()));
    let def = EntityDef::rect([1.0, 2.0], [30.0, 20.0])
        .name("crate")
        .density(0.3)
        .velocity([5.0, 6.0])
        .drag(3.0);
    let def = def
        .buoyancy(2.0)
        .layers(2)
        .takes_damage(false)
        .rotates(true)
        .angular_drag(4.0)
        .wake_speed(70.0);
    let def = def.angle(60_f32.to_radians()).spin(-400_f32.to_radians()).splash_speed(80.0);
    world.spawn(def.user_data((1 << 53) + 1)).unwrap();
    let swimmer = SwimmerDef::default()
        .air(1.0)
        .drowning_damage(2.0)
        .swim_speed(3.0)
        .walk_speed(4.0)
        .jump_speed(5.0);
    let swimmer = swimmer.swim_depth(0.6).gravity_scale(0.7).can_swim(false).floats(false);
    world.spawn(EntityDef::circle([3.0, 4.0], 8.0).swimmer(swimmer)).unwrap();
    let parts = [
        Part::rect([0.0, 0.0], [9.0, 4.0]).angle(90_f32.to_radians()).density(2.0),
        Part::circle([8.0, 0.0], 3.0),
        Part::pontoon([0.0, 7.0], 2.0),
        Part::polygon([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]]),
    ];
    world.spawn(EntityDef::hull([5.0, 6.0], parts).hosted(true)).unwrap();
    assert_builds(&scene, &world);
}

#[test]
fn every_key_of_sources_forces_wave_makers_and_links() {
    let scene = format!(
        "link = {{ from = 'pond', to = 'sump', y = 240, size = 16, x = 610, hatch = true, open = 0.5 }}
        source = [{{ pool = 'pond', mode = 'REMOVE', rate = 600, duration = 2.5, total = 99, priority = -2, enabled = false }},
                  {{ x = 9, y = 0, rate = 5, velocity = [1, 2] }}, {{ pool = 'sump', mode = 'relax', offset = 3, response = 4 }}]
        force = [{{ pool = 'pond', acceleration = [7, 8], response = 3 }}, {{ pool = 'pond', mode = 'current', velocity = [9, 0] }},
                 {{ mode = 'radial', x = 50, y = 150, radius = 20, acceleration = -5 }},
                 {{ mode = 'vortex', x = 50, y = 150, width = 8, height = 6, shape = 'ellipse', angle = 30, feather = 2, acceleration = 5 }}]
        wave_maker = {{ x = 50, y = 100, width = 8, height = 6, amplitude = 4, wavelength = 80, frequency = 2, direction = -1, phase = 90, response = 5, one_shot = true }}
        {POND}[[pool]]\nname = 'sump'\nx = 620\ny = 100\nwidth = 50\ndepth = 150"
    );
    let sump = PoolDef::rect([620.0, 100.0], [50.0, 150.0]).name("sump");
    let mut world = world_with(RegionDef::new().pool(pond()).pool(sump));
    let [pond, sump] = ["pond", "sump"].map(|name| world.find_pool(name).unwrap());
    world.add_link(LinkDef::new(pond, sump, 240.0, 16.0).x(610.0).hatch(true).open(0.5)).unwrap();
    let whole = Placement::in_pool(pond);
    for source in [
        SourceDef::remove(whole.duration(2.5).priority(-2).enabled(false), 600.0).total(99.0),
        SourceDef::add(Placement::at(Footprint::whole_pool().center([9.0, 0.0])), 5.0)
            .velocity([1.0, 2.0]),
        SourceDef::relax(Placement::in_pool(sump), 3.0).response(4.0),
    ] {
        world.add_source(source).unwrap();
    }
    let ellipse = |size| Footprint::ellipse([50.0, 150.0], size);
    for force in [
        ForceDef::directional(whole, [7.0, 8.0]).response(3.0),
        ForceDef::current(whole, [9.0, 0.0]),
        ForceDef::radial(Placement::at(ellipse([40.0, 40.0])), -5.0),
        ForceDef::vortex(
            Placement::at(ellipse([8.0, 6.0]).angle(30_f32.to_radians()).feather(2.0)),
            5.0,
        ),
    ] {
        world.add_force(force).unwrap();
    }
    let maker =
        WaveMakerDef::new(Placement::at(Footprint::rect([50.0, 100.0], [8.0, 6.0])), 4.0, 80.0)
            .frequency(2.0);
    world
        .add_wave_maker(
            maker.direction(-1.0).phase(90_f32.to_radians()).response(5.0).one_shot(true),
        )
        .unwrap();
    assert_builds(&scene, &world);
}

#[test]
fn a_fault_is_reported_with_its_line_and_a_fix() {
    let after_pond = |text: &str| format!("{POND}{text}");
    for (scene, line, phrase) in [
        (POND.replace("width", "widht"), 5, "unknown key `widht`; did you mean `width`?"),
        (POND.replace("pool", "pools"), 1, "did you mean `pool`?"),
        (POND.replace("depth = 150", ""), 1, "`depth` is missing"),
        (POND.replace("600", "'wide'"), 5, "`width` cannot be `'wide'`; write a finite number"),
        (POND.replace("600", "nan"), 5, "finite"),
        (POND.replace("600", "-600"), 5, "width is -600"),
        (POND.replace("150", "0"), 6, "depth is 0"),
        (POND.replace("600", "6,5"), 5, "broken TOML"),
        (POND.repeat(2), 8, "already a pool named \"pond\""),
        ("future = 1\nversion = 2".into(), 2, "reads only version 1; upgrade millpond"),
        (POND.replace("pond", &"n".repeat(1025)), 2, "limit of 1024 bytes in a name"),
        (format!("[[region]]\nname = '{}'", "n".repeat(1025)), 2, "limit of 1024 bytes"),
        (format!("[[liquid]]\nname = '{}'", "n".repeat(1025)), 2, "limit of 1024 bytes"),
        (format!("[[entity]]\nx = 0\ny = 0\nradius = 9\nname = '{}'", "n".repeat(1025)), 5, "1024"),
        (
            "[[entity]]\nx = 0\ny = 0\nradius = 9\nspin = 9000".into(),
            5,
            "spin is 9000, but must be from -5729",
        ),
        (
            format!("entity = {{ x = 0, y = 0, parts = [{}] }}", "{ radius = 1 },".repeat(65)),
            1,
            "64; simplify it",
        ),
        (after_pond("[[source]]\nx = 0\ny = 0\nradius = -3\nrate = 1"), 10, "radius is -3"),
        (
            after_pond(&"[[source]]\nname = 'tap'\npool = 'pond'\nrate = 1\n".repeat(2)),
            12,
            "already a source",
        ),
        ("version = 0".into(), 1, "reads only version 1; remove the key"),
        (after_pond("endless = true"), 3, "`x` does nothing in an endless pool"),
        (after_pond("[[source]]\npool = 'pond'\nrate = 1\noffset = 9"), 10, "unless `mode` is"),
        (
            after_pond("[[source]]\npool = 'pond'\nrate = 1\nmode = 'remove'\nvelocity = [1, 0]"),
            11,
            "`velocity` does nothing",
        ),
        ("\ntick_rate = 1".into(), 2, "tick rate is 1"),
        (after_pond("liquid = 'larva'"), 7, "did you mean `lava`?"),
        (after_pond("preset = 'swamp'"), 7, "use one of `calm_lake`"),
        (after_pond("spread = 0.9"), 7, "at most 0.50"),
        (after_pond("passes = 2.5"), 7, "whole number"),
        (after_pond("layers = [32]"), 7, "0 to 31"),
        (after_pond("waves = { height = 1, lenght = 9 }"), 7, "did you mean `length`?"),
        (
            after_pond("[[entity]]\nx = 0\ny = 0\nwidth = 9\nradius = 9"),
            11,
            "both `width` and `radius`",
        ),
        (after_pond("[[entity]]\nx = 0\ny = 0\nradius = 9\ndensity = -1"), 11, "density is -1"),
        (after_pond("[[source]]\nrate = 1\npool = 'pnod'"), 9, "did you mean `pond`?"),
        (after_pond("[[source]]\nrate = 1"), 7, "`pool` is missing"),
        (after_pond("[[link]]\nfrom = 'pond'\ny = 1\nsize = 1"), 7, "`to` is missing"),
        (after_pond("[[region]]\ncell = 8\nrows = ['##',\n'#é']"), 10, "row 2, column 2 is 'é'"),
        (after_pond("[[solid]]\nrects = [[0, 0, 1, 1],\n[0, 0, 1, 0]]"), 9, "height is 0"),
    ] {
        let error = Level::from_scene(&scene).unwrap_err();
        assert!(error.to_string().contains(phrase), "{error}");
        assert_eq!(error.line(), Some(line), "{error}");
    }
}

#[test]
fn a_saved_world_opens_as_a_level() {
    let mut world = load(POND).to_world().unwrap();
    world.splash([300.0, 100.0], 30.0, 200.0).unwrap();
    world.step();
    let path = Folder::new();
    let path = path.write("misnamed.toml", world.to_bytes());
    assert_eq!(open(&path).to_world().unwrap().hash(), world.hash());
    assert!(open(&path).to_scene().is_err());
    let report = level::Report::open(&path, &LoadOptions::default()).unwrap();
    assert_eq!(report.levels[0].marked_area["water"], 90_000.0);
    assert_refused(&world.to_bytes()[..100], &["saved world", "bytes long"]);
}

#[test]
fn an_ocean_that_never_sleeps_can_be_saved() {
    let world =
        load("sleep = false\npool = { endless = true, y = 0, depth = 90 }").to_world().unwrap();
    assert_eq!(load(world.to_bytes()).to_world().unwrap().hash(), world.hash());
}

#[test]
fn a_scene_digs_fills_pours_and_scoops() {
    let scene = r######"
        region = { name = "c", cell = 16, rows = ["#.#.#", "#~#.#", "#####"] }
        source = { x = 56, y = 4, liquid = "water", rate = 600, total = 20 }
        edit = [
          { tick = 1, dig = [32, 16, 16, 16] },
          { tick = 200, fill = [16, 0, 16, 32] },
          { tick = 400, pour = [56, 4], volume = 100 },
          { tick = 600, scoop = [56, 30], volume = 56 },
        ]"######;
    let mut world = load_with(scene, &LoadOptions::default().free_liquid(true)).to_world().unwrap();
    (0..900).for_each(|_| world.step());
    assert!(world.is_solid_at([24.0, 24.0]) && !world.is_solid_at([40.0, 24.0]));
    assert_eq!(volume(&world), 256.0 + 20.0 + 100.0 - 56.0);

    assert_refused("reaction = { liquids = ['water'], makes = 'solid' }", &["two liquids"]);
    assert_refused("reaction = { liquids = ['water', 'lava'], makes = 'soldi' }", &["solid"]);
}
