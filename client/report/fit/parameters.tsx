import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Parameter } from '../../../server/engine/analysis/result.js';
import { labelOf, remarkOn, subjectOf } from '../findings/parameter.js';
import { Section, Table } from '../parts/layout.js';
import { useListing, type Column } from '../parts/listing.js';
import { LongTable } from '../parts/long-table.js';
import { decimal } from '../words.js';
import { useReading } from './view.js';

function columnsOf(sampled: boolean): Column<Parameter>[] {
  const figure = (
    title: string,
    value: (parameter: Parameter) => number | null | undefined,
    digits = 3,
  ): Column<Parameter> => ({
    title,
    width: 6,
    class: 'number',
    cell: (parameter) => decimal(value(parameter), digits),
    value,
  });
  return [
    { title: 'Parameter', width: 10, cell: ({ name }) => name, value: ({ name }) => name },
    {
      title: 'Of',
      width: 14,
      grow: true,
      cell: (parameter) => <bdi title={subjectOf(parameter)}>{subjectOf(parameter)}</bdi>,
      value: subjectOf,
    },
    figure(sampled ? 'Mean' : 'Estimate', ({ estimate }) => estimate),
    figure(sampled ? 'SD' : 'SE', ({ se }) => se),
    ...(sampled
      ? [
          figure('2.5%', ({ interval }) => interval?.[0]),
          figure('97.5%', ({ interval }) => interval?.[1]),
          figure('R-hat', ({ rhat }) => rhat),
          figure('Bulk ESS', ({ ess }) => ess, 0),
          figure('Tail ESS', ({ essTail }) => essTail, 0),
        ]
      : []),
    {
      title: 'Note',
      width: sampled ? 7 : 10,
      class: 'muted',
      cell: (parameter) => <span title={remarkOn(parameter)}>{remarkOn(parameter)}</span>,
      value: (parameter) => remarkOn(parameter) || null,
    },
  ];
}

export function ParameterTable({ of: parameters, first }: { of: Parameter[]; first?: number }): JSX.Element {
  return (
    <Table label="Parameters" rows={parameters} first={first} fields={columnsOf(!!useReading().result.sampling)} />
  );
}

export function ParameterList(): JSX.Element {
  return (
    <Section title="Parameters">
      <ParameterTable of={useReading().result.parameters} />
    </Section>
  );
}

export function ParametersTab(): JSX.Element {
  const { result, view, change } = useReading();
  const columns = useMemo(() => columnsOf(!!result.sampling), [result]);
  const query = view.parameters ?? {};
  const listed = useListing(result.parameters, columns, query, labelOf);
  return (
    <LongTable
      {...{ listed, columns, query }}
      noun="parameter"
      rows={result.parameters}
      ask={(parameters) => change({ parameters })}
    />
  );
}
