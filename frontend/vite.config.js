import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../build/ui",
    emptyOutDir: true,
    // The first versions with light-dark() and Map.groupBy, so that nothing is rewritten for older ones.
    target: ["chrome123", "firefox120", "safari17.5"],
  },
  // The tests are of pure functions.
  test: { isolate: false },
  server: {
    // The API refuses a request whose Origin and Host differ, so the proxy leaves both as they are.
    proxy: { "/api": { target: process.env.PKBENCH_SERVER ?? "http://127.0.0.1:8000", changeOrigin: false } },
  },
});
