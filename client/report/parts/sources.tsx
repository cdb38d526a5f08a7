import type { JSX } from 'preact';
import type { FitResult, Source } from '../../../server/engine/analysis/result.js';
import { Section, Table } from './layout.js';

/** The files that a result was made from. */
export function Sources({ of: { test, responses, calibration } }: { of: FitResult['inputs'] }): JSX.Element {
  const rows: [string, Source][] = [
    ['Test', test],
    ...responses.map((source): [string, Source] => ['Responses', source]),
  ];
  if (calibration) rows.push(['Calibration', calibration]);
  return (
    <Section title="Files">
      <Table
        label="Files"
        rows={rows}
        fields={[
          { title: 'Role', cell: ([role]) => role },
          { title: 'Path', class: 'path', cell: ([, { path }]) => path },
          { title: 'SHA-256 begins', cell: ([, { hash }]) => <code title={hash}>{hash?.slice(0, 12)}</code> },
        ]}
      />
    </Section>
  );
}
