import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Mean, Study, StudyCell } from '../../server/engine/study/result.js';
import { LineChart, SeriesLegend, type Series } from './parts/charts.js';
import { Frame } from './parts/frame.js';
import { Bullets, Figures, Picker, Section, Table, Warnings, type Field } from './parts/layout.js';
import { decimal, fileName, some, whole } from './words.js';

interface Measure {
  name: string;
  of: (cell: StudyCell) => Mean | undefined;
}

const distinct = <Value,>(values: Value[]): Value[] => [...new Set(values)];
const valueIn = (cell: StudyCell, condition: string): string => String(cell[condition]);
const describe = (cell: StudyCell, conditions: string[]): string =>
  conditions.map((name) => `${name} ${valueIn(cell, name)}`).join(', ');

function groupedBy(cells: StudyCell[], conditions: string[]): StudyCell[][] {
  const groups = new Map<string, StudyCell[]>();
  for (const cell of cells) {
    const key = describe(cell, conditions);
    groups.set(key, [...(groups.get(key) ?? []), cell]);
  }
  return [...groups.values()];
}

function measuresOf(cells: StudyCell[]): Measure[] {
  const named = (list: 'byAttribute' | 'recovery'): string[] =>
    distinct(cells.flatMap((cell) => cell[list].map(({ name }) => name)));
  return [
    { name: 'Profile accuracy', of: ({ accuracy, se }) => ({ mean: accuracy, se }) },
    { name: 'Attribute accuracy', of: (cell) => cell.attributeAccuracy },
    ...named('recovery').flatMap((parameter) =>
      (['bias', 'rmse'] as const).map((figure): Measure => ({
        name: `${figure === 'bias' ? 'Bias' : 'RMSE'} of ${parameter}`,
        of: ({ recovery }) => recovery.find(({ name }) => name === parameter)?.[figure],
      })),
    ),
    { name: 'Seconds for a fit', of: (cell) => cell.seconds },
    ...named('byAttribute').map((attribute): Measure => ({
      name: `Accuracy on ${attribute}`,
      of: ({ byAttribute }) => byAttribute.find(({ name }) => name === attribute),
    })),
  ];
}

const MOST_PANELS = 24;

function Plots({
  study: { cells, varied },
  measure,
  across,
}: {
  study: Study;
  measure: Measure;
  across?: string;
}): JSX.Element {
  const labels = distinct(cells.filter(measure.of).map(({ label }) => label));
  const xOf = (cell: StudyCell): string => (across ? valueIn(cell, across) : '');
  const xNames = distinct(cells.map(xOf));
  const others = varied.filter((condition) => condition !== across);
  const panels = groupedBy(cells, others);
  // One scale for every panel, so that they can be compared by eye.
  const ends = cells
    .flatMap((cell) => measure.of(cell) ?? [])
    .flatMap(({ mean, se }) => [mean - 1.96 * (se ?? 0), mean + 1.96 * (se ?? 0)]);
  const seriesOf = (panel: StudyCell[]): Series[] =>
    labels.map((name, position) => {
      // Methods stand a little apart, so that their intervals do not hide each other.
      const shift = (0.3 * (position - (labels.length - 1) / 2)) / labels.length;
      const line = panel.flatMap((cell) => {
        const figure = cell.label === name && measure.of(cell);
        return figure ? [{ x: xNames.indexOf(xOf(cell)) + shift, y: figure.mean, error: 1.96 * (figure.se ?? 0) }] : [];
      });
      return { name, line, marks: line };
    });
  return (
    <>
      <SeriesLegend names={labels} />
      <div class="cards plots">
        {panels.slice(0, MOST_PANELS).map((panel) => (
          <div class="card">
            {others.length > 0 && <h3>{describe(panel[0], others)}</h3>}
            <LineChart
              label={`${measure.name} of each method. ${describe(panel[0], others)}`}
              series={seriesOf(panel)}
              xNames={xNames}
              xTitle={across ?? ''}
              yDomain={[Math.min(...ends), Math.max(...ends)]}
            />
          </div>
        ))}
      </div>
      {panels.length > MOST_PANELS && (
        <p class="muted">
          The first {MOST_PANELS} of {whole(panels.length)} plots. The table has every figure.
        </p>
      )}
    </>
  );
}

