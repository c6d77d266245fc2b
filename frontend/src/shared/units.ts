/** Numbers for people to read: three digits and a unit. */
import type { Topology } from "./api/types";

type Units = [size: number, name: string][];

const TIMES: Units = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
const PREFIXES: Units = [
  [1e9, "G"],
  [1e6, "M"],
  [1e3, "k"],
  [1, ""],
];

export const NONE = "–";

function threeDigits(value: number): string {
  return Math.abs(value) >= 99.95 ? value.toFixed(0) : value.toPrecision(3);
}

function scaled(value: number, units: Units): string {
  // Just under a unit's size, three digits would round up to "1000".
  const [size, name] = units.find(([size]) => Math.abs(value) >= size * 0.9995) ?? units.at(-1) ?? [1, ""];
  return `${threeDigits(value / size)} ${name}`;
}

export const formatTime = (ns: number) => scaled(ns, TIMES);

/** Three digits would show a sure difference of a tenth of a percent as 1.00, so near 1 it has up to five. */
export function formatRatio(ratio: number): string {
  const texts = [threeDigits(ratio), ratio.toFixed(3), ratio.toFixed(4)];
  return `${texts.find((text) => Number(text) !== 1) ?? texts[0]}×`;
}

export const formatPercent = (share: number) => `${(share * 100).toFixed(0)}%`;
export const formatFraction = (fraction: number) => fraction.toFixed(3);
const COUNT = new Intl.NumberFormat("en");
export const formatCount = (count: number) => COUNT.format(count);

/** Of any size and in no known unit. */
export const formatNumber = (value: number) =>
  Math.abs(value) >= 999.5 && Math.abs(value) < 1e12 ? formatCount(Math.round(value)) : value.toPrecision(3);

export const formatBytes = (count: number) => `${scaled(count, PREFIXES)}B`;
export const formatOperationRate = (perSecond: number) => `${scaled(perSecond, PREFIXES)}op/s`;

export function formatRate(perSecond: number, lengthUnit?: string): string {
  return `${scaled(perSecond, PREFIXES)}${lengthUnit === "bytes" ? "B" : ""}/s`;
}

/** "2.50 ms" as an axis writes it: "2.5 ms". */
export const withoutTrailingZeros = (text: string) => text.replace(/(\.\d*?)0+(?!\d)/, "$1").replace(/\.(?!\d)/, "");

export function formatInterval(
  low: number | null | undefined,
  high: number | null | undefined,
  format: (value: number) => string,
): string | null {
  return low == null || high == null ? null : `${format(low)} to ${format(high)}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.max(seconds, 1).toFixed(0)} s`;
  if (seconds < 5400) return `${(seconds / 60).toFixed(0)} min`;
  const days = seconds / 86400;
  if (days < 2) return `${(seconds / 3600).toFixed(1)} h`;
  return days < 365 ? `${days.toFixed(1)} days` : `${(days / 365).toFixed(1)} years`;
}

export const formatEstimate = (seconds: number, isMost: boolean) =>
  `${isMost ? "up to " : ""}about ${formatDuration(seconds)}`;

/** A duration that someone has set, and so is never rounded. */
export function formatLimit(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const formatDate = (date: string | number) => DATE.format(new Date(date));

/** A CI job may label an experiment with any name, and only a hash is cut. */
export const shortCommit = (commit: string) => (/^[0-9a-f]{13,}$/.test(commit) ? commit.slice(0, 8) : commit);

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const formatHosts = (hosts: { name: string; slots: number }[]) =>
  hosts.map(({ name, slots }) => `${name} (${counted(slots, "slot")})`).join(", ");

export function formatTopology({ sockets, numa_nodes, cores, efficiency_cores, cpus, quota }: Topology): string {
  return [
    counted(sockets, "socket"),
    counted(numa_nodes, "NUMA node"),
    counted(cores, "core") + (efficiency_cores > 0 ? ` (${efficiency_cores} for efficiency)` : ""),
    cpus > cores ? `${cpus} hardware threads` : "no SMT",
    ...(quota ? [`a quota of ${quota} cores`] : []),
  ].join(", ");
}

export const formatBuild = ({ id, compiler, flags }: { id: string; compiler: string; flags: string }) =>
  `${id}: ${compiler}, ${flags}`;

export const formatLibraries = ({ libraries }: { libraries: Record<string, string> }) =>
  Object.entries(libraries)
    .map((library) => library.join(" "))
    .join(", ");
