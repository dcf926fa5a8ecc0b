import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as millpond from "millpond";
import { inProject, nativeResults, sameBits, scratch, tool } from "./support.js";

const { EntityState, HostedForce, Level, Particle, Pose, Renderer, Replay, Vertex, World } =
  millpond;
assert.throws(() => new World(), /await init\(\)/);
await Promise.all([millpond.init(), millpond.init()]);

function pond(options) {
  const world = new World(options);
  return [
    world,
    world.addPool({ name: "pond", x: 0, y: 100, width: 600, depth: 150, basin: true }),
  ];
}

function play(world, ticks) {
  return Array.from({ length: ticks }).flatMap(() => world.step() ?? world.events());
}

function near(found, expected, within) {
  assert(Math.abs(found - expected) <= within, `${found} is not ${expected}`);
}

test("it gives the recorded hashes, and carries native saves on", () => {
  const { given, expected } = nativeResults();
  globalThis.millpond = millpond;
  assert.deepEqual(sameBits(given), expected);
});

test("options make the world that a scene with the same keys does", () => {
  const scene = `gravity = 300
    liquid = { name = "oil", density = 0.8, surface_color = "#403020" }
    reaction = { liquids = ["oil", "lava"], makes = "nothing" }
    pool = [{ name = "a", x = 0, y = 100, width = 300, depth = 90, waves = { height = 4, length = 90, direction = 180 } },
      { name = "b", x = 320, y = 150, width = 90, depth = 40, rim = 120, layers = [0, 2] }]
    channel = { bed = [[500, 0], [700, 40]], inflow = 300, right = "open" }
    entity = { name = "say \\"hi\\"\\n", x = 90, y = 60, angle = 15, parts = [{ width = 60, height = 20 }, { x = 40, pontoon = 6 }], compartments = [{ width = 30, height = 9 }] }
    link = { from = "a", to = "b", y = 170, size = 9 }
    source = { pool = "a", rate = 99.5 }
    force = { mode = "vortex", x = 150, y = 140, radius = 40, acceleration = 200 }
    wave_maker = { name = "paddle", x = 30, y = 100, width = 60, height = 40, amplitude = 4, wavelength = 80 }
    edit = { tick = 9, entity = "say \\"hi\\"\\n", angle = 90, spin = 10 }`;
  const world = new World({ gravity: 300, sleep: undefined });
  world.addLiquid({ name: "oil", density: 0.8, surface_color: "#403020" });
  const inert = world.hash();
  world.setReaction({ liquids: ["oil", "lava"], makes: "nothing" });
  assert.notEqual(world.hash(), inert);
  world.setReaction({ liquids: ["oil", "lava"] });
  assert.equal(world.hash(), inert);
  world.setReaction({ liquids: ["oil", "lava"], makes: "nothing" });
  world.addRegion({
    pool: [
      {
        name: "a",
        x: 0,
        y: 100,
        width: 300,
        depth: 90,
        waves: { height: 4, length: 90, direction: 180 },
      },
      { name: "b", x: 320, y: 150, width: 90, depth: 40, rim: 120, layers: new Uint8Array([0, 2]) },
    ],
    channel: {
      bed: [
        [500, 0],
        [700, 40],
      ],
      inflow: 300,
      right: "open",
    },
  });
  const parts = [
    { width: 60, height: 20 },
    { x: 40, pontoon: 6 },
  ];
  const entity = world.spawn({
    name: 'say "hi"\n',
    x: 90,
    y: 60,
    angle: 15,
    parts,
    compartments: [{ width: 30, height: 9 }],
  });
  world.addLink({ from: world.findPool("a"), to: "b", y: 170, size: 9 });
  world.setSource(world.addSource({ pool: "a", rate: 1 }), {
    pool: world.findPool("a"),
    rate: 99.5,
  });
  world.addForce({ mode: "vortex", x: 150, y: 140, radius: 40, acceleration: 200 });
  const paddle = world.addWaveMaker({
    name: "paddle",
    x: 30,
    y: 100,
    width: 60,
    height: 40,
    amplitude: 4,
    wavelength: 80,
  });
  world.edit({ tick: 9, entity, angle: 90, spin: 10 });
  assert.deepEqual(world.diff(Level.fromScene(scene).toWorld()), []);
  assert.deepEqual([world.findWaveMaker("paddle"), world.findForce("paddle")], [paddle, null]);
  play(world, 10);
  near(world.entity(entity).angle, 90, 5);
  assert.deepEqual(
    [world.compartments()[0].entity, world.channels().length, world.links()[0].to],
    [entity, 1, world.findPool("b")],
  );
});

