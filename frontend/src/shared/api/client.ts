import createClient from "openapi-fetch";
import type { paths } from "./schema";

export const API = "/api/v1";
export const api = createClient<paths>();

/** The server answered, and refused. Any other error means that it could not be reached. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly field: string | null = null,
  ) {
    super(message);
  }
}

export const isGone = (error: Error | null) => error instanceof Refusal && error.status === 404;

type Answer<T> = { data?: T; error?: { detail: string; field: string | null }; response: Response };

/** The body of a good answer. Throws otherwise, as TanStack Query expects. */
export async function body<T>(request: Promise<Answer<T>>): Promise<T> {
  const { data, error, response } = await request;
  if (response.ok) return data as T;
  throw new Refusal(error?.detail ?? `The server answered ${response.status}.`, response.status, error?.field);
}

export function explain(error: Error): string {
  return error instanceof Refusal ? error.message : "The server cannot be reached.";
}
