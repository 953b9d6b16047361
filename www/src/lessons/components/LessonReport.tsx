// The shared headline, figures and tables, reduced to those that a lesson's step needs.

import { useMemo } from "preact/hooks";
import { createFigures } from "../../analyses/figures.ts";
import { createTables } from "../../analyses/results.ts";
import type { Figure } from "../../charts/figure.ts";
import { createPopulationStyle, type PopulationStyle } from "../../charts/population-style.ts";
import type { View } from "../../model/appearance.ts";
import { DEFAULT_APPEARANCE } from "../../model/appearance.ts";
import type { Report } from "../../model/report.ts";
import type { ResultTable } from "../../model/result-table.ts";
import { ScrollRegion } from "../../ui/controls/ScrollRegion.tsx";
import { FigureCard } from "../../ui/report/FigureCard.tsx";
import { Headline } from "../../ui/report/Headline.tsx";
import { StaticTable } from "../../ui/report/StaticTable.tsx";

/** Fixes the colours and order of `populations` across the runs of a lesson. */
export const createLessonStyle = (populations: string[]) =>
  createPopulationStyle({ ...DEFAULT_APPEARANCE, order: populations }, populations, "lesson");

const DEFAULT_STYLE = createLessonStyle([]);

export function LessonHeadline({ report }: { report: Report }) {
  return (
    <div class="lesson-headline">
      <Headline report={report} as="h2" />
    </div>
  );
}

/** A lesson has no table of individuals that could display a selection. */
export const disableSelection = (figure: Figure): Figure => ({
  ...figure,
  pickIndividuals: undefined,
});

interface FiguresProps {
  report: Report;
  names: string[];
  view?: View;
  populationStyle?: PopulationStyle;
}

export function LessonFigures({
  report,
  names,
  view,
  populationStyle = DEFAULT_STYLE,
}: FiguresProps) {
  const cards = useMemo(() => {
    const tables = createTables(report, view);
    const figures = createFigures(report, view).filter(({ name }) => names.includes(name));
    const isHalfWidth = figures.every((figure) => figure.isHalfWidth);
    return figures.map((figure) => ({
      figure: { ...disableSelection(figure), isHalfWidth },
      table: tables.find(({ name }) => name === figure.tableName),
    }));
  }, [report]);
  return (
    <div class="figures">
      {cards.map((card) => (
        <FigureCard key={card.figure.name} populationStyle={populationStyle} {...card} />
      ))}
    </div>
  );
}

export function LessonTable({
  table,
  populationStyle = DEFAULT_STYLE,
}: {
  table: ResultTable;
  populationStyle?: PopulationStyle;
}) {
  return (
    <div class="panel">
      <h2>{table.title}</h2>
      <ScrollRegion label={table.title}>
        <StaticTable table={table} populationStyle={populationStyle} />
      </ScrollRegion>
      {table.note && <small>{table.note}</small>}
    </div>
  );
}
