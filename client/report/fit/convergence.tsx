import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Sampling } from '../../../server/engine/analysis/result.js';
import { labelOf, remarkOn, subjectOf } from '../findings/parameter.js';
import { IntervalPlot, LineChart, SeriesLegend } from '../parts/charts.js';
import { Figures, Picker, Section, Table } from '../parts/layout.js';
import { decimal, whole } from '../words.js';
import { isExtreme } from './model.js';
import { Flag } from './names.js';
import { ParameterTable } from './parameters.js';
import { useReading } from './view.js';

type Props = { sampling: Sampling };

function Traces({ sampling: { traces, chains, iterations, burnIn } }: Props): JSX.Element {
  const { parameters } = useReading().result;
  const names = Array.from({ length: chains }, (_, chain) => `chain ${chain + 1}`);
  return (
    <Section
      title="Traces"
      hint="The parameters most worth a look, thinned. Chains that have settled overlap in one level, fuzzy band."
    >
      <SeriesLegend names={names} marks={false} />
      <div class="cards plots">
        {traces.map(({ parameter: position, chains: draws }) => {
          const parameter = parameters[position];
          const series = draws.map((own, chain) => ({
            name: names[chain],
            line: own.map((y, at) => ({ x: ((at + 1) * (iterations - burnIn)) / own.length, y })),
          }));
          return (
            <div class="card">
              <h3>{labelOf(parameter)}</h3>
              <div class="muted small">
                R-hat {decimal(parameter.rhat, 3)} · ESS {whole(parameter.ess)}
              </div>
              <LineChart
                label={`Trace of ${labelOf(parameter)}`}
                series={series}
                xTitle="iteration after burn-in"
                height={170}
              />
            </div>
          );
        })}
      </div>
    </Section>
  );
}

function Intervals(): JSX.Element {
  const { parameters } = useReading().result;
  const names = [...new Set(parameters.map(({ name }) => name))];
  const [name, pick] = useState(names[0]);
  return (
    <Section
      title="Posterior intervals"
      hint="Each parameter’s posterior mean, and the range that holds it with 95% probability."
    >
      <div class="filters">
        <Picker label="Kind of parameter" value={name} options={names.map((kind) => [kind, kind])} pick={pick} />
      </div>
      <IntervalPlot
        title={name}
        rows={parameters
          .filter((parameter) => parameter.name === name)
          .map((parameter) => ({ ...parameter, name: subjectOf(parameter) || name, note: remarkOn(parameter) }))}
      />
    </Section>
  );
}

function Criteria({ sampling: { loo, waic, conditional } }: Props): JSX.Element {
  const spread = ({ se, effectiveParameters }: NonNullable<Sampling['waic']>): string =>
    `SE ${decimal(se, 1)}; ${decimal(effectiveParameters, 1)} effective parameters`;
  return (
    <Section
      title="Information criteria"
      hint="A larger ELPD is better. The conditional criteria rest on the deviance given each student’s profile and testlet effects, and smaller is better."
    >
      <Figures
        of={[
          loo && ['ELPD (PSIS-LOO)', decimal(loo.elpd, 1), spread(loo)],
          loo && ['Largest Pareto k', decimal(loo.worstK), `too high for ${whole(loo.highK)} of the students`],
          waic && ['ELPD (WAIC)', decimal(waic.elpd, 1), spread(waic)],
          conditional && ['Conditional AIC', decimal(conditional.aic, 1)],
          conditional && ['Conditional BIC', decimal(conditional.bic, 1)],
          conditional && ['DIC', decimal(conditional.dic, 1)],
        ]}
      />
    </Section>
  );
}

export function ConvergencePage(): JSX.Element {
  const { fit, parameters, sampling: maybe } = useReading().result;
  const sampling = maybe!;
  const extreme = (field: 'rhat' | 'ess' | 'essTail', pick: typeof Math.min): number | undefined =>
    parameters.reduce<number | undefined>(
      (found, { [field]: value }) => (typeof value === 'number' ? pick(found ?? value, value) : found),
      undefined,
    );
  return (
    <>
      <p class={`note ${fit.converged ? 'good' : 'warn'}`}>{sampling.verdict}</p>
      <Figures
        of={[
          ['Chains', whole(sampling.chains)],
          ['Iterations each', whole(sampling.iterations), `${whole(sampling.burnIn)} of them burn-in`],
          ['Largest R-hat', decimal(extreme('rhat', Math.max), 3), 'should be under 1.01'],
          ['Smallest bulk ESS', whole(extreme('ess', Math.min)), 'should pass 400'],
          ['Smallest tail ESS', whole(extreme('essTail', Math.min)), 'should pass 400'],
        ]}
      />
      {sampling.unsettled.length > 0 && (
        <Section title="Parameters that did not settle">
          <ParameterTable of={sampling.unsettled.map((position) => parameters[position])} first={10} />
        </Section>
      )}
      {sampling.traces.length > 0 && <Traces sampling={sampling} />}
      <Intervals />
      {sampling.checks.length > 0 && (
        <Section
          title="Posterior predictive checks"
          hint="How often data simulated from the model are more extreme than the real ones. Under 0.05 or over 0.95 means misfit."
        >
          <Table
            label="Posterior predictive checks"
            rows={sampling.checks}
            fields={[
              { title: 'Check', cell: ({ name, testlet }) => (testlet ? `${name}: ${testlet}` : name) },
              { title: 'p', class: 'number', cell: ({ p }) => decimal(p) },
              { title: 'Reading', cell: ({ p }) => (isExtreme(p) ? <Flag>misfit</Flag> : 'fits') },
            ]}
          />
        </Section>
      )}
      <Criteria sampling={sampling} />
    </>
  );
}
