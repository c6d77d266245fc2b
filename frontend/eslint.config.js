import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// Imports flow one way: app -> features -> shared. A feature's own files are siblings, reached by "./".
function forbidImports(folder, layers) {
  const patterns = [
    { group: ["../*"], message: "Import from another folder with @/, so that its layer shows." },
    ...layers.map((layer) => ({ group: [`@/${layer}/*`], message: `${folder} may not import from ${layer}.` })),
  ];
  return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["src/shared/api/schema.d.ts"] },
  typescript.configs.strict,
  // Not the plugin's recommended set, which runs the React compiler and takes most of the time of a check.
  {
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  forbidImports("app", []),
  forbidImports("features", ["app", "features"]),
  forbidImports("shared", ["app", "features"]),
);
