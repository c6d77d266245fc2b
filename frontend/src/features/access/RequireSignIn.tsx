import { Alert, Button, Code, Stack, Text, TextInput } from "@mantine/core";
import { type SubmitEvent, type ReactNode, useEffect } from "react";
import { Navigate, useLocation, useNavigate } from "react-router";
import { explain } from "@/shared/api/client";
import { useSession } from "@/shared/api/session";
import { Loading, Problem } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";
import { Section } from "@/shared/ui/Section";
import { capitalised } from "@/shared/units";
import { useSignIn, useSignOut } from "./requests";

export const SIGN_IN_PATH = "/sign-in";
const REVOKED = "Your token has been revoked";

/** Asks for a token in place of any page that needs one. A link to any page may bring one after its #. */
export function RequireSignIn({ children }: { children: ReactNode }) {
  const [{ pathname, search, hash }, navigate] = [useLocation(), useNavigate()];
  const [session, { mutate: signIn, isPending, error, reset }] = [useSession(), useSignIn()];
  const linked = /^#(pkb_.*)/.exec(hash)?.[1];
  useEffect(() => {
    if (!linked) return;
    signIn(linked);
    // Keeps the token out of the browser's history, and off the screen of a lecture hall.
    void navigate({ pathname, search }, { replace: true });
  }, [linked, signIn, navigate, pathname, search]);

  const asked = pathname === SIGN_IN_PATH;
  if (linked || isPending || (asked && !session)) return <Loading />;
  if (session?.role === null || (asked && session?.login_required && (error || !session.name)))
    return <SignInForm revoked={session.revoked} error={error} onSubmit={signIn} />;
  if (asked) return <Navigate replace to={session?.role === "read" ? "/experiments" : "/"} />;
  return (
    <>
      {error && (
        <Alert color="red" title="That did not sign you in" withCloseButton closeButtonLabel="Close" onClose={reset}>
          {capitalised(explain(error))}. You go on {session?.name ? `as ${session.name}` : "as a visitor, who may read"}
          .
        </Alert>
      )}
      {!error && session?.revoked && <Revoked />}
      {children}
    </>
  );
}

/** Tells a visitor who may still read that their token was revoked. Closing it drops the cookie. */
function Revoked() {
  const signOut = useSignOut();
  return (
    <Alert color="yellow" title={REVOKED} withCloseButton closeButtonLabel="Close" onClose={() => signOut.mutate()}>
      You may still read. To run or change anything, sign in with another.
    </Alert>
  );
}

interface FormProps {
  revoked: boolean;
  error: Error | null;
  onSubmit: (token: string) => void;
}

function SignInForm({ revoked, error, onSubmit }: FormProps) {
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget).get("token") as string);
  }
  return (
    <Stack w="100%" maw="30rem" mx="auto" mt="xl">
      <PageTitle title="Sign in" />
      {revoked && !error && (
        <Alert color="yellow" title={REVOKED}>
          Sign in with another to go on where you were.
        </Alert>
      )}
      <Section>
        <form onSubmit={submit}>
          <Stack>
            <TextInput label="Token" name="token" type="password" placeholder="pkb_…" required withAsterisk={false} />
            <Problem error={error} />
            <Button type="submit">Sign in</Button>
          </Stack>
        </form>
        <Text size="sm" c="dimmed">
          Whoever runs this server makes one with <Code>pkbench token create</Code>.
        </Text>
      </Section>
    </Stack>
  );
}
