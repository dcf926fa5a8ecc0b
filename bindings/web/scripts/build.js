// Builds the package: the module into wasm/, and the TypeScript around it into dist/.
// It prints only to standard error, since `npm pack --json` has the other.

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const FLAGS = [
  "-Ctarget-feature=+simd128",
  `--remap-path-prefix=${homedir()}=~`,
  // These take a quarter off the size, for a tenth of the speed. The kernels are inlined whatever they say.
  // An opt-level of "s" is no smaller and 7 times as slow, and wasm-opt then saves under 2%.
  "-Cno-vectorize-loops",
  "-Cllvm-args=-inline-threshold=40 -inlinehint-threshold=140 -unroll-runtime=false",
];
const root = fileURLToPath(new URL("../../..", import.meta.url));
process.chdir(join(root, "bindings/web"));

/** @type {(line: string[], env?: NodeJS.ProcessEnv) => void} */
const run = ([program = "", ...args], env) => {
  execFileSync(program, args, { stdio: ["ignore", 2, 2], env: { ...process.env, ...env } });
};

/** @type {(line: string[]) => string} */
const ask = ([program = "", ...args]) => execFileSync(program, args, { encoding: "utf8" }).trim();

/**
 * What to set for cargo to have a Rust that can build for the web.
 * @returns {NodeJS.ProcessEnv}
 */
function toolchain() {
  if (existsSync(ask(["rustc", "--print", "target-libdir", "--target", TARGET]))) return {};
  // The one that .ci/portable uses too.
  const [, rust] =
    /rust-version = "(.*)"/.exec(readFileSync(join(root, "Cargo.toml"), "utf8")) ?? [];
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const prefix = process.env.MILLPOND_TOOLCHAIN ?? join(cache, `millpond/rust-${rust}.0`);
  const packages = [`rust=${rust}.0`, `rust-std-${TARGET}=${rust}.0`];
  try {
    if (!existsSync(join(prefix, "lib/rustlib", TARGET))) {
      run(["micromamba", "create", "-qyp", prefix, "--channel", "conda-forge", ...packages]);
    }
  } catch {
    console.error(`Rust cannot build for the web yet. Run: rustup target add ${TARGET}`);
    process.exit(1);
  }
  return {
    PATH: join(prefix, "bin") + delimiter + process.env.PATH,
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER: "cc",
  };
}

if (!existsSync("node_modules")) {
  execSync("npm ci --include=dev --no-audit --no-fund --no-dry-run", { stdio: ["ignore", 2, 2] });
}
const metadata = JSON.parse(ask(["cargo", "metadata", "--no-deps", "--format-version=1"]));
const built = join(metadata.target_directory, TARGET, "web/millpond_web.wasm");
run(["cargo", "build", "--locked", "-p", "millpond-web", "--profile", "web", "--target", TARGET], {
  ...toolchain(),
  CARGO_ENCODED_RUSTFLAGS: FLAGS.join("\x1f"),
});
for (const folder of ["wasm", "dist"]) rmSync(folder, { recursive: true, force: true });
const bindgen = ["-p", "millpond-bindgen", "--example", "bindgen", "--profile", "unoptimised"];
run(["cargo", "run", "--locked", ...bindgen, built, "wasm"]);
run([process.execPath, "node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json"]);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(join(root, name), name);