function Results({ study: { cells, varied }, measure }: { study: Study; measure: Measure }): JSX.Element {
  function entry(cell?: StudyCell): JSX.Element {
    const figure = cell && measure.of(cell);
    return (
      <>
        {decimal(figure?.mean, 3)}
        {figure && <span class="muted small"> ({decimal(figure.se, 3)})</span>}
        {!!cell?.failed && (
          <span class="gloss flag">
            {whole(cell.failed)} of {whole(cell.replications)} failed
          </span>
        )}
      </>
    );
  }
  const conditions = (varied.length ? varied : ['examinees']).map((name): Field<StudyCell[]> => ({
    title: name,
    cell: ([cell]) => valueIn(cell, name),
  }));
  const methods = distinct(cells.map(({ label }) => label)).map((label): Field<StudyCell[]> => ({
    title: label,
    class: 'number',
    cell: (row) => entry(row.find((cell) => cell.label === label)),
  }));
  return <Table label={measure.name} rows={groupedBy(cells, varied)} fields={[...conditions, ...methods]} />;
}

export function StudyReport({ study }: { study: Study }): JSX.Element {
  const { title, inputs, cells, varied, fixed, seed, seconds, warnings } = study;
  const measures = measuresOf(cells);
  const [chosen, choose] = useState(measures[0].name);
  const [across, putAcross] = useState(varied.includes('examinees') ? 'examinees' : varied.at(0));
  const measure = measures.find(({ name }) => name === chosen)!;
  const fits = cells.reduce((sum, { replications }) => sum + replications, 0);
  const failing = cells.filter(({ failed }) => failed);
  const failed = failing.reduce((sum, cell) => sum + cell.failed, 0);
  return (
    <Frame
      title={title ?? fileName(inputs.test.path)}
      facts={[
        'Simulation study',
        some(cells.length, 'cell'),
        some(fits, 'fit'),
        failed ? `${whole(failed)} failed` : 'none failed',
      ]}
    >
      <div class="filters screen-only">
        <Picker label="Measure" value={chosen} options={measures.map(({ name }) => [name, name])} pick={choose} />
        {varied.length > 1 && (
          <Picker
            label="Across"
            value={across!}
            options={varied.map((name) => [name, `against ${name}`])}
            pick={putAcross}
          />
        )}
      </div>
      <Section
        title={chosen}
        hint={`${measure === measures[0] ? 'The share of students with every skill told rightly. ' : ''}Means over the replications, with 95% intervals in the plots and simulation errors in the table’s brackets.${cells.some(({ method }) => method === 'truth') ? ' “truth” classifies with the generating parameters: no method can be expected to beat it.' : ''}`}
      >
        <Plots study={study} measure={measure} across={across} />
        <Results study={study} measure={measure} />
      </Section>
      {failed > 0 && (
        <Section
          title="Failed fits"
          hint="They are counted, never dropped. One that broke down counts as wrong for every student."
        >
          <Bullets
            of={failing.map(
              (cell) =>
                `${[cell.label, describe(cell, varied)].filter(Boolean).join(' at ')}: ${whole(cell.failed)} of ${whole(cell.replications)}. ${cell.failures.join(' ')}`,
            )}
          />
        </Section>
      )}
      <Section title="Held fixed">
        <Figures
          of={Object.entries({ ...fixed, seed, time: `${decimal(seconds, 1)} s` }).map(([name, value]) => [
            name,
            name === 'test' ? fileName(String(value)) : String(value),
          ])}
        />
      </Section>
      <Warnings of={warnings} />
    </Frame>
  );
}
