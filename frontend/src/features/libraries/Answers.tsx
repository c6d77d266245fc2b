import { Title } from "@mantine/core";
import type { Answer } from "@/shared/api/types";
import { FlagBadges } from "@/shared/ui/Flags";
import { Section } from "@/shared/ui/Section";

export function Answers({ answers }: { answers: Answer[] }) {
  return (
    <div className="columns answers">
      {answers.map(({ question, sentences, flags }) => (
        <Section key={question}>
          <Title order={2} size="h4">
            {question}
          </Title>
          <ul>
            {sentences.map((sentence) => (
              <Sentence key={sentence} text={sentence} />
            ))}
          </ul>
          {flags.length > 0 && <FlagBadges flags={flags} />}
        </Section>
      ))}
    </div>
  );
}

/** A sentence whose subject, up to the first colon, is bold. */
function Sentence({ text }: { text: string }) {
  const end = text.indexOf(":") + 1;
  return (
    <li>
      <b>{text.slice(0, end)}</b>
      {text.slice(end)}
    </li>
  );
}
