import { Empty } from "@/shared/ui/Empty";

export function NoTrend({ title }: { title: string }) {
  return (
    <Empty title={title}>
      Every experiment adds a point. <code>pkbench track SPEC --range A..B</code> measures a registered program’s
      commits, and <code>pkbench import FILE --commit C --branch B</code> adds another harness’s timings.
    </Empty>
  );
}
