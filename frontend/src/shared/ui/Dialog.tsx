import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";

export interface DialogProps {
  title: string;
  /** Whether it is a drawer at the window's edge and of its full height, for long content. */
  side?: boolean;
  /** Whether it is wide enough for tables and charts. */
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

// Most visits open no dialog, so its code is not part of a page's first load.
const DialogFrame = lazy(() => import("./DialogFrame"));

/** A dialog that is open for as long as it is rendered. Afterwards the focus returns to where it was. */
export function Dialog(props: DialogProps) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  return (
    <Suspense>
      <DialogFrame {...props} />
    </Suspense>
  );
}
