import { Drawer, Modal } from "@mantine/core";
import type { DialogProps } from "./Dialog";

const SHARED = {
  opened: true,
  returnFocus: false,
  closeButtonProps: { "aria-label": "Close" },
  styles: { title: { fontWeight: 700, fontSize: "1.15rem" } },
};

export default function DialogFrame({ side, wide, ...props }: DialogProps) {
  return side ? (
    <Drawer {...SHARED} position="right" size="46rem" {...props} />
  ) : (
    <Modal {...SHARED} size={wide ? "68rem" : "lg"} {...props} />
  );
}
