import { Button, Group } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import type { ReactNode } from "react";
import { save } from "@/shared/charts/exporting";

interface Props {
  label: string;
  text: string;
  /** The name of the file that the text is saved as. */
  name: string;
  extension: string;
  /** Further buttons. */
  children?: ReactNode;
}

/** Text for another document. Its buttons come first, since it may be long. */
export function SourceText({ label, text, name, extension, children }: Props) {
  const { copy, copied, error } = useClipboard();
  return (
    <>
      <Group gap="xs">
        <Button size="xs" aria-label={`Copy: ${label}`} onClick={() => copy(text)}>
          {error ? "Select the text to copy it" : copied ? "Copied" : "Copy"}
        </Button>
        <Button size="xs" variant="default" onClick={() => save(new Blob([text]), name, extension)}>
          Download .{extension}
        </Button>
        {children}
      </Group>
      <pre className="code" style={{ whiteSpace: "pre" }} role="region" aria-label={label} tabIndex={0}>
        {text}
      </pre>
    </>
  );
}
