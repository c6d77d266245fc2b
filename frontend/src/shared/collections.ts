export const unique = <T>(values: Iterable<T>): T[] => [...new Set(values)];

export const isPresent = <T>(value: T | null | undefined): value is T => value != null;

export type NonEmpty<T> = [T, ...T[]];

/** Groups in the order of their first members. */
export function groupsOf<T, Key>(items: T[], keyOf: (item: T) => Key): [Key, NonEmpty<T>][] {
  return [...Map.groupBy(items, keyOf)] as [Key, NonEmpty<T>][];
}
