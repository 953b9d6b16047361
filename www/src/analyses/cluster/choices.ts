import type { View } from "../../model/appearance.ts";
import type { Report } from "../../model/report.ts";
import type { ViewChoice } from "../shared/descriptor.ts";

export const getSelectedFit = ({ result }: Report<"cluster">, view: View) =>
  result.byK[Number(view.k) - 1];

export function listClusterChoices({ result, subjects }: Report<"cluster">): ViewChoice[] {
  const choices: (ViewChoice | false)[] = [
    {
      key: "k",
      label: "Clusters shown",
      options: result.byK.map(({ k }) => [`${k}`, `K = ${k}`]),
      defaultValue: `${result.chosenK}`,
    },
    result.byK.some(({ ancestry }) => ancestry) && {
      key: "bars",
      label: "Bars show",
      options: [
        ["membership", "Membership probability"],
        ["ancestry", "Ancestry proportion"],
      ],
      defaultValue: "membership",
    },
    {
      key: "panels",
      label: "Panels",
      options: [
        ["near", "Neighbouring K"],
        ["one", "This K alone"],
        ["all", "Every K"],
      ],
      defaultValue: "near",
    },
    (subjects.populations?.names.length ?? 0) > 1 && {
      key: "order",
      label: "Individuals by",
      options: [
        ["site", "Sample"],
        ["cluster", "Cluster"],
      ],
      defaultValue: "site",
    },
  ];
  return choices.filter((choice) => choice !== false);
}
