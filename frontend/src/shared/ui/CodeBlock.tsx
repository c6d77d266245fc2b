import { Button } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";

export function CodeBlock({ label, code }: { label: string; code: string }) {
  return (
    <div>
      <pre className="code" role="region" aria-label={label} tabIndex={0}>
        {code}
      </pre>
      <Copy label={label} text={code} />
    </div>
  );
}

export function Copy({ label, text }: { label: string; text: string }) {
  const { copy, copied, error } = useClipboard();
  return (
    <Button mt={6} size="compact-xs" variant="default" aria-label={`Copy: ${label}`} onClick={() => copy(text)}>
      {error ? "Select the text to copy it" : copied ? "Copied" : "Copy"}
    </Button>
  );
}
