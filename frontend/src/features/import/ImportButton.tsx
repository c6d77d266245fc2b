import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { lazy, Suspense } from "react";
import { Dialog } from "@/shared/ui/Dialog";
import { Loading } from "@/shared/ui/Loaded";

// Loaded on demand, since the form draws a chart, whose code the list of experiments has no other use for.
const ImportForm = lazy(() => import("./ImportForm"));

export function ImportButton() {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        Import
      </Button>
      {opened && (
        <Dialog wide onClose={close} title="Import experiments">
          <Suspense fallback={<Loading />}>
            <ImportForm />
          </Suspense>
        </Dialog>
      )}
    </>
  );
}
