import { lazy } from "react";
import { Route, Routes } from "react-router";
import { PageTitle } from "@/shared/ui/PageTitle";

// Each page is a script of its own, so that the form does not load the charts, nor the charts the YAML parser.
const MeasurePage = lazy(() => import("./pages/MeasurePage"));
const ExperimentsPage = lazy(() => import("./pages/ExperimentsPage"));
const ExperimentPage = lazy(() => import("./pages/ExperimentPage"));
const ComparePage = lazy(() => import("./pages/ComparePage"));
const PapersPage = lazy(() => import("./pages/PapersPage"));
const PaperPage = lazy(() => import("./pages/PaperPage"));
const LibrariesPage = lazy(() => import("./pages/LibrariesPage"));

export function PageRoutes() {
  return (
    <Routes>
      <Route index element={<MeasurePage />} />
      <Route path="experiments" element={<ExperimentsPage />} />
      <Route path="experiments/:id" element={<ExperimentPage />} />
      <Route path="compare" element={<ComparePage />} />
      <Route path="papers" element={<PapersPage />} />
      <Route path="papers/:name" element={<PaperPage />} />
      <Route path="libraries" element={<LibrariesPage />} />
      <Route
        path="*"
        element={<PageTitle title="No such page">Check the address, or choose a page above.</PageTitle>}
      />
    </Routes>
  );
}
