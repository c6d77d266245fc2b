import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { Route, Routes, useParams } from "react-router";
import { prefetchRows } from "@/features/explore/address";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

// Each page is a script of its own, so that the form does not load the charts, nor the charts the YAML parser.
const PAGES = {
  measure: () => import("./pages/MeasurePage"),
  experiments: () => import("./pages/ExperimentsPage"),
  experiment: () => import("./pages/ExperimentPage"),
  compare: () => import("./pages/ComparePage"),
  papers: () => import("./pages/PapersPage"),
  paper: () => import("./pages/PaperPage"),
  libraries: () => import("./pages/LibrariesPage"),
};

export function PageRoutes() {
  return (
    <Routes>
      <Route index element={<Page name="measure" />} />
      <Route path="experiments" element={<Page name="experiments" />} />
      <Route path="experiments/:id" element={<ExperimentRoute />} />
      <Route path="compare" element={<Page name="compare" />} />
      <Route path="papers" element={<Page name="papers" />} />
      <Route path="papers/:name" element={<Page name="paper" />} />
      <Route path="libraries" element={<Page name="libraries" />} />
      <Route
        path="*"
        element={<PageTitle title="No such page">Check the address, or choose a page above.</PageTitle>}
      />
    </Routes>
  );
}

/** Not React's `lazy`, which holds its fallback on the screen for 300 ms however soon the script arrives. */
function Page({ name }: { name: keyof typeof PAGES }) {
  const script = useQuery({
    queryKey: ["page", name],
    queryFn: async () => (await PAGES[name]()).default,
    staleTime: "static",
    gcTime: Infinity,
    // A browser remembers a failed import, so only CrashNotice's reload can help.
    throwOnError: true,
  });
  return <Loaded query={script}>{(Content) => <Content />}</Loaded>;
}

function ExperimentRoute() {
  const { id = "" } = useParams();
  const client = useQueryClient();
  useEffect(() => void prefetchRows(client, id, new URLSearchParams(window.location.search)), [client, id]);
  return <Page name="experiment" />;
}
