import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

// The playground and the Phaser example, as one static site that works from any folder.
export default defineConfig({
  base: "./",
  build: {
    outDir: "site",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: [path("index.html"), path("phaser/index.html")] },
  },
  preview: { host: "127.0.0.1" },
});
