import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { ItemResult, LatentGroup } from '../../../server/engine/analysis/result.js';
import { concernsOn } from '../findings/item.js';
import { Bar } from '../parts/bars.js';
import { LineChart, SeriesLegend, type Point } from '../parts/charts.js';
import { GoTo } from '../parts/go-to.js';
import { Figures, Folded, Table } from '../parts/layout.js';
import { PaperContext } from '../parts/paper.js';
import { Text } from '../text.js';
import { decimal, percent, series, skillsOf, whole } from '../words.js';
import { Flag, SkillNames } from './names.js';
import { ParameterTable } from './parameters.js';
import { useReading } from './view.js';

type Props = { item: ItemResult };

const isGraded = ({ kind, options }: ItemResult): boolean => kind === 'scored' && options.length > 2;
const groupName = ({ label }: LatentGroup): string => label || 'everybody';

function Options({ item: { kind, options, answered } }: Props): JSX.Element {
  return (
    <Table
      label="Options"
      rows={options}
      fields={[
        {
          title: kind === 'choice' ? 'Option' : 'Category',
          class: 'subject',
          cell: ({ label, text, key, dead }) => (
            <>
              <strong class="option-label">
                <bdi>{label}</bdi>
              </strong>{' '}
              <Text of={text} /> {key && kind === 'choice' && <span class="badge mastered">key</span>}
              {dead && <Flag>dead</Flag>}
            </>
          ),
        },
        kind === 'choice' && {
          title: 'Coded as having',
          cell: ({ vector, shows }) => (
            <>
              {vector.includes('1') ? <SkillNames of={skillsOf(vector)} /> : <span class="muted">uncoded</span>}
              {shows.length > 0 && <span class="gloss">shows {series(shows)}</span>}
            </>
          ),
        },
        {
          title: <span class="visually-hidden">Share</span>,
          class: 'plot',
          cell: ({ count, key }) => <Bar share={count / (answered || 1)} tone={key ? 'mastered' : ''} />,
        },
        {
          title: 'Chosen by',
          class: 'number',
          cell: ({ count }) => [
            whole(count),
            answered > 0 && <span class="muted"> ({percent(count / answered)})</span>,
          ],
        },
      ]}
    />
  );
}

function ByGroup({ item: { options, groups } }: Props): JSX.Element {
  const modelled = groups.some(({ expected }) => expected);
  return (
    <section>
      <h3>Who chose what</h3>
      <p class="hint">
        Students by the skills that matter here (the item’s latent groups).{' '}
        {modelled
          ? 'The tick, and the figure in brackets, are what the model expects.'
          : 'A ★ marks what the coding expects of them.'}
      </p>
      <Table
        label="Options by latent group"
        rows={groups}
        first={16}
        fields={[
          { title: 'Their skills', class: 'subject', cell: groupName },
          { title: 'how many', class: 'number', cell: ({ students }) => whole(students) },
          ...options.map(({ label, key }, h) => ({
            title: <bdi>{label}</bdi>,
            class: 'share',
            cell: ({ observed, expected, ideal }: LatentGroup) => (
              <>
                {percent(observed?.[h])}
                {typeof expected?.[h] === 'number' && <span class="muted small"> ({percent(expected[h])})</span>}
                {ideal?.includes(label) && (
                  <span role="img" aria-label="expected">
                    {' '}
                    ★
                  </span>
                )}
                <Bar share={observed?.[h]} expected={expected?.[h]} tone={key ? 'mastered' : ''} />
              </>
            ),
          })),
        ]}
      />
    </section>
  );
}

function CategoryCurves({ item: { id, options, groups } }: Props): JSX.Element {
  const mean = ({ expected, observed }: LatentGroup): number =>
    (expected ?? observed ?? []).reduce<number>((sum, share, m) => sum + m * (share ?? 0), 0);
  const ordered = groups.toSorted((a, b) => mean(a) - mean(b));
  const points = (m: number, field: 'expected' | 'observed'): Point[] =>
    ordered.flatMap((group, x) => (typeof group[field]?.[m] === 'number' ? [{ x, y: group[field][m] }] : []));
  const modelled = groups.some(({ expected }) => expected);
  return (
    <section>
      <h3>Category curves</h3>
      <p class="hint">
        {modelled
          ? 'Lines are the model’s probabilities, and marks the shares that were seen.'
          : 'The shares that were seen.'}
      </p>
      <div class="beside">
        <div>
          <LineChart
            label={`How likely each category of ${id} is in each latent group`}
            series={options.map(({ label }, m) => ({
              name: label,
              line: points(m, modelled ? 'expected' : 'observed'),
              marks: points(m, 'observed'),
            }))}
            xTitle="latent group, from the lowest scores to the highest"
            xNames={ordered.map((_, x) => String(x + 1))}
            yDomain={[0, 1]}
            yFormat="%"
          />
          <SeriesLegend names={options.map(({ label }) => label)} />
        </div>
        <ol>
          {ordered.slice(0, 16).map((group) => (
            <li>{groupName(group)}</li>
          ))}
        </ol>
      </div>
    </section>
  );
}

export function ItemPage({ position }: { position: number }): JSX.Element {
  const { result } = useReading();
  const onPaper = useContext(PaperContext);
  const item = result.items[position];
  const testlet = result.test.testlets.find(({ name }) => name === item.testlet);
  const parameters = onPaper ? [] : result.parameters.filter((parameter) => parameter.item === item.id);
  return (
    <article class="item">
      <h2 class="page-title">
        Item <bdi>{item.id}</bdi>
      </h2>
      <div class="muted">
        Needs <SkillNames of={skillsOf(item.needs)} />
        {testlet && ` · in ${testlet.name}`} · <GoTo item={item.id} line={item.line} />
      </div>
      {testlet?.text && !onPaper && (
        <Folded title="The shared passage">
          <p>
            <Text of={testlet.text} />
          </p>
        </Folded>
      )}
      {item.text && (
        <div class="question">
          <Text of={item.text} />
        </div>
      )}
      {concernsOn(item).map(({ advice }) => (
        <p class="note warn">{advice}</p>
      ))}
      <Figures
        of={[
          ['Difficulty', percent(item.difficulty), isGraded(item) ? 'of the top score, on average' : 'got it right'],
          ['Discrimination', decimal(item.discrimination), 'agreement with the other items'],
          ['Answers', whole(item.answered), `${whole(item.blanks)} left it blank`],
          result.estimator && ['Item fit (RMSD)', decimal(item.rmsd, 3), '0 is a perfect fit'],
          item.dif?.length === 0 && ['Between groups', 'No gap found', 'among students of equal skills'],
        ]}
      />
      <Options item={item} />
      <ByGroup item={item} />
      {isGraded(item) && <CategoryCurves item={item} />}
      {parameters.length > 0 && (
        <Folded title="Its parameters">
          <ParameterTable of={parameters} />
        </Folded>
      )}
    </article>
  );
}
