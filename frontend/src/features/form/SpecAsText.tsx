import { Tabs, Textarea } from "@mantine/core";
import { useSession } from "@/shared/api/session";
import type { Spec } from "@/shared/api/types";
import { CodeBlock, Copy } from "@/shared/ui/CodeBlock";
import { toCommand, toCurl } from "./specText";

interface Props {
  /** Null until the YAML has been read. */
  spec: Spec | null;
  yaml: string;
  error: string | undefined;
  onType: (yaml: string) => void;
}

export function SpecAsText({ spec, yaml, error, onType }: Props) {
  const needsToken = useSession()?.login_required;
  return (
    <Tabs defaultValue="yaml" keepMounted={false}>
      <Tabs.List mb="sm" aria-label="The spec as text">
        <Tabs.Tab value="yaml">YAML</Tabs.Tab>
        <Tabs.Tab value="command">Command</Tabs.Tab>
        <Tabs.Tab value="curl">curl</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="yaml">
        <Textarea
          aria-label="Spec as YAML"
          classNames={{ input: "yaml", error: "yaml-error" }}
          rows={Math.min(Math.max(yaml.split("\n").length, 8), 32)}
          spellCheck={false}
          value={yaml}
          error={error}
          onChange={(event) => onType(event.currentTarget.value)}
        />
        <Copy label="YAML" text={yaml} />
      </Tabs.Panel>
      <Tabs.Panel value="command">
        {spec ? <CodeBlock label="pkbench command" code={toCommand(spec)} /> : error}
      </Tabs.Panel>
      <Tabs.Panel value="curl">
        {spec ? <CodeBlock label="curl command" code={toCurl(spec, window.location.origin, needsToken)} /> : error}
      </Tabs.Panel>
    </Tabs>
  );
}
