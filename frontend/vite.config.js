import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: { outDir: "../build/ui", emptyOutDir: true },
  server: {
    // The API refuses a request whose Origin and Host differ, so the proxy leaves both as they are.
    proxy: { "/api": { target: process.env.PKBENCH_SERVER ?? "http://127.0.0.1:8000", changeOrigin: false } },
  },
  test: { passWithNoTests: true },
});
