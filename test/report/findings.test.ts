import { expect, test } from 'vitest';
import { concernsOn } from '../../client/report/findings/item.js';
import { methodParagraph } from '../../client/report/findings/method.js';
import { answersOf, counting, misconceptionFinder, skillFinding } from '../../client/report/findings/student.js';
import { tallies, teachingGroups } from '../../client/report/findings/teaching.js';
import { fit } from '../../server/engine/index.js';
import { CLASS, TEST } from './school.js';

const result = fit(TEST, CLASS);
const [SUBTRACT, BORROW, SIMPLIFY] = [0, 1, 2];
const findingOf = (student, skill: number, of = result) =>
  skillFinding(student, skill, counting(of, answersOf(of, student)));
const ids = (answers) => answers.map(({ item }) => item.id);

test('a coded distractor is evidence for the skills that it has, and against those that it lacks', () => {
  const student = result.examinees[1];
  expect(student.verdicts).toBe('100');
  expect(findingOf(student, BORROW).subscore).toMatchObject({ points: 1, most: 5 });
  expect(ids(findingOf(student, BORROW).lacking)).toEqual(['B1', 'B2', 'B3', 'B4']);
  expect(ids(findingOf(student, SUBTRACT).showing)).toEqual(['S1', 'S2', 'B1', 'B2', 'B3', 'B4', 'B5']);
});

test('a subscore that points the other way is flagged, unless another skill explains it', () => {
  const [perfect, flipper, weak] = result.examinees;
  expect(findingOf(flipper, SUBTRACT)).toMatchObject({ subscore: { points: 3, most: 7 }, conflict: 'explained' });
  expect(findingOf({ ...perfect, verdicts: '110' }, SIMPLIFY).conflict).toBe('contradicts');
  expect(findingOf({ ...weak, verdicts: '001' }, SIMPLIFY).conflict).toBe('contradicts');
  expect(findingOf(perfect, SIMPLIFY).conflict).toBeUndefined();
  expect(findingOf(weak, SIMPLIFY).conflict).toBeUndefined();
});

test('a blank enters a subscore only where the test counts it as wrong', () => {
  const strict = fit(`blanks wrong\n${TEST}`, CLASS);
  expect(findingOf(result.examinees[5], SUBTRACT).subscore).toMatchObject({ points: 1, most: 2 });
  expect(findingOf(strict.examinees[5], SUBTRACT, strict).subscore).toMatchObject({ points: 1, most: 7 });
});

test('a scale gives points by the rank of the category', () => {
  const scaled = fit('attribute a\nscale s 3 2 1 0\nitem A on s needs a\nitem B on s needs a', 'id,A,B\nx,0,2\ny,3,3');
  expect(findingOf(scaled.examinees[0], 0, scaled).subscore).toEqual({ points: 4, most: 6, graded: true });
});

test('a misconception is counted against the chances that were answered', () => {
  const find = misconceptionFinder(result);
  expect(find(result.examinees[1])).toMatchObject([{ shown: ['B1', 'B2', 'B3', 'B4'], chances: 5, repeated: true }]);
  expect(find(result.examinees[5])).toMatchObject([{ shown: ['B5'], chances: 1, repeated: false }]);
});

test('teaching groups respect prerequisites, and agree with the summary', () => {
  const groups = teachingGroups(result.test, result.examinees, [...result.examinees.keys()]);
  expect(groups[BORROW]).toMatchObject({ mastered: [0, 3], ready: [1, 5], later: [2] });
  expect(groups[SIMPLIFY]).toMatchObject({ mastered: [0], ready: [1, 2], unsure: [3, 5] });
  expect(groups.map(({ ready }) => ready.length)).toEqual(result.summary.attributes.map(({ ready }) => ready));
  const { profiles, misconceptions } = result.summary;
  expect(tallies(result, result.examinees)).toEqual({ profiles, misconceptions });
});

test('an item is not accused on the word of a few students', () => {
  const briefly = (changes) => concernsOn({ ...result.items[0], ...changes }).map(({ brief }) => brief);
  expect(briefly({ answered: 25, discrimination: -0.02 })).toEqual([]);
  expect(briefly({ answered: 500, discrimination: 0.02 })).toEqual(['tells little']);
  expect(briefly({ answered: 500, discrimination: -0.2 })).toEqual(['works backwards']);
  expect(briefly({ answered: 8, discrimination: -0.6, rmsd: 0.2 })).toEqual([]);
  expect(briefly({ answered: 500, discrimination: 0.4, rmsd: 0.2 })).toEqual(['fits poorly']);
});

test('the method paragraph says what was run, and does not hide a fit that stopped early', () => {
  expect(methodParagraph(result)).toMatch(
    /5 examinees.* 9 items.*Another 1 answered no item.*6 permitted profiles.*MC-NPC/,
  );
  const stopped = methodParagraph(fit(TEST, CLASS, { method: 'mc-dina', estimator: 'ml', maxIterations: 1, seed: 7 }));
  expect(stopped).toMatch(/MC-DINA.*marginal maximum likelihood.*seed 7.*did not converge/);
  expect(stopped).not.toMatch(/undefined|NaN|null|\(\)/);
});
