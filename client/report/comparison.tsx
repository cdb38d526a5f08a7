import type { JSX } from 'preact';
import type { ComparedFit, Comparison } from '../../server/engine/analysis/result.js';
import { Bar } from './parts/bars.js';
import { Frame } from './parts/frame.js';
import { Section, Table, Warnings } from './parts/layout.js';
import { Sources } from './parts/sources.js';
import { decimal, fileName, percent, some, whole } from './words.js';

type Props = { comparison: Comparison };
type Pair = Comparison['agreement'][number];

const DATA: Record<ComparedFit['data'], string> = {
  options: 'the options chosen',
  'right/wrong': 'right and wrong answers',
};

function Recommendation({ comparison: { fits, criterion, agreement } }: Props): JSX.Element {
  const best = fits.filter(({ recommended }) => recommended);
  const least = Math.min(...agreement.map(({ profiles }) => profiles));
  return (
    <div class={`note ${best.length ? 'good' : 'warn'}`}>
      {best.map(({ method, data }) => (
        <p>
          <strong>Use {method}</strong>
          {best.length > 1 && ` for ${DATA[data]}`}. It has the lowest {criterion.toUpperCase()} of the converged models
          of {DATA[data]}.
        </p>
      ))}
      {!best.length && (
        <p>
          <strong>No model can be recommended.</strong> Only a fit that has converged and has a likelihood is ranked.
        </p>
      )}
      {agreement.length > 0 && (
        <p>
          {least >= 0.9 ? 'The choice matters little: any' : 'Any'} two of these methods give the same profile to at
          least {percent(Math.floor(100 * least) / 100)} of the students.
        </p>
      )}
    </div>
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
  const { title, inputs, fits, students, estimator, agreement, attributes, warnings } = comparison;
  return (
    <Frame
      title={title ?? fileName(inputs.test.path)}
      facts={[`${some(fits.length, 'method')} compared`, some(students, 'student'), `estimator ${estimator}`]}
    >
      <Recommendation comparison={comparison} />
      <Ranking comparison={comparison} data="options" />
      <Ranking comparison={comparison} data="right/wrong" />
      {agreement.length > 0 && (
        <Section
          title="How far they agree"
          hint="The share of students to whom two methods give the same whole profile, and the same result on each skill."
        >
          <Table
            label="Agreement"
            rows={agreement.toSorted((a, b) => b.profiles - a.profiles)}
            fields={[
              { title: 'Methods', class: 'nowrap', cell: ({ methods }) => methods.join(' and ') },
              {
                title: 'whole profile',
                class: 'share',
                cell: ({ profiles }) => [
                  <strong>{percent(profiles)}</strong>,
                  <Bar share={profiles} tone="mastered" />,
                ],
              },
              ...attributes.map((name, k) => ({
                title: name,
                class: 'number',
                cell: (pair: Pair) => percent(pair.attributes[k]),
              })),
            ]}
          />
        </Section>
      )}
      <Warnings of={warnings} />
      <Sources of={inputs} />
    </Frame>
  );
}
