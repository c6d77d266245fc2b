import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Dialog } from "@/shared/ui/Dialog";

/** Opens the report dialog. The children are mounted only while it is open, so that they fetch nothing before. */
export function ReportButton({ children }: { children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" onClick={() => setOpen(true)}>
        Report
      </Button>
      {open && (
        <Dialog title="Report" onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
