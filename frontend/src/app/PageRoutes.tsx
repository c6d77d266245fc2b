import { type QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import { matchPath, Route, Routes } from "react-router";
import { prefetchRows } from "@/features/explore/address";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

// Each page is a script of its own, so that the form does not load the charts.
const PAGES = {
  measure: () => import("./pages/MeasurePage"),
  experiments: () => import("./pages/ExperimentsPage"),
  experiment: () => import("./pages/ExperimentPage"),
  compare: () => import("./pages/ComparePage"),
  gate: () => import("./pages/GatePage"),
  trends: () => import("./pages/TrendsPage"),
  trend: () => import("./pages/TrendPage"),
  papers: () => import("./pages/PapersPage"),
  paper: () => import("./pages/PaperPage"),
  libraries: () => import("./pages/LibrariesPage"),
  machines: () => import("./pages/MachinesPage"),
};

const LONGEST_WAIT_MS = 200;
const EXPERIMENT_PATH = "/experiments/:id";

export function PageRoutes() {
  return (
    <Routes>
      <Route index element={<Page name="measure" />} />
      <Route path="experiments" element={<Page name="experiments" />} />
      <Route path={EXPERIMENT_PATH} element={<Page name="experiment" />} />
      <Route path="compare" element={<Page name="compare" />} />
      <Route path="gates/:id" element={<Page name="gate" />} />
      <Route path="trends" element={<Page name="trends" />} />
      <Route path="trends/:algorithm" element={<Page name="trend" />} />
      <Route path="papers" element={<Page name="papers" />} />
      <Route path="papers/:name" element={<Page name="paper" />} />
      <Route path="libraries" element={<Page name="libraries" />} />
      <Route path="machines" element={<Page name="machines" />} />
      <Route
        path="*"
        element={<PageTitle title="No such page">Check the address, or choose a page above.</PageTitle>}
      />
    </Routes>
  );
}

/** Loads a page's script. React's `lazy` would hold its fallback on the screen for 300 ms however soon it arrives. */
const scriptQuery = (name: keyof typeof PAGES) =>
  queryOptions({
    queryKey: ["page", name],
    queryFn: async () => (await PAGES[name]()).default,
    staleTime: "static",
    gcTime: Infinity,
    // A browser remembers a failed import, so only CrashNotice's reload can help.
    throwOnError: true,
  });

function Page({ name }: { name: keyof typeof PAGES }) {
  return <Loaded query={useQuery(scriptQuery(name))}>{(Content) => <Content />}</Loaded>;
}

/** Fetches the script and data of an experiment's page, the heaviest, before the first render of a visit to it. */
export async function prefetchFirstPage(client: QueryClient, { pathname, search }: Location) {
  const id = matchPath(EXPERIMENT_PATH, pathname)?.params.id;
  if (!id) return;
  void client.prefetchQuery(scriptQuery("experiment"));
  const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS));
  await Promise.race([prefetchRows(client, id, new URLSearchParams(search)), patience]);
}
