// The playground and the Phaser example, in Chromium. It leaves pictures of them in screenshots/.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { init, World } from "millpond";
import { build, preview } from "vite";
import { inProject, openBrowser, visit } from "./support.js";

const config = { root: inProject("bindings/web"), logLevel: "error", preview: { port: 0 } };
await Promise.all([init(), build(config)]);
const [server, browser] = [await preview(config), await openBrowser()];
after(() => Promise.all([server.close(), browser.close()]));

const [url] = server.resolvedUrls.local;
const DESKTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = {
  viewport: { width: 360, height: 740 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};
const TANK =
  "pool = { x = 0, y = 100, width = 400, depth = 100 }\nsolid = { rects = [[-200, 200, 800, 99], [-99, 0, 99, 200], [400, 0, 99, 200]] }\n";

const shoot = (page, name, options) =>
  page.screenshot({ path: inProject(`bindings/web/screenshots/${name}.png`), ...options });
const pick = (page, name) =>
  page
    .locator("label", { hasText: new RegExp(`^${name}$`, "i") })
    .first()
    .click();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tick = async (page) => Number(/tick (\d+)$/.exec(await page.textContent("#cost"))?.[1] ?? 0);
const says = (page, part, text) => page.locator(part, { hasText: text }).waitFor();

async function playOn(page, ticks) {
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  const goal = (await tick(page)) + ticks;
  for (let tries = 0; (await tick(page)) < goal; tries++) {
    assert(tries < 1200, "it has stopped");
    await page.waitForTimeout(50);
  }
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}

const worldOf = async (page) => World.fromBytes(await saved(page, "Save world"));

async function openTank(page) {
  await says(page, "#cost", "tick");

  await page.setInputFiles("#files", {
    name: "tank.toml",
    mimeType: "text/plain",
    buffer: Buffer.from(TANK),
  });
  await says(page, "#status", "Opened tank");
  const box = await page.locator("#view").boundingBox();
  return (across, down) => [box.x + across * box.width, box.y + down * box.height];
}

for (const [device, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`every scene plays, and fits a ${device}`, () =>
    visit(browser, url, options, async (page) => {
      for (const scene of ["pond", "ship", "dam", "river", "caves", "stress test"]) {
        await pick(page, scene);
        await playOn(page, 90);
        const colours = await page.$eval(
          "#view",
          (it) =>
            new Set(
              new Uint32Array(
                it.getContext("2d").getImageData(0, 0, it.width, it.height).data.buffer,
              ),
            ).size,
        );
        assert(colours > 500, `${scene} has ${colours} colours`);
        assert.equal(await page.textContent("#status"), "");
        await shoot(page, `${device}-${scene.replace(" ", "-")}`);
      }
      assert.match(
        await page.textContent("#cost"),
        /^\d+\.\d\d ms a tick .* 1,000 pools · 10,000 entities/,
      );
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        options.viewport.width,
      );
      await shoot(page, `${device}-whole`, { fullPage: true });
    }));
}

test("a mouse splashes, drops, digs, pours and steers, and sliders tune", () =>
  visit(browser, url, DESKTOP, async (page) => {
    const at = await openTank(page);
    const hold = async (tool, place, ticks) => {
      await pick(page, tool);
      await page.mouse.move(...place);
      await page.mouse.down();
      await playOn(page, ticks);
      await page.mouse.up();
      return worldOf(page);
    };
    assert((await hold("splash", at(0.5, 0.3), 10)).pools()[0].max_ripple > 0);
    assert.equal((await hold("drop", at(0.5, 0.3), 1)).entities().length, 1);
    assert((await hold("water", at(0.4, 0.3), 20)).ledger().added > 40_500);
    assert((await hold("dig", at(0.5, 0.67), 2)).counts().solids > 3);
    const start = (await hold("swim", at(0.35, 0.5), 1)).entities()[1];
    assert((await hold("swim", at(0.7, 0.5), 60)).entity(start.id).x > start.x + 40);

    await page.getByLabel("Waves").fill("12");
    await page.getByLabel("Density").fill("2");
    const tuned = await worldOf(page);
    assert.deepEqual([tuned.pools()[0].waves.height, tuned.liquids()[0].density], [12, 2]);
  }));