test("a barrel floats, with events and answers", () => {
  const [world, pool] = pond();
  const barrel = world.spawn({ x: 300, y: 20, radius: 16, user_data: 2 ** 53 - 1 });
  const events = play(world, 900);
  assert.deepEqual(
    events.slice(0, 2).map((it) => [it.kind, it.entity, it.pool, it.liquid]),
    [
      ["enter", barrel, pool, "water"],
      ["splash", barrel, pool, "water"],
    ],
  );
  near(world.entity(barrel).immersion, 0.5, 0.01);
  near(world.surfaceAt(9, 0).y, 100, 0.5);
  near(world.liquidAt(9, 130).depth, 30, 0.5);
  near(world.immersionAt(50, 100, 10, 10), 0.5, 0.05);
  assert.deepEqual(
    [world.liquidAt(9, 0), world.isSolidAt(9, 255), world.castRay([9, 0], [9, 200]).pool],
    [null, true, pool],
  );
  assert.deepEqual(world.entitiesInRect({ x: 200, y: 0, width: 200, height: 200 }), [barrel]);
  const row = world.entityStates();
  assert.deepEqual(
    [row.length, row[EntityState.id], row[EntityState.user_data], row[EntityState.y]],
    [EntityState.stride, barrel, 2 ** 53 - 1, world.entity(barrel).y],
  );
  assert.deepEqual(
    [world.scoop(9, 130, 600), world.ledger().held],
    [{ liquid: "water", volume: 600 }, 89_400],
  );
  assert.equal(world.advance(0.05).ticks, 3);
});

test("settings change one at a time, and controls hold", () => {
  const [world, pool] = pond();
  world.setPoolSettings(pool, { tension: 0.0625, waves: { height: 4, length: 64 } });
  world.setPoolSettings(pool, { flow: [8, 0] });
  world.setLiquid("water", { drag: 2 });
  const { tension, waves, flow } = world.pool(pool);
  assert.deepEqual(
    [tension, waves.height, flow, world.liquids()[0].density, world.liquids()[0].drag],
    [0.0625, 4, [8, 0], 1, 2],
  );
  world.setPoolSettings(pool, { waves: false });
  assert.equal(world.pool(pool).waves, null);

  const entity = world.spawn({ x: 300, y: 120, width: 12, height: 28, swimmer: {} });
  const other = world.clone();
  world.edit({ entity, steer: [1, 0] });
  world.edit({ entity, jump: true });
  other.steer([entity, 1, 0, 1]);
  assert.equal(world.hash(), other.hash());
});

test("a hosted body settles at its draught, in metres", () => {
  const world = new World({ gravity: 9.81 * 32 });
  world.setFrame({ scale: 32, y_up: true, water_density: 1000 });
  world.addPool({ x: -320, y: 0, width: 640, depth: 160 });
  const poses = new Float64Array(Pose.stride);
  poses[Pose.id] = world.spawn({ x: 0, y: 0, width: 32, height: 32, density: 0.25, hosted: true });
  let forces = new Float64Array(HostedForce.stride);
  const first = forces;
  for (let tick = 0; tick < 1200; tick++) {
    world.setPoses(poses);
    world.step();
    forces = world.hostedForces(forces);
    poses[Pose.vy] += (forces[HostedForce.y] / 250 - 9.81) / 60;
    poses[Pose.y] += poses[Pose.vy] / 60;
  }
  near(poses[Pose.y], 0.25, 0.01);
  assert(
    forces === first &&
      forces[HostedForce.id] === poses[Pose.id] &&
      Number.isNaN(forces[HostedForce.air]),
  );
  const [, dry, , wet] = world.floatPoints([0, 5, 3, -2], [0, 0, 0, 0]);
  assert(dry === 0 && wet > 0);
});

