// The top of the Class page: what to doubt, and what to do.
import type { ComponentChildren, JSX } from 'preact';
import { Bullets, Folded, Section } from '../parts/layout.js';
import { some, whole } from '../words.js';
import type { Portrait } from './cohort.js';
import { Phrase } from './names.js';
import { Names } from './teaching.js';
import { useReading, type Filter } from './view.js';

type Props = { portrait: Portrait };

function Who({ portrait, filter, count }: Props & { filter: Filter; count: number }): JSX.Element {
  const { change } = useReading();
  return (
    <button class="link" onClick={() => change(portrait.listing(filter))}>
      {some(count, 'student')}
    </button>
  );
}

export function CutNote(): JSX.Element | null {
  const { cut, examinees } = useReading().result;
  return cut ? (
    <p class="note">
      The totals cover everybody, but a page can name only the first {whole(examinees.length)} students. The CSV export
      lists them all.
    </p>
  ) : null;
}

export function Cautions({ portrait }: Props): JSX.Element {
  const { completeness, fit, test, estimator, accounts, warnings: all } = useReading().result;
  const notices = [...new Set(accounts.flatMap((account) => account.notices))];
  const warnings = all.filter((warning) => !notices.includes(warning));
  const hidden = portrait.groups.filter(({ skill }) => portrait.attributes[skill].undetermined);
  return (
    <>
      {!fit.converged && (
        <p class="note warn">
          <strong>These results are provisional.</strong> The {estimator === 'mcmc' ? 'sampler' : 'estimation'} stopped
          before it had settled. Run it again with more iterations before you act on them.
        </p>
      )}
      {(hidden.length > 0 || !completeness.complete) && (
        <div class="note warn">
          <strong>
            {completeness.complete
              ? 'Some skills cannot be told for some students.'
              : 'This test cannot tell every skill for every student.'}
          </strong>{' '}
          {completeness.complete
            ? 'They did not answer the items that would show them.'
            : `It tells ${whole(completeness.distinct)} of its ${whole(completeness.profiles)} profiles apart. ${hidden.length ? 'Do not trust these skills for these students, who are marked “cannot tell”:' : 'Nobody here has a profile that it confuses with another.'}`}
          <Bullets
            of={hidden.map(({ skill, undetermined }) => (
              <>
                <Phrase of={test.attributes[skill]} />, for {some(portrait.attributes[skill].undetermined, 'student')}:{' '}
                <Names portrait={portrait} of={undetermined} most={8} filter={{ skill, standing: 'undetermined' }} />
              </>
            ))}
          />
        </div>
      )}
      <CutNote />
      {notices.length > 0 && (
        <div class="note">
          {notices.map((notice) => (
            <p>{notice}</p>
          ))}
        </div>
      )}
      {warnings.length > 0 && (
        <Folded title={`${some(warnings.length, 'note')} on the data and the analysis`}>
          <Bullets of={warnings} />
        </Folded>
      )}
    </>
  );
}

function most<Row>(rows: Row[], size: (row: Row) => number): number[] {
  return [...rows.keys()].filter((i) => size(rows[i])).sort((a, b) => size(rows[b]) - size(rows[a]));
}

export function NextSteps({ portrait }: Props): JSX.Element {
  const { test } = useReading().result;
  const { attributes, misconceptions, doubtful } = portrait;
  const who = (count: number, filter: Filter): JSX.Element => <Who {...{ portrait, count, filter }} />;
  const steps: ComponentChildren[] = [
    ...most(attributes, ({ ready }) => ready)
      .slice(0, 2)
      .map((skill, rank) => (
        <>
          {rank ? 'Then teach' : 'Teach'} <Phrase of={test.attributes[skill]} /> to the{' '}
          {who(attributes[skill].ready, { skill, standing: 'ready' })} who {attributes[skill].ready > 1 ? 'are' : 'is'}{' '}
          ready for it.
        </>
      )),
    ...most(misconceptions, ({ repeated }) => repeated)
      .slice(0, 1)
      .map((misconception) => (
        <>
          Take up the commonest misconception, <Phrase of={test.misconceptions[misconception]} />, with the{' '}
          {who(misconceptions[misconception].repeated, { misconception })} for whom it is a habit.
        </>
      )),
    ...most(attributes, ({ unsure }) => unsure)
      .slice(0, 1)
      .map((skill) => (
        <>
          Ask {who(attributes[skill].unsure, { skill, standing: 'unsure' })} a question or two on{' '}
          <Phrase of={test.attributes[skill]} />: their answers leave it open.
        </>
      )),
    ...(doubtful.length
      ? [
          <>
            Look at the papers of {who(doubtful.length, { caution: true })} whose answers are few, missing or unusual.
          </>,
        ]
      : []),
  ];
  return (
    <Section title="What to do next">
      {steps.length ? (
        <ol class="steps">
          {steps.map((step) => (
            <li>{step}</li>
          ))}
        </ol>
      ) : (
        <p>
          {attributes.some(({ notYet, undetermined }) => notYet + undetermined)
            ? 'This test points to nothing to reteach. Check the skills that it cannot tell in another way.'
            : 'Everybody has mastered every skill on this test. Move on.'}
        </p>
      )}
    </Section>
  );
}
