// Why a student has a verdict, in their own answers.
import type { ComponentChild, JSX } from 'preact';
import { isCodedDistractor, type Answer, type SkillFinding } from '../findings/student.js';
import { series } from '../words.js';
import { Chosen, Flag } from './names.js';

const idsOf = (answers: Answer[]): string =>
  series(
    answers.map(({ item }) => item.id),
    5,
  );

/** Names the answer on the first item, and the other items after it. */
const chose = ([first, ...others]: Answer[]): JSX.Element => (
  <>
    Chose <Chosen option={first.option!} /> on <bdi>{first.item.id}</bdi>
    {others.length > 0 && ` (likewise on ${idsOf(others)})`}
  </>
);

function sentencesFor(answers: Answer[], has: boolean): ComponentChild[] {
  const coded = answers.filter(isCodedDistractor);
  const graded = answers.filter(({ most, option }) => most > 1 && option);
  const blank = answers.filter(({ option }) => !option);
  const plain = answers.filter((answer) => answer.option && answer.most === 1 && !isCodedDistractor(answer));
  const sentences = [
    plain.length > 0 && (has ? `Got ${idsOf(plain)} right.` : `Missed ${idsOf(plain)}.`),
    coded.length > 0 && (
      <>
        {chose(coded)}
        {has ? ': not the answer, but it takes this skill.' : ', as those do who lack this skill.'}
      </>
    ),
  ];
  return [
    ...(has ? sentences : sentences.reverse()),
    graded.length > 0 && (
      <>
        Scored {has ? 'high' : 'low'} on {idsOf(graded)} (<bdi>{graded[0].item.id}</bdi>:{' '}
        <Chosen option={graded[0].option!} />
        ).
      </>
    ),
    blank.length > 0 && `Left ${idsOf(blank)} blank.`,
  ].filter(Boolean);
}

function conflictText({ verdict, conflict }: SkillFinding): ComponentChild {
  if (conflict === 'explained')
    return <span class="muted">The score is low because the items missed need other skills too.</span>;
  return conflict && <Flag>The score is {verdict === '1' ? 'low' : 'high'} for this result: worth a second look.</Flag>;
}

/** `brief` keeps the most telling sentence. */
export function Evidence({ finding, brief }: { finding: SkillFinding; brief?: boolean }): JSX.Element {
  const { verdict, showing, lacking } = finding;
  const [pro, contra] = [sentencesFor(showing, true), sentencesFor(lacking, false)];
  const sentences = {
    '1': pro.length ? pro : ['Follows from the other answers.'],
    '0': contra.length ? contra : ['Follows from the other answers.'],
    '?': pro.length + contra.length ? [pro[0], contra[0]] : ['No answer bears on it.'],
    '-': ['With or without this skill, the same answers would be expected.'],
  }[verdict];
  const shown = [...(brief && verdict !== '?' ? sentences.slice(0, 1) : sentences), conflictText(finding)];
  return <>{shown.filter(Boolean).map((sentence) => [sentence, ' '])}</>;
}
