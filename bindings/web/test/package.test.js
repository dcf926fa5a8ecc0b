// The tarball, in a folder that has nothing else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, createServer, preview } from "vite";
import { inProject, nativeResults, openBrowser, sameBits, scratch, visit } from "./support.js";

const [here, root] = [inProject("bindings/web"), scratch()];
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });
const [packed] = JSON.parse(
  run(here, "npm", "pack", "--ignore-scripts", "--json", "--pack-destination", root),
);
writeFileSync(join(root, "package.json"), '{ "type": "module" }');
run(root, "npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed.filename}`);

test("the README's examples have sound types, and run under Node", () => {
  const examples = [
    ...readFileSync(join(here, "README.md"), "utf8").matchAll(/```js\n(import[\s\S]*?)```/g),
  ];
  assert(examples.length >= 2);
  for (const [, example] of examples) {
    writeFileSync(join(root, "example.js"), example);
    run(
      root,
      process.execPath,
      join(here, "node_modules/typescript/bin/tsc"),
      ..."--strict --checkJs --noEmit --module nodenext example.js".split(" "),
    );
    assert.match(run(root, process.execPath, "example.js"), /^0\.(50|25)\n$/);
  }
});

test("all that a page fetches of it has not grown by accident", () => {
  const fetched = packed.files.filter(({ path }) => /\.(js|wasm)$/.test(path));
  const bytes = fetched.reduce(
    (sum, { path }) => sum + gzipSync(readFileSync(join(here, path)), { level: 9 }).length,
    0,
  );
  assert(bytes > 100_000 && bytes < 1_400_000, `${bytes}`);
});

test("under Vite, served and built, Chromium gives the native hashes", async (context) => {
  writeFileSync(
    join(root, "index.html"),
    '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  );
  writeFileSync(
    join(root, "main.js"),
    'import * as all from "millpond"; await all.init(); globalThis.millpond = all;',
  );
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root, configFile: false, logLevel: "error", server: address, preview: address };
  await build(config);
  const [browser, { given, expected }] = [await openBrowser(), nativeResults()];
  context.after(() => browser.close());
  for (const server of [await preview(config), await (await createServer(config)).listen()]) {
    context.after(() => server.close());
    await visit(browser, server.resolvedUrls.local[0], {}, async (page) => {
      await page.waitForFunction(() => globalThis.millpond);
      assert.deepEqual(await page.evaluate(sameBits, given), expected);
    });
  }
});
