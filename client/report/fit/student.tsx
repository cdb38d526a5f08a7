// One student's page. It is also their printed sheet, so it says nothing of anybody else.
import type { ComponentChild, JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { Examinee } from '../../../server/engine/analysis/result.js';
import {
  answersOf,
  counting,
  misconceptionFinder,
  scoreOf,
  scoreText,
  skillFinding,
  type Answer,
  type MisconceptionFinding,
} from '../findings/student.js';
import { skillsAt } from '../findings/teaching.js';
import { nameOf, TIES_SHOWN } from '../findings/verdicts.js';
import { Bullets, Figures, Folded, Table } from '../parts/layout.js';
import { PaperContext } from '../parts/paper.js';
import { Text } from '../text.js';
import { chance, decimal, series, some, whole } from '../words.js';
import { Evidence } from './evidence.js';
import { Badge, Chosen, Phrase, SkillNames, Titled } from './names.js';
import { itemPage, useReading } from './view.js';

type Props = { student: Examinee };

function Outlook({ student }: Props): JSX.Element {
  const { result, prerequisites } = useReading();
  const { attributes } = result.test;
  const [mastered, ready, unsure, undetermined] = (['mastered', 'ready', 'unsure', 'undetermined'] as const).map(
    (standing) => skillsAt(student, standing, prerequisites),
  );
  return (
    <div class="note outlook">
      {mastered.length === attributes.length ? (
        <p>Has mastered every skill on this test, and is ready to move on.</p>
      ) : (
        <p>
          {mastered.length
            ? `Has mastered ${mastered.length} of ${some(attributes.length, 'skill')}.`
            : 'No skill shows as mastered yet.'}
        </p>
      )}
      {ready.length > 0 && (
        <p>
          Ready to learn next:{' '}
          {ready.length > 3 ? (
            <SkillNames of={ready} />
          ) : (
            ready.map((k, at) => [at > 0 && '; ', <Phrase of={attributes[k]} />])
          )}
        </p>
      )}
      {unsure.length > 0 && (
        <p>
          Worth checking with a question or two: <SkillNames of={unsure} />
        </p>
      )}
      {undetermined.length > 0 && (
        <p>
          This test cannot tell, either way: <SkillNames of={undetermined} />
        </p>
      )}
    </div>
  );
}

function Misconceptions({ found, most }: { found: MisconceptionFinding[]; most: number }): JSX.Element {
  return (
    <section>
      <h3>Misconceptions shown</h3>
      <Bullets
        of={found.slice(0, most).map(({ misconception, shown, chances, repeated }) => (
          <>
            <Phrase of={misconception} />: {shown.length} of {some(chances, 'chance')} ({series(shown, 6)}).{' '}
            <span class={repeated ? 'flag' : 'muted'}>
              {repeated ? 'A habit.' : shown.length > 1 ? 'Now and then.' : 'May be a slip.'}
            </span>
          </>
        ))}
      />
      {found.length > most && (
        <p class="muted">
          And, less often: {series(found.slice(most).map(({ misconception }) => misconception.name))}.
        </p>
      )}
    </section>
  );
}

function Feedback({ answers, most }: { answers: Answer[]; most: number }): JSX.Element {
  // Where not all fits, what explains a misconception comes before other wrong answers, and those before right ones.
  const weight = ({ option }: Answer): number => (option!.key ? 0 : option!.shows.length ? 2 : 1);
  const kept = new Set(answers.toSorted((a, b) => weight(b) - weight(a)).slice(0, most));
  const left = answers.filter((answer) => !kept.has(answer));
  return (
    <section>
      <h3>Feedback</h3>
      <dl class="feedback">
        {answers
          .filter((answer) => kept.has(answer))
          .map(({ item, option }) => (
            <div>
              <dt>
                <bdi>{item.id}</bdi>
              </dt>
              <dd>
                <span class="stem muted">
                  <Text of={item.text} />
                </span>{' '}
                <span class="reply">
                  Chose <Chosen option={option!} />. <Text of={option!.why} />
                </span>
              </dd>
            </div>
          ))}
      </dl>
      {left.length > 0 && <p class="muted">There is more feedback, on {series(left.map(({ item }) => item.id))}.</p>}
    </section>
  );
}

function Details({ student, answers }: Props & { answers: Answer[] }): JSX.Element {
  const { result, change } = useReading();
  const { profile, probability, distance, tied = [], personFit } = student;
  return (
    <Folded title="Every answer, and the figures behind this page">
      <Figures
        of={[
          ['Profile', profile ?? '', result.attributes.join(', ')],
          probability !== undefined && ['Its probability', chance(probability)],
          typeof distance === 'number' && ['Distance', decimal(distance), 'from the profile’s ideal answers'],
          tied.length > 1 && [
            'Equally near',
            tied.slice(0, TIES_SHOWN).join(' ') + (tied.length > TIES_SHOWN ? ' …' : ''),
          ],
          ['Person fit (lz)', decimal(personFit), 'far below 0 is unusual'],
        ]}
      />
      <Table
        label="Answers"
        rows={answers}
        fields={[
          {
            title: 'Item',
            cell: ({ item }) => (
              <button class="link" onClick={() => change(itemPage(result.items.indexOf(item)))}>
                {item.id}
              </button>
            ),
          },
          {
            title: 'Answer',
            cell: ({ option }) =>
              option ? (
                [
                  <bdi>{option.label}</bdi>,
                  ' ',
                  <span class="muted">
                    <Text of={option.text} />
                  </span>,
                ]
              ) : (
                <span class="muted">blank</span>
              ),
          },
          {
            title: 'Score',
            cell: ({ option, points, most }) =>
              option && (most > 1 ? `${points} of ${most}` : points ? '✓ right' : 'wrong'),
          },
        ]}
      />
    </Folded>
  );
}

export function StudentPage({ student }: Props): JSX.Element {
  const { result } = useReading();
  const onPaper = useContext(PaperContext);
  const { attributes } = result.test;
  const { id, name, group, occasion, answered, profile, flags } = student;
  const answers = answersOf(result, student);
  const counted = counting(result, answers);
  const found = useMemo(
    () => misconceptionFinder(result),
    [result],
  )(student)
    .filter(({ shown }) => shown.length)
    .sort((a, b) => +b.repeated - +a.repeated || b.shown.length / b.chances - a.shown.length / a.chances);
  const feedback = answers.filter(({ option }) => option?.why);
  // A sheet is one side of paper: the more skills it lists, the less room is left for the rest.
  const crowded = onPaper && attributes.length > 7;
  const room = onPaper ? Math.max(6, 24 - attributes.length) : Infinity;
  const mostMisconceptions = Math.min(found.length, Math.ceil(room / 2));
  const caution = (text: string): ComponentChild => <p class="note warn">{text}</p>;

  return (
    <article class={crowded ? 'student crowded' : 'student'}>
      <h2 class="page-title">
        <bdi>{nameOf(student)}</bdi>
      </h2>
      <div class="muted">
        {[
          name && id,
          group,
          occasion,
          `answered ${whole(answered)} of ${some(answers.length, 'item')}`,
          answered > 0 && scoreText(scoreOf(counted)),
        ]
          .filter(Boolean)
          .map((fact, at) => [at > 0 && ' · ', <bdi>{fact}</bdi>])}
      </div>
      {profile === null ? (
        caution('No item was answered, so nothing can be said of any skill.')
      ) : (
        <>
          {flags?.includes('few-answers') &&
            caution('Too few answers for a firm result. Take what follows as a first impression.')}
          {flags?.includes('unusual') &&
            caution(
              'These answers are unusual: they fit no set of skills well. Guessing, haste or a slip on the answer sheet can do that, so talk them through before acting on what follows.',
            )}
          <Outlook student={student} />
          <Table
            label="Skills"
            rows={attributes.map((attribute, skill) => ({
              attribute,
              skill,
              ...skillFinding(student, skill, counted),
            }))}
            fields={[
              {
                title: 'Skill',
                class: 'subject',
                cell: ({ attribute }) => <Titled of={attribute} />,
              },
              {
                title: 'Result',
                cell: ({ verdict, skill }) => (
                  <>
                    <Badge verdict={verdict} />
                    {result.estimator && !crowded && student.mastery[skill] !== null && (
                      <span class="gloss nowrap" title="The probability that the skill is mastered">
                        chance: {chance(student.mastery[skill])}
                      </span>
                    )}
                  </>
                ),
              },
              {
                title: 'Items that need it',
                class: 'nowrap',
                cell: ({ subscore }) => (subscore.most ? scoreText(subscore) : 'none answered'),
              },
              {
                title: 'Evidence',
                class: 'evidence',
                cell: (finding) => <Evidence finding={finding} brief={crowded} />,
              },
            ]}
          />
          {found.length > 0 && <Misconceptions found={found} most={mostMisconceptions} />}
          {feedback.length > 0 && <Feedback answers={feedback} most={room - Math.ceil(mostMisconceptions / 2)} />}
          {!onPaper && <Details student={student} answers={answers} />}
        </>
      )}
    </article>
  );
}
