import type { JSX } from 'preact';
import type { FitResult } from '../../../server/engine/analysis/result.js';
import { Bar } from '../parts/bars.js';
import { IntervalPlot } from '../parts/charts.js';
import { Figures, Section, Table } from '../parts/layout.js';
import { decimal, percent, pValue, some, whole } from '../words.js';
import { Titled } from './names.js';
import { itemPage, useReading } from './view.js';

export const isExtreme = (p: number): boolean => p < 0.05 || p > 0.95;

function verdictOn({
  fit: { converged, srmsr, ppp, worstPairs },
  examinees,
}: FitResult): [tone: string, headline: string, reason: string] {
  const misfit = 'Look at the pairs below, review the coding against the responses, or compare other models.';
  if (!converged)
    return ['warn', 'The fit did not converge.', 'Its figures are provisional. Run it again with more iterations.'];
  if (ppp !== null && isExtreme(ppp))
    return [
      'warn',
      'The model does not fit these answers.',
      `Data simulated from it look unlike the real ones. ${misfit}`,
    ];
  if (srmsr === null) return ['', 'There are too few answers to judge the fit.', ''];
  if (srmsr < 0.05) return ['good', 'The model fits well.', 'It gives back the relations between the items closely.'];
  const students = examinees.filter(({ profile }) => profile !== null).length;
  // Sampling alone gives an SRMSR near 1/√N, so a small class cannot reach the usual mark of 0.05.
  if (worstPairs.some(({ p }) => p < 0.05) || srmsr > 0.05 + 1.2 / Math.sqrt(students))
    return ['warn', 'The model misses something.', `Some items go together more, or less, than it expects. ${misfit}`];
  return [
    '',
    'No clear sign of misfit.',
    `The differences are about what chance gives with ${some(students, 'student')}.`,
  ];
}

function ItemLink({ id }: { id: string }): JSX.Element {
  const { result, change } = useReading();
  return (
    <button class="link" onClick={() => change(itemPage(result.items.findIndex((item) => item.id === id)))}>
      {id}
    </button>
  );
}

function Testlets(): JSX.Element | null {
  const variances = useReading().result.parameters.filter(({ name }) => name === 'testlet-variance');
  return variances.length ? (
    <Section
      title="Testlet variances"
      hint="How much a shared passage sways its items together, beyond the skills. Near 0 it does not matter, and near 1 it matters much."
    >
      <IntervalPlot
        title="Testlet"
        rows={variances.map(({ testlet = '', estimate, se, interval }) => ({
          name: testlet,
          estimate,
          interval: interval ?? (se === null ? undefined : [Math.max(0, estimate - 1.96 * se), estimate + 1.96 * se]),
        }))}
      />
    </Section>
  ) : null;
}

export function ModelPage(): JSX.Element {
  const { result } = useReading();
  const { fit, test, items } = result;
  const { accuracy } = fit;
  const [tone, headline, reason] = verdictOn(result);
  const worstItems = items.filter(({ rmsd }) => typeof rmsd === 'number').sort((a, b) => b.rmsd! - a.rmsd!);
  return (
    <>
      <p class={`note ${tone}`}>
        <strong>{headline}</strong> {reason}
      </p>
      <Section
        title="Fit"
        hint={`The likelihood is of ${fit.data === 'options' ? 'the options chosen' : 'right and wrong answers'}. Smaller criteria are better, among fits of the same data only.`}
      >
        <Figures
          of={[
            ['SRMSR', decimal(fit.srmsr, 3), 'under 0.05 is good in a large sample'],
            fit.ppp !== null && ['Predictive p-value', decimal(fit.ppp), 'under 0.05 or over 0.95 is misfit'],
            ['Deviance', decimal(fit.deviance, 1)],
            ['Parameters', whole(fit.parameters)],
            ['AIC', decimal(fit.aic, 1)],
            ['BIC', decimal(fit.bic, 1)],
            fit.looic !== null && ['LOOIC', decimal(fit.looic, 1)],
          ]}
        />
      </Section>
      {accuracy && (
        <Section
          title="How often the results are right"
          hint={`If the model holds, about ${percent(accuracy.profile)} of the students have every skill told rightly. Skill by skill:`}
        >
          <Table
            label="Estimated accuracy"
            rows={[...test.attributes.keys()]}
            fields={[
              { title: 'Skill', class: 'subject', cell: (k) => <Titled of={test.attributes[k]} /> },
              {
                title: <span class="visually-hidden">Share</span>,
                class: 'plot',
                cell: (k) => <Bar share={accuracy.attributes[k]} tone="mastered" />,
              },
              { title: 'Accuracy', class: 'number', cell: (k) => percent(accuracy.attributes[k], 1) },
            ]}
          />
        </Section>
      )}
      <Testlets />
      <div class="beside">
        {fit.worstPairs.length > 0 && (
          <Section
            title="Pairs that it misses most"
            hint="Correlations of two items’ scores. The p-values allow for the number of pairs."
          >
            <Table
              label="Worst pairs of items"
              rows={fit.worstPairs}
              fields={[
                { title: 'Items', cell: ({ items: [a, b] }) => [<ItemLink id={a} />, ' and ', <ItemLink id={b} />] },
                { title: 'Seen', class: 'number', cell: ({ observed }) => decimal(observed) },
                { title: 'Expected', class: 'number', cell: ({ expected }) => decimal(expected) },
                { title: 'p', class: 'number', cell: ({ p }) => pValue(p) },
              ]}
            />
          </Section>
        )}
        {worstItems.length > 0 && (
          <Section
            title="Items that it misses most"
            hint="RMSD: the typical gap between the shares seen and those expected."
          >
            <Table
              label="Item fit"
              rows={worstItems.slice(0, 10)}
              fields={[
                { title: 'Item', cell: ({ id }) => <ItemLink id={id} /> },
                { title: 'RMSD', class: 'number', cell: ({ rmsd }) => decimal(rmsd, 3) },
              ]}
            />
          </Section>
        )}
      </div>
    </>
  );
}
