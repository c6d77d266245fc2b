/** The addresses of pages that several features lead to. */

export function experimentLink(id: string, caseNumber?: number, phase?: string): string {
  const query = caseNumber && phase ? `?${new URLSearchParams({ phase, case: String(caseNumber), in: phase })}` : "";
  return `/experiments/${id}${query}`;
}

export const trendLink = (algorithm: string, experiment?: string) =>
  `/trends/${encodeURIComponent(algorithm)}${experiment ? `?experiment=${experiment}` : ""}`;

export const experimentsQuery = (ids: string[]) => new URLSearchParams(ids.map((id) => ["experiment", id])).toString();

export const MOST_COMPARED = 8;

export const compareLink = (experiments: { id: string }[]) =>
  `/compare?${experimentsQuery(experiments.slice(0, MOST_COMPARED).map(({ id }) => id))}`;
