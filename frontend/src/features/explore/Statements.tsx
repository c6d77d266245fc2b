import type { Statement } from "@/shared/api/types";

interface Props {
  statements: Statement[];
  ended: boolean;
  /** How many statements are shown before the rest is folded away. */
  most?: number;
}

/** The server's sentences, each after what it is about. */
export function Statements({ statements, ended, most = 4 }: Props) {
  const sentences = statements.map(({ subject, sentence }, place) => (
    <p key={place} className="finding">
      {(subject || !ended) && (
        <span className="subject">{[!ended && "So far", subject].filter(Boolean).join(", ")}: </span>
      )}
      {sentence}
    </p>
  ));
  if (sentences.length === 0) return null;
  return (
    <div className="findings">
      {sentences.slice(0, most)}
      {sentences.length > most && (
        <details>
          <summary>{sentences.length - most} more</summary>
          {sentences.slice(most)}
        </details>
      )}
    </div>
  );
}
