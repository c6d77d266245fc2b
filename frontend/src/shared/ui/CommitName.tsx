import { Anchor } from "@mantine/core";
import { shortCommit } from "@/shared/units";

interface Props {
  hash: string;
  subject?: string | null;
  url?: string | null;
}

/** A commit's hash, which leads to its page if it has one, and its subject. */
export function CommitName({ hash, subject, url }: Props) {
  const code = <code title={hash}>{shortCommit(hash)}</code>;
  return (
    <>
      {url ? (
        <Anchor href={url} rel="noreferrer" underline="always" inherit>
          {code}
        </Anchor>
      ) : (
        code
      )}{" "}
      {subject}
    </>
  );
}
