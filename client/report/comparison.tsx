import type { ComponentChild, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ComparedFit, Comparison } from '../../server/engine/analysis/result.js';
import type { Method } from '../../server/engine/analysis/settings.js';
import { Bar } from './parts/bars.js';
import { Frame } from './parts/frame.js';
import { Picker, Section, Table, Warnings } from './parts/layout.js';
import { Sources } from './parts/sources.js';
import { decimal, fileName, percent, some, whole } from './words.js';

type Props = { comparison: Comparison };
type Pair = Comparison['agreement'][number];

const DATA: Record<ComparedFit['data'], string> = {
  options: 'the options chosen',
  'right/wrong': 'right and wrong answers',
};

const pairOf = ({ agreement }: Comparison, one: Method, other: Method): Pair | undefined =>
  one === other ? undefined : agreement.find(({ methods }) => methods.includes(one) && methods.includes(other));

function Recommendation({ comparison }: Props): JSX.Element {
  const { fits, criterion } = comparison;
  const best = fits.find(({ recommended }) => recommended);
  if (!best)
    return (
      <p class="note warn">
        <strong>No model can be recommended.</strong> Only a fit that has converged and has a likelihood is ranked.
      </p>
    );
  const second = fits.find(({ data, rank }) => data === best.data && rank === 2);
  const pair = second && pairOf(comparison, best.method, second.method);
  return (
    <p class="note good">
      <strong>Use {best.method}.</strong> Of the converged models of {DATA[best.data]}, it has the lowest{' '}
      {criterion.toUpperCase()}.
      {pair &&
        ` The next best, ${second.method}, gives the same profile to ${percent(pair.profiles, 1)} of the students.`}
    </p>
  );
}

function Agreement({ comparison }: Props): JSX.Element {
  const methods = comparison.fits.map(({ method }) => method);
  const [skill, pick] = useState('');
  function cell(one: Method, other: Method): ComponentChild {
    const pair = pairOf(comparison, one, other);
    const share = skill ? pair?.attributes[+skill] : pair?.profiles;
    return pair && [percent(share), <Bar share={share} tone="mastered" />];
  }
  return (
    <Section title="How far they agree" hint="The share of students to whom two methods give the same result.">
      <div class="filters">
        <Picker
          label="Agreement on"
          value={skill}
          pick={pick}
          options={[
            ['', 'on the whole profile'],
            ...comparison.attributes.map((name, k) => [String(k), `on ${name}`] as const),
          ]}
        />
      </div>
      <Table
        label="Agreement"
        rows={methods}
        fields={[
          { title: 'Method', class: 'nowrap', cell: (method) => <strong>{method}</strong> },
          ...methods.map((other) => ({ title: other, class: 'share', cell: (method: Method) => cell(method, other) })),
        ]}
      />
    </Section>
  );
}

function Ranking({ comparison: { fits, criterion }, data }: Props & { data: ComparedFit['data'] }): JSX.Element | null {
  const rows = fits
    .filter((fit) => fit.data === data)
    .sort((a, b) => (a.rank ?? fits.length + 1) - (b.rank ?? fits.length + 1));
  if (!rows.length) return null;
  const best = rows[0].rank ? rows[0][criterion] : null;
  const behind = (fit: ComparedFit): string =>
    fit.rank && fit.rank > 1 && best !== null ? `+${decimal(fit[criterion]! - best, 1)}` : '';
  const name = criterion.toUpperCase();
  return (
    <Section
      title={`Models of ${DATA[data]}`}
      hint={`Ranked by ${name}, which weighs fit against complexity: smaller is better. Figures of different data cannot be compared.`}
    >
      <Table
        label={`Models of ${DATA[data]}`}
        rows={rows}
        rowClass={({ recommended }) => (recommended ? 'recommended' : undefined)}
        fields={[
          {
            title: 'Method',
            class: 'nowrap',
            cell: ({ method, recommended, converged, deviance }) => (
              <>
                <strong>{method}</strong>
                <span class={converged ? 'gloss' : 'gloss flag'}>
                  {recommended
                    ? '✓ recommended'
                    : !converged
                      ? '▲ did not converge'
                      : deviance === null && 'no likelihood'}
                </span>
              </>
            ),
          },
          { title: 'Rank', class: 'number', cell: ({ rank }) => whole(rank) },
          {
            title: name,
            class: 'number',
            cell: (fit) => [decimal(fit[criterion], 1), <span class="gloss">{behind(fit)}</span>],
          },
          rows.some(({ elpdDifference }) => elpdDifference) && {
            title: 'ELPD difference (SE)',
            class: 'number',
            cell: ({ elpdDifference: gap }) => gap && `${decimal(gap.estimate, 1)} (${decimal(gap.se, 1)})`,
          },
          criterion !== 'bic' && { title: 'BIC', class: 'number', cell: ({ bic }) => decimal(bic, 1) },
          { title: 'AIC', class: 'number', cell: ({ aic }) => decimal(aic, 1) },
          { title: 'Deviance', class: 'number', cell: ({ deviance }) => decimal(deviance, 1) },
          { title: 'Parameters', class: 'number', cell: ({ parameters }) => whole(parameters) },
          { title: 'SRMSR', class: 'number', cell: ({ srmsr }) => decimal(srmsr, 3) },
          { title: 'Estimated accuracy', class: 'number', cell: ({ accuracy }) => percent(accuracy) },
        ]}
      />
    </Section>
  );
}

export function ComparisonReport({ comparison }: Props): JSX.Element {
  const { title, inputs, fits, students, estimator, agreement, warnings } = comparison;
  return (
    <Frame
      title={title ?? fileName(inputs.test.path)}
      facts={[`${some(fits.length, 'method')} compared`, some(students, 'student'), `estimator ${estimator}`]}
    >
      <Recommendation comparison={comparison} />
      <Ranking comparison={comparison} data="options" />
      <Ranking comparison={comparison} data="right/wrong" />
      {agreement.length > 0 && <Agreement comparison={comparison} />}
      <Warnings of={warnings} />
      <Sources of={inputs} />
    </Frame>
  );
}