test("rows outlive the growth of memory, and are laid out as named", () => {
  const [world] = pond();
  world.splash(300, 0, 40, 400);
  play(world, 3);
  const view = { x: 0, y: 0, width: 600, height: 300 };
  const rows = [world.mesh(view), world.particles(), world.toBytes()];
  const copies = rows.map((it) => it.slice());
  new World().addPool({ x: 0, y: 0, width: 1e6, depth: 9, columns: 1 << 23 });
  play(world, 3);
  assert.notDeepEqual(world.mesh(view), rows[0]);
  assert.deepEqual(rows, copies);
  assert(rows[0].length % Vertex.stride === 0 && rows[1].length > Particle.stride);
  near(rows[1][Particle.x], 300, 40);
  assert.equal(rows[1][Particle.kind], millpond.ParticleKind.droplet);
  const tiles = world.tiles({ x: 16, y: 80, tile_size: 16, columns: 1, rows: 3 });
  const { empty, surface, body } = millpond.TileKind;
  assert.deepEqual(
    [...tiles.filter((_, at) => at % millpond.Tile.stride === millpond.Tile.kind)],
    [empty, surface, body],
  );
  assert.equal(world.mesh(view, new Float32Array(1)).length, world.mesh(view).length);
  const shared = new Float32Array(1e5);
  assert(
    world.mesh(world.framing(), shared.subarray(0, 8)).length > 8 && shared.every((it) => it === 0),
  );
  const river = world.addChannel({
    bed: [
      [900, 50],
      [912, 50],
    ],
    surface: [
      [900, 40],
      [912, 40],
    ],
  });
  assert.deepEqual([...world.channelColumns(river)], [903, 50, 10, 0, 909, 50, 10, 0]);
});

test("what is refused throws an Error that says why, and changes nothing", () => {
  const [world, pool] = pond();
  const [gone, ball] = [0, 1].map(() => world.spawn({ x: 0, y: 0, radius: 9, hosted: true }));
  world.despawn(gone);
  world.addSource({ name: "tap", pool, rate: 1 });
  world.addSolid({ name: "post", x: 0, y: 0, width: 1, height: 1 });
  const [hash, freed, snapshot] = [world.hash(), new World(), world.snapshot()];
  freed.free();
  freed.free();
  snapshot.free();
  const pose = (id, x) => [id, x, 0, 0, 0, 0, 0, 0];
  const cases = [
    [() => world.entity(gone), /^entity 0 does not exist/],
    [() => world.edit({ entity: gone, steer: [1, 0] }), /does not exist/],
    [() => world.despawn(pool), /is not the id of any entity, but is that of some pool/],
    [() => world.addSource({ pool: ball, rate: 1 }), /`pool`: .* is that of some entity/],
    ...[undefined, -ball, ball + 0.5, 2 ** 60, "x"].map((id) => [
      () => world.despawn(id),
      /is not the id of any entity/,
    ]),
    [() => world.setSource(undefined, { pool, rate: 1 }), /is not the id of any source/],
    [
      () => world.spawn({ x: 0, y: 0, radius: 9, densty: 1 }),
      /^unknown key `densty`; did you mean `density`\?$/,
    ],
    [() => world.spawn({ x: Number.NaN, y: 0, radius: 9 }), /`x` cannot be .*NaN/],
    [
      () => world.spawn({ x: 0, y: 0, radius: 9, density: -1 }),
      /^density is -1, but must be from [^;]*$/,
    ],
    [() => world.spawn({ x: 0, y: 0, radius: 9, "a = 1\nb": 2 }), /unknown key/],
    [() => world.spawn({ x: 0, y: 0, radius: 9, attached_to: ball }), /attach/],
    [() => world.spawn(), /expected an object/],
    [() => world.addSource({ name: "tap", pool, rate: 1 }), /already a source named "tap"/],
    [() => world.addSolid({ name: "post", x: 9, y: 0, width: 1, height: 1 }), /already a solid/],
    [() => world.edit({ entity: ball, position: [9, 9], density: 0 }), /density/],
    [() => world.setPoses([...pose(ball, 9), ...pose(gone, 0)]), /does not exist/],
    [() => world.setPoses(pose(ball, Number.NaN)), /NaN/],
    [() => world.setPoses([ball, 9]), /each row takes 8/],
    [() => world.setPoses(new Float32Array(8)), /expected a Float64Array/],
    [() => world.setSleep("true"), /expected true or false/],
    [() => world.steer([ball, 0, 0, undefined]), /`jump` cannot be NaN/],
    [() => world.setFrame({ scale: 0 }), /frame scale/],
    [
      () => world.mesh({ x: 0, y: 0, width: 9, height: 9, spacing: Number.NaN }),
      /`spacing` cannot be NaN/,
    ],
    [() => world.mesh({ x: 0, y: 0, width: 9 }), /^missing field `height`$/],
    [() => world.pour(0, 0, 9, "tea"), /no liquid named "tea"/],
    [() => world.restore(snapshot), /this Snapshot has been freed/],
    [() => world.restore(world), /expected a Snapshot/],
    [() => freed.step(), /this World has been freed/],
    [() => world.diff(freed), /this World has been freed/],
    [() => World.fromBytes(world.toBytes().subarray(1)), /cannot open the saved world/],
    [() => World.fromBytes("MILLPOND"), /expected bytes/],
    [
      () =>
        new Renderer().draw(
          world,
          { data: new Uint8Array(3), width: 1, height: 1 },
          { x: 0, y: 0 },
        ),
      /bytes/,
    ],
  ];
  // Often enough to use up the module's stack, if a throw left any of it behind.
  for (let round = 0; round < 2000; round++) {
    for (const [call, message] of cases)
      assert.throws(
        call,
        (error) =>
          error instanceof Error && (message.test(error.message) || assert.fail(error.message)),
      );
  }
  assert.equal(world.hash(), hash);
});

