import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { ISOLATION_HEADERS } from "./proxy/security-headers.ts";
import { bundleAsText } from "./scripts/bundle-as-text.ts";
import { codeManifest } from "./scripts/code-manifest.ts";
import { compressAssets } from "./scripts/compress-assets.ts";
import { distFolder } from "./scripts/dist-folder.mjs";
import { licences } from "./scripts/licences.ts";
import { sampleManifest } from "./scripts/sample-manifest.ts";

export default defineConfig({
  plugins: [react(), bundleAsText(), licences(), sampleManifest(), codeManifest(), compressAssets()],
  worker: { format: "es", plugins: () => [bundleAsText(), licences()] },
  build: {
    outDir: join(distFolder, "web"),
    emptyOutDir: true,
    target: "es2023",
    // Monaco is one large chunk, and it is loaded lazily.
    chunkSizeWarningLimit: 5000,
    // Neither warning asks anything of a user: libraries carry directives for React's tools, and plugins take time.
    rolldownOptions: { checks: { moduleLevelDirective: false, bundlerTimings: false } },
  },
  // Vite does not look inside workers for dependencies, and reloads the page when it meets one late.
  optimizeDeps: { entries: ["index.html", "worker/*/*worker.ts"] },
  server: { headers: ISOLATION_HEADERS },
});
