/** What the user has said about a table, as the parameters of the import. The server suggests the rest. */
import type { operations } from "@/shared/api/schema";
import type { ColumnRole, TableMapping, Way } from "@/shared/api/types";

export type Choices = NonNullable<operations["preview_import"]["parameters"]["query"]>;

const PARAMETERS = {
  time: "time",
  threads: "threads",
  processes: "processes",
  round: "round",
  setting: "axes",
  measurement: "metrics",
  ignored: "ignore",
} as const;

export type ChoosableRole = keyof typeof PARAMETERS;
export const CHOOSABLE_ROLES = Object.keys(PARAMETERS) as ChoosableRole[];

const LISTS = ["time", "axes", "metrics", "ignore"] as const;
const SINGLES = ["threads", "processes", "round"] as const;

export const roleOf = ({ parameter }: Way) => CHOOSABLE_ROLES.find((role) => PARAMETERS[role] === parameter);

export function withRole(choices: Choices, mapping: TableMapping, title: string, role: ChoosableRole): Choices {
  const next = { ...choices };
  const having = (wanted: ColumnRole) => mapping.columns.filter((one) => one.role === wanted).map((one) => one.title);
  // Naming one time would otherwise drop the suggested ones, and so would taking one of them away.
  if (role === "time" || having("time").includes(title)) next.time = having("time");
  for (const name of LISTS) next[name] = next[name]?.filter((other) => other !== title);
  for (const name of SINGLES) if (next[name] === title) next[name] = undefined;

  const parameter = PARAMETERS[role];
  if (parameter === "threads" || parameter === "processes" || parameter === "round") next[parameter] = title;
  else next[parameter] = [...(next[parameter] ?? []), title];
  return next;
}

export function answered(choices: Choices, mapping: TableMapping, way: Way): Choices {
  const role = roleOf(way);
  if (!role) return { ...choices, [way.parameter]: way.values[0] };
  const given = way.values.reduce((next, title) => withRole(next, mapping, title, role), choices);
  return role === "time" ? { ...given, time: way.values } : given;
}

export const filledIn = (labels: Choices): Choices =>
  Object.fromEntries(
    Object.entries(labels)
      .map(([name, text]) => [name, String(text).trim()] as const)
      .filter(([, text]) => text),
  );

/** What each part of the preview gets. */
export interface Choosing {
  mapping: TableMapping;
  choices: Choices;
  setChoices: (choices: Choices) => void;
}
