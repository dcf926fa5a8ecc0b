/** Phaser moves the hero and collides it with the map. millpond says what the water does to it. */

import {
  type EntityId,
  HostedForce,
  init,
  Level,
  Particle,
  SwimState,
  Vertex,
  type World,
} from "millpond";
import * as Phaser from "phaser";
import tilesUrl from "../../../examples/cove/cove.png?url";
import mapText from "./pond.tmj?raw";

const [WIDTH, HEIGHT] = [480, 272];
const HERO = { x: 60, y: 80, width: 12, height: 24 };
const [GRAVITY, WALK, JUMP] = [400, 110, 210];

class Pond extends Phaser.Scene {
  // Both read the same Tiled map. millpond takes its layer "Water" as liquid.
  water: World = Level.fromBytes(mapText).toWorld();
  swimmer: EntityId = this.water.spawn({ ...HERO, hosted: true, swimmer: { air: 60 } });
  hero!: Phaser.Types.Physics.Arcade.SpriteWithDynamicBody;
  keys?: Phaser.Types.Input.Keyboard.CursorKeys;
  paint!: Phaser.GameObjects.Graphics;
  mesh?: Float32Array;

  preload(): void {
    this.load.image("tiles", tilesUrl);
    this.load.tilemapTiledJSON("map", JSON.parse(mapText));
  }

  create(): void {
    const suit = this.add.graphics().fillStyle(0xf2542d).fillRect(0, 7, 12, 17);
    suit.fillStyle(0xffd9b0).fillCircle(6, 4, 4).generateTexture("hero", 12, 24).destroy();
    this.hero = this.physics.add.sprite(HERO.x, HERO.y, "hero");
    this.paint = this.add.graphics();
    const map = this.make.tilemap({ key: "map" });
    const ground = map.createLayer("Ground", map.addTilesetImage("cove", "tiles") ?? []);
    this.physics.add.collider(this.hero, ground.setCollisionByExclusion([-1]));
    this.keys = this.input.keyboard?.createCursorKeys();
    // Arcade steps 60 times a second, as the water does.
    this.physics.world.on("worldstep", () => this.tick());
  }

  tick(): void {
    const { water, swimmer, keys } = this;
    const { center, velocity, blocked } = this.hero.body;
    const across = Number(keys?.right.isDown) - Number(keys?.left.isDown);
    const down = Number(keys?.down.isDown) - Number(keys?.up.isDown);
    water.steer([swimmer, across, down, 0]);
    water.setPoses([swimmer, center.x, center.y, velocity.x, velocity.y, 0, 0, 0]);
    water.step();

    const felt = water.hostedForces();
    const state = felt[HostedForce.swim_state];
    const swims = state === SwimState.swimming || state === SwimState.diving;
    const canJump = blocked.down || state === SwimState.swimming;
    this.hero.body.setAllowGravity(!swims);
    if (swims) {
      // That velocity has the keys, the current and floating in it.
      velocity.lerp(
        new Phaser.Math.Vector2(felt[HostedForce.swim_vx], felt[HostedForce.swim_vy]),
        0.12,
      );
    } else {
      velocity.x = across * WALK * (1 - 0.5 * felt[HostedForce.immersion]);
    }
    if (keys?.space.isDown && canJump) velocity.y = -JUMP;

    const caption = document.querySelector("output");
    for (const event of water.events()) {
      if (event.kind === "swim" && caption) caption.textContent = event.state;
    }
  }

  override update(): void {
    const strip = this.water.mesh({ x: 0, y: 0, width: WIDTH, height: HEIGHT }, this.mesh);
    const bytes = new Uint8Array(strip.buffer);
    this.mesh = strip;
    this.paint.clear();
    for (let first = 0; first + 2 * Vertex.stride < strip.length; first += Vertex.stride) {
      const [a, b, c] = [first, first + Vertex.stride, first + 2 * Vertex.stride];
      const [one, two, three] = [a, b, c].map((vertex) => {
        const [red, green, blue] = bytes.subarray(4 * (vertex + Vertex.color));
        return Phaser.Display.Color.GetColor(red, green, blue);
      });
      this.paint.fillGradientStyle(one, two, three, three, 0.5);
      this.paint.fillTriangle(
        strip[a],
        strip[a + 1],
        strip[b],
        strip[b + 1],
        strip[c],
        strip[c + 1],
      );
    }
    const drops = this.water.particles();
    this.paint.fillStyle(0xffffff, 0.8);
    for (let drop = 0; drop < drops.length; drop += Particle.stride) {
      this.paint.fillRect(drops[drop + Particle.x], drops[drop + Particle.y], 2, 2);
    }
  }
}

await init();
new Phaser.Game({
  type: Phaser.WEBGL,
  backgroundColor: "#bfe3f2",
  pixelArt: true,
  scale: {
    parent: "game",
    width: WIDTH,
    height: HEIGHT,
    mode: Phaser.Scale.FIT,
    autoCenter: Phaser.Scale.CENTER_BOTH,
  },
  physics: { default: "arcade", arcade: { gravity: { x: 0, y: GRAVITY } } },
  scene: Pond,
});
