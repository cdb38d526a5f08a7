import { spreadRows } from '../estimation/spread.js';
import { quietly, type Context } from '../numeric/threads.js';
import { analysedItems, labelsOf, type Item, type Test } from '../qmatrix/test.js';
import { evidenceOf, type Responses } from '../responses/coded.js';
import { vectorsOf } from '../review/alternatives.js';
import type { Review } from '../review/result.js';
import { LEAST_STUDENTS, searchCodings } from '../review/search.js';
import { suggestionsFor } from '../review/suggestions.js';
import { counted, figure, listed } from '../wording.js';
import { estimate, requireWorkable } from './estimate.js';
import { inputsOf, noticesOf, type Provenance } from './fit.js';

/** More students than this add time and next to nothing else. */
const MOST_STUDENTS = 20_000;
const ENOUGH_STUDENTS = 200;

/** Weighs each option's coding, and each key, against the responses. */
export function reviewResponses(
  whole: Test,
  responses: Responses,
  provenance: Provenance,
  context: Context = quietly,
): Review {
  requireWorkable(whole, {});
  const test = { ...whole, items: analysedItems(whole) };
  const items = test.items.map((item, j) => {
    const options = labelsOf(item).map((label) => ({ label, count: 0 }));
    for (let at = j; at < responses.examinees * responses.items; at += responses.items)
      if (responses.codes[at] < options.length) options[responses.codes[at]].count++;
    return { id: item.id, answered: options.reduce((sum, { count }) => sum + count, 0), options };
  });
  const { students, matrix } = spreadRows(responses, MOST_STUDENTS);
  const thin = items.filter(({ answered }) => answered < LEAST_STUDENTS).map(({ id }) => id);
  const review: Review = {
    format: 1,
    kind: 'review',
    title: test.title,
    inputs: inputsOf(responses, provenance),
    attributes: test.attributes.map(({ name }) => name),
    students,
    conclusive: thin.length < items.length,
    verdict: `There are too few students to tell: an item needs ${LEAST_STUDENTS} answers, and ${ENOUGH_STUDENTS} show most faults.`,
    suggestions: [],
    reclassified: 0,
    items,
    warnings: noticesOf(responses),
  };
  if (!review.conclusive) return { ...review, warnings: [...review.warnings, review.verdict] };

  const { rekeyed, corrected, caseOf } = searchCodings(test, matrix, context);
  const changed = [...items.keys()].filter(
    (j) => rekeyed[j] !== test.items[j] || vectorsOf(corrected[j]).join() !== vectorsOf(rekeyed[j]).join(),
  );
  if (changed.length) {
    context.progress({ message: 'Reclassifying' });
    const evidence = evidenceOf(test, responses);
    const classify = (coded: Item[]): Int32Array =>
      estimate({ ...test, items: coded }, evidence, {}, context).classification.profiles;
    const before = classify(test.items);
    const moved = (coded: Item[]): number =>
      classify(coded).reduce((count, profile, i) => count + +(profile !== before[i]), 0);
    review.reclassified = moved(corrected);
    review.suggestions = changed
      .map((j) =>
        suggestionsFor([test.items[j], rekeyed[j], corrected[j]], caseOf(j), moved(test.items.with(j, corrected[j]))),
      )
      .sort((a, b) => b[0].evidence.logBayesFactor - a[0].evidence.logBayesFactor)
      .flat();
  }
  review.verdict = changed.length
    ? `The responses disagree with the coding of ${counted(changed.length, 'item')}. Correcting ${changed.length > 1 ? 'them' : 'it'} would give ${counted(review.reclassified, 'student')} another profile.`
    : 'The responses show no fault in the coding or the keys.';
  if (thin.length) review.warnings.push(`Too few students answered ${listed(thin)} to tell.`);
  if (students < ENOUGH_STUDENTS)
    review.warnings.push(`With ${students} students only gross faults show. ${ENOUGH_STUDENTS} show most.`);
  if (students > MOST_STUDENTS)
    review.warnings.push(`The codings were weighed on ${figure(MOST_STUDENTS)} evenly spaced students.`);
  return review;
}
