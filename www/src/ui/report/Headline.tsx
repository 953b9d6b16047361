import { getDescriptor } from "../../analyses/registry.ts";
import type { Report } from "../../model/report.ts";
import { Warnings } from "../controls/Warnings.tsx";

interface Props {
  report: Report;
  extraDetails?: string[];
  as?: "h1" | "h2";
}

export function Headline({ report, extraDetails = [], as: Heading = "h1" }: Props) {
  const { sentence, support, cautions } = getDescriptor(report).createHeadline(report);
  return (
    <>
      <Heading>{sentence}</Heading>
      <ul class="headline-details">
        {[...support, ...extraDetails].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      <Warnings items={cautions} />
    </>
  );
}
