import { NO_PROFILE, type Classification } from '../estimation/classification.js';
import { membersOf } from '../qmatrix/mask.js';
import { counted, figure, listed } from '../wording.js';
import type { FitResult, ItemResult } from './result.js';

const FEW_STUDENTS = 20;

/** What the data or the design leave unsaid, and so the reason for each figure that is null. */
export function cautions(
  {
    method,
    attributes,
    completeness,
    items,
    fit,
    sampling,
  }: Pick<FitResult, 'method' | 'attributes' | 'completeness' | 'items' | 'fit' | 'sampling'>,
  { profiles, undetermined }: Classification,
  unjudged: number,
): string[] {
  let silent = 0;
  let affected = 0;
  let hidden = 0;
  for (let i = 0; i < profiles.length; i++)
    if (profiles[i] === NO_PROFILE) silent++;
    else if (undetermined[i]) {
      affected++;
      hidden |= undetermined[i];
    }

  const notes: string[] = [];
  function about(concerns: (item: ItemResult) => boolean, note: (ids: string) => string): void {
    const ids = items.filter(concerns).map(({ id }) => id);
    if (ids.length) notes.push(note(listed(ids)));
  }
  const unknown = `${listed(membersOf(hidden).map((k) => attributes[k]))} cannot be determined for ${counted(affected, 'student')}`;
  if (!completeness.complete)
    notes.push(
      `Under ${method} this test tells only ${figure(completeness.distinct)} of its ${figure(completeness.profiles)} profiles apart${affected ? `, so ${unknown}` : ''}.`,
    );
  else if (affected) notes.push(`From the items that they answered, ${unknown}.`);
  if (silent)
    notes.push(`${counted(silent, 'student')} answered nothing, and ${silent === 1 ? 'has' : 'have'} no profile.`);
  if (unjudged)
    notes.push(
      `There is no person fit for ${counted(unjudged, 'student')}: on the items that they answered, every possible score was as likely as another.`,
    );
  about(
    (item) => !item.answered,
    (ids) => `Nobody answered ${ids}, so there is no difficulty, discrimination or fit to give.`,
  );
  about(
    (item) => item.difficulty === 1,
    (ids) => `Everybody got ${ids} right. Such an item tells no students apart, and has no discrimination.`,
  );
  about(
    (item) => item.difficulty === 0,
    (ids) =>
      `Nobody got ${ids} right. Such an item has no discrimination${profiles.length - silent < FEW_STUDENTS ? '' : ': check its key'}.`,
  );
  about(
    (item) => item.discrimination === null && item.difficulty !== null && item.difficulty % 1 !== 0,
    (ids) => `Too few students, or scores too alike, give ${ids} no discrimination.`,
  );
  const patterns = items.reduce(
    (product, { kind, options }) => product * (kind === 'choice' && fit.data === 'right/wrong' ? 2 : options.length),
    1,
  );
  if (fit.parameters && fit.parameters >= patterns - 1)
    notes.push(
      `The model has ${counted(fit.parameters, 'parameter')} for ${figure(patterns)} possible answer patterns, so no degrees of freedom: its fit says nothing, and other estimates may fit as well.`,
    );
  if (fit.parameters && profiles.length - silent < FEW_STUDENTS)
    notes.push(
      `With ${counted(profiles.length - silent, 'student')} the estimates of the items say little. A calibration from a larger class would serve better.`,
    );
  if (!fit.converged && !sampling) notes.push('The fit did not converge, so its figures may be off.');
  return notes;
}
