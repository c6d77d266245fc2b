import type { Paper } from "@/shared/api/types";
import { CodeBlock } from "@/shared/ui/CodeBlock";
import { Facts } from "@/shared/ui/Facts";
import { Section } from "@/shared/ui/Section";

export function AboutPaper({ paper }: { paper: Paper }) {
  return (
    <div className="columns">
      <Section title="The paper">
        <Facts
          facts={{
            Citation: paper.citation,
            Hardware: paper.hardware,
            Repetitions: paper.repetitions,
          }}
        />
        <details>
          <summary>BibTeX</summary>
          <CodeBlock label="BibTeX" code={paper.bibtex} />
        </details>
      </Section>
      <Section title="What we assumed or repaired">
        <ul className="plain-list" style={{ marginTop: 0 }}>
          {paper.assumptions.map((assumption) => (
            <li key={assumption}>{assumption}</li>
          ))}
        </ul>
      </Section>
    </div>
  );
}
