import { getDescriptor } from "../../analyses/registry.ts";
import { describeMethod } from "../../analyses/results.ts";
import type { Report } from "../../model/report.ts";
import { Warnings } from "../controls/Warnings.tsx";

export function MethodSection({ report }: { report: Report }) {
  return (
    <section class="method">
      <h2>Method</h2>
      <p>{describeMethod(report)}</p>
      <Warnings items={report.warnings} />
      <ul>
        {getDescriptor(report).references.map((reference) => (
          <li key={reference}>{reference}</li>
        ))}
        {report.inputs.files.map(({ name, checksum }) => (
          <li key={checksum}>
            {name}, SHA-256 {checksum.slice(0, 16)}…
          </li>
        ))}
      </ul>
    </section>
  );
}
