import { Alert, Button, Skeleton } from "@mantine/core";
import type { ReactNode } from "react";
import { explain } from "@/shared/api/client";
import { capitalised } from "@/shared/units";

interface Request<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** Shows its children once the data is there. Data that was once loaded stays when a later request fails. */
export function Loaded<T>({ query, children }: { query: Request<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <Alert color="red" title="This could not be loaded">
      {capitalised(explain(query.error))}
      <Button display="block" mt="sm" size="xs" variant="default" onClick={() => void query.refetch()}>
        Try again
      </Button>
    </Alert>
  );
}

export function Loading() {
  return <Skeleton height={240} animate={false} role="status" aria-label="Loading" />;
}

/** Why an action failed, if it did. */
export function Problem({ error }: { error: Error | null }) {
  return error && <Alert color="red">{explain(error)}</Alert>;
}
