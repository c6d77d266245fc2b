import { Anchor, Button, Group, Text, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { useEffect } from "react";
import { Link, NavLink, useLocation } from "react-router";
import { Account } from "@/features/access/Account";
import { RequireSignIn } from "@/features/access/RequireSignIn";
import { ConnectionNotice } from "./ConnectionNotice";
import { CrashNotice } from "./CrashNotice";
import { PageRoutes } from "./PageRoutes";

export function Shell() {
  const { pathname } = useLocation();
  useEffect(() => void window.scrollTo(0, 0), [pathname]);
  return (
    <>
      <header className="top-bar">
        <a className="skip-link" href="#content">
          Skip to the content
        </a>
        <div className="page-width">
          <Link className="brand" to="/">
            <img src="/icon.svg" alt="" width={28} height={28} />
            pkbench
          </Link>
          <nav aria-label="Main">
            <NavLink to="/">Measure</NavLink>
            <NavLink to="/experiments">Experiments</NavLink>
            <NavLink to="/trends">Trends</NavLink>
            <NavLink to="/papers">Papers</NavLink>
            <NavLink to="/libraries">Libraries</NavLink>
            <NavLink to="/machines">Machines</NavLink>
          </nav>
          <Group gap="xs" wrap="nowrap">
            <Account />
            <ThemeSwitch />
          </Group>
        </div>
      </header>
      <main id="content" className="page-width" tabIndex={-1}>
        <ConnectionNotice />

        <CrashNotice key={pathname}>
          <RequireSignIn>
            <PageRoutes />
          </RequireSignIn>
        </CrashNotice>
      </main>
      <Text
        component="footer"
        className="page-width"
        size="sm"
        c="dimmed"
        pb="lg"
        mx="auto"
        px="clamp(0.6rem, 2.5vw, 2rem)"
      >
        The kernels are benchmark code. Do not use them to protect secrets.{" "}
        <Anchor href="/docs" inherit>
          API reference
        </Anchor>
      </Text>
    </>
  );
}

function ThemeSwitch() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme("light", { getInitialValueInEffect: false }) === "dark" ? "light" : "dark";
  return (
    <Button size="xs" variant="default" onClick={() => setColorScheme(other)}>
      {other === "dark" ? "Dark" : "Light"} theme
    </Button>
  );
}
