import { Button, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { useSession } from "@/shared/api/session";
import { Dialog } from "@/shared/ui/Dialog";
import { Problem } from "@/shared/ui/Loaded";
import { SIGN_IN_PATH } from "./RequireSignIn";
import { useSignOut } from "./requests";

/** Who is signed in, on a server that asks. */
export function Account() {
  const [session, signOut] = [useSession(), useSignOut()];
  if (!session?.login_required || !session.role) return null;
  if (!session.name)
    return (
      <Button size="xs" variant="default" component={Link} to={SIGN_IN_PATH}>
        Sign in
      </Button>
    );
  return (
    <>
      <Text size="sm" c="dimmed" maw="12rem" truncate visibleFrom="xs">
        {session.name} ({session.role})
      </Text>
      <Button size="xs" variant="default" onClick={() => signOut.mutate()}>
        Sign out
      </Button>
      {signOut.error && (
        <Dialog title="You are still signed in" onClose={signOut.reset}>
          <Stack>
            <Problem error={signOut.error} />
            <Text size="sm">
              Only the server can sign this browser out. Try again, or clear this site&apos;s cookies.
            </Text>
            <Button onClick={() => signOut.mutate()}>Try again</Button>
          </Stack>
        </Dialog>
      )}
    </>
  );
}
