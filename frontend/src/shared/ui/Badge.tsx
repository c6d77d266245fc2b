import type { ComponentProps } from "react";

export type BadgeColour = "gray" | "blue" | "teal" | "yellow" | "red" | "grape";

/** A plain element, where Mantine's Badge would double the time to draw a table. */
export function Badge({ color, ...props }: ComponentProps<"span"> & { color: BadgeColour }) {
  const style = {
    background: `var(--mantine-color-${color}-light)`,
    color: `var(--mantine-color-${color}-light-color)`,
  };
  return <span className="badge" style={style} {...props} />;
}
