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
  reactHooks.configs.flat.recommended,
  forbidImports("app", []),
  forbidImports("features", ["app", "features"]),
  forbidImports("shared", ["app", "features"]),
);
