import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryShade: 8,
  respectReducedMotion: true,
  headings: { sizes: { h1: { fontSize: "1.85rem" }, h2: { fontSize: "1.2rem" }, h3: { fontSize: "1rem" } } },
  components: {
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ["label", "input", "error", "description"] },
      styles: { description: { marginTop: 5 }, error: { marginTop: 5 } },
    },
  },
});

/** Text colours that meet WCAG's contrast, which Mantine's own shades do not. */
export const readableColours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-text": "#1a1d21",
    "--mantine-color-dimmed": "#565e66",
    "--mantine-color-placeholder": "#6b737b",
    "--mantine-color-anchor": "#1864ab",
    "--mantine-color-error": "#b42318",
    "--mantine-color-red-light-color": "#a61e1e",
    "--mantine-color-teal-light-color": "#05603f",
    "--mantine-color-yellow-light-color": "#6f4400",
  },
  dark: {
    "--mantine-color-text": "#e4e6e8",
    "--mantine-color-dimmed": "#adb5bd",
    "--mantine-color-placeholder": "#a0a6ac",
    "--mantine-color-anchor": "#74c0fc",
    "--mantine-color-error": "#ff9b9b",
  },
});