test("snapshots, saves and recordings all lead to the same world, in the tool too", () => {
  const [world] = pond();
  world.startRecording({ hash_interval: 7 });
  const before = world.snapshot();
  const first = world.spawn({ x: 9, y: 9, radius: 9 });
  play(world, 5);
  world.restore(before);
  assert.equal(world.spawn({ x: 300, y: 20, radius: 16 }), first);
  play(world, 60);
  const recording = Buffer.concat([world.takeRecording(), world.stopRecording()]);
  const replay = Replay.fromBytes(recording);
  while (replay.step());
  assert.deepEqual(
    [replay.world.hash(), World.fromBytes(world.toBytes().buffer).hash()],
    [world.hash(), world.hash()],
  );
  const path = join(scratch(), "recording");
  writeFileSync(path, recording);
  assert.equal(tool("replay", path).hash, world.hash());
});

test("a level is read with its tilesets, drawn with its art, and streamed", () => {
  const path = inProject("examples/cove/cove.tmx");
  const whole = readFileSync(path, "utf8");
  const [tileset] = /<tileset[\s\S]*<\/tileset>/.exec(whole);
  const files = {
    "maps/cove.tmx": whole.replace(tileset, '<tileset firstgid="1" source="..\\Sets\\cove.tsx"/>'),
    "cove.tsx": tileset,
    "cove.png": "",
  };
  const level = Level.fromFiles("maps/cove.tmx", files, { art: true });
  const world = level.toWorld();
  assert.deepEqual(
    [world.hash(), level.warnings(), level.images()],
    [tool("run", path, "--ticks=0").hash, [], ["cove.png"]],
  );
  assert.equal(Level.fromScene(level.toScene()).toWorld().hash(), world.hash());
  assert.equal(level.maps()[0].objects.find((it) => it.class === "Chest").fields.coins, "25");
  assert.match(
    Level.fromBytes(files["maps/cove.tmx"], { allow_dry: true }).warnings().join(),
    /cove\.tsx/,
  );
  assert.equal(
    Level.fromBytes(whole, { liquid: { lava: ["layer:Water"] } })
      .toWorld()
      .pools()[0].liquid,
    "lava",
  );
  assert.throws(() => Level.fromScene("\n\ngravty = 9"), {
    line: 3,
    column: 1,
    message: /did you mean `gravity`/,
  });
  assert.throws(() => Level.fromFiles("a.tmx", files), {
    file: "a.tmx",
    message: /not among the files/,
  });

  const [renderer, picture] = [
    new Renderer(),
    { data: new Uint8ClampedArray(4), width: 1, height: 1 },
  ];
  const magenta = new Uint8Array(256 * 16 * 4).map((_, at) => (at % 4 === 1 ? 0 : 255));
  renderer.setArtwork(level, [{ data: magenta, width: 256, height: 16 }]);
  renderer.draw(world, picture, { x: 40, y: 250 }, { look: "classic", horizon: 0 });
  assert.deepEqual([...picture.data], [255, 0, 255, 255]);

  const empty = new World();
  const region = level.addTo(empty, { x: 1000 });
  empty.scoop(1400, 200, 500);
  const held = empty.ledger().held;
  level.addTo(empty, { volumes: empty.removeRegion(region) });
  assert.equal(empty.ledger().held, held);
});
