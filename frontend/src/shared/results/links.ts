/** The addresses of pages that several features lead to. */

export function experimentLink(id: string, caseNumber?: number, phase?: string): string {
  const query = caseNumber && phase ? `?${new URLSearchParams({ phase, case: String(caseNumber), in: phase })}` : "";
  return `/experiments/${id}${query}`;
}

export const experimentsQuery = (ids: string[]) => new URLSearchParams(ids.map((id) => ["experiment", id])).toString();