test("it pauses, changes its look, rewinds and plays on", () =>
  visit(browser, url, DESKTOP, async (page) => {
    await playOn(page, 40);
    await press(page, "Pause");
    const pictures = new Set();
    for (const look of ["low-poly", "classic", "tiles", "realistic"]) {
      await pick(page, look);
      await playOn(page, 0);
      pictures.add(await page.$eval("#view", (canvas) => canvas.toDataURL()));
    }
    assert.equal(pictures.size, 4);
    await page.getByLabel("Rewind").fill("2");
    await says(page, "#cost", /tick 12$/);
    await press(page, "Play");
    await playOn(page, 10);
  }));

test("the keyboard alone, or a finger, can use a tool", async () => {
  await visit(browser, url, DESKTOP, async (page) => {
    await openTank(page);
    await page.focus("#view");
    for (const key of [
      "Tab",
      "Tab",
      "Tab",
      "Tab",
      "ArrowLeft",
      "ArrowLeft",
      ...Array(4).fill("Shift+Tab"),
      "Enter",
    ])
      await page.keyboard.press(key);
    await says(page, "#cost", " 1 entity");
    await page.keyboard.down("KeyD");
    await playOn(page, 60);
    assert((await worldOf(page)).entities()[0].x > 240);
  });
  await visit(browser, url, PHONE, async (page) => {
    await openTank(page);
    await pick(page, "drop");
    await page.tap("#view");
    await says(page, "#cost", " 1 entity");
  });
});

test("an error is shown at its line, the old world plays on, and the text is saved", () =>
  visit(browser, url, DESKTOP, async (page) => {
    await playOn(page, 1);
    await page.fill("#text", `${TANK}gravty = 9\n`);
    await says(page, "#error", "line 3, column 1: unknown key `gravty`");
    await page.click("#error");
    assert.equal(
      await page.$eval("#text", (it) => it.value.slice(it.selectionStart, it.selectionEnd)),
      "gravty = 9",
    );
    await playOn(page, 10);
    await says(page, "#cost", "9 entities");
    await shoot(page, "desktop-error");
    await page.fill("#text", TANK);
    await page.locator("#error").waitFor({ state: "hidden" });
    assert.equal(String(await saved(page, "Save scene")), TANK);
  }));

test("a visitor's own levels open, and their names stay text", () =>
  visit(browser, url, DESKTOP, async (page) => {
    await playOn(page, 1);
    await page.setInputFiles(
      "#files",
      ["cove.png", "cove.tmx"].map((name) => inProject(`examples/cove/${name}`)),
    );
    await says(page, "#status", /^Opened cove\.$/);
    await playOn(page, 30);
    await shoot(page, "desktop-cove");
    assert.match(String(await saved(page, "Save scene")), /name = "hero"/);

    const drop = (name, text) =>
      page.evaluate(
        ([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        },
        [name, text],
      );
    await page.setInputFiles(
      "#files",
      [
        ["a.json", '{ "type": "tileset" }'],
        ["b.json", readFileSync(inProject("bindings/web/phaser/pond.tmj"))],
      ].map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );
    await says(page, "#status", "Opened b.");
    const markup = "<img src=x onerror=alert(1)>";
    await drop(`${markup}.ldtk`, readFileSync(inProject("docs/caves.ldtk"), "utf8"));
    await says(page, "#status", `Opened ${markup}.`);
    await drop("bad.toml", `"${markup}" = 1`);
    await says(page, "#status", `bad.toml:1:1: unknown key \`${markup}\``);
    assert.equal(await page.locator("img").count(), 0);
    await playOn(page, 10);
  }));

test("in the Phaser example, the hero walks in, swims and dives", () =>
  visit(browser, `${url}phaser/`, DESKTOP, async (page) => {
    assert(readFileSync(inProject("bindings/web/phaser/main.ts"), "utf8").split("\n").length < 150);
    await page.locator("canvas").waitFor();
    // Phaser hears only of keys that go down once its scene has begun.
    for (let tries = 0; tries < 60 && (await page.textContent("output")) === "dry"; tries++)
      await page.keyboard.press("ArrowRight", { delay: 500 });
    await says(page, "output", "swimming");
    await shoot(page, "desktop-phaser");
    await page.keyboard.down("ArrowDown");
    await says(page, "output", "diving");
    await page.keyboard.up("ArrowDown");
    await says(page, "output", "swimming");
  }));
