import { Button, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, body } from "@/shared/api/client";
import { Loaded, Problem } from "@/shared/ui/Loaded";
import { save } from "@/shared/charts/exporting";
import { pdfOf, type PostedFigure } from "@/shared/charts/posted";
import { SourceText } from "./SourceText";

/** A figure for a paper: its pgfplots source, or a PDF that leaves the caption to the paper. */
export default function FigureSource({ figure }: { figure: PostedFigure }) {
  const source = useQuery({
    queryKey: ["pgfplots", figure],
    queryFn: () => body(api.POST("/api/v1/figures/pgfplots", { body: figure, parseAs: "text" })),
    gcTime: 0,
  });
  const bare = useMutation({
    mutationFn: () => pdfOf({ ...figure, title: "", caption: "" }),
    onSuccess: (file) => save(file, figure.title, "pdf"),
  });
  return (
    <Stack gap="sm">
      <Text size="sm">
        It fits one column of a paper, reads in grey, and needs only <code>\usepackage{"{pgfplots}"}</code>.
      </Text>
      <Loaded query={source}>
        {(text) => (
          <SourceText label="pgfplots source" text={text} name={figure.title} extension="tex">
            <Button size="xs" variant="default" loading={bare.isPending} onClick={() => bare.mutate()}>
              PDF without title and caption
            </Button>
          </SourceText>
        )}
      </Loaded>
      <Problem error={bare.error} />
    </Stack>
  );
}
