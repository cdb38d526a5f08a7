import type { LazyResult } from '../../../server/engine/analysis/result.js';
import { counted, figure } from '../../../server/engine/wording.js';
import { percent } from '../../report/words.js';
import { aligned, printable } from '../door.js';

const MOST_STUDENTS = 60;
const VERDICTS: Record<string, string> = { '1': 'yes', '0': 'no', '?': 'not sure', '-': 'not determined' };

export const fixed = (value: number | null, digits = 1): string => value?.toFixed(digits) ?? '–';

/** The class, the fit and (unless they went to a file) the students. */
export function fitText(result: LazyResult, withStudents: boolean): string {
  const { test, method, estimator, attributes, summary, fit, examinees, items, sampling } = result;
  const cohorts = summary.cohorts.filter(({ small }) => !small).slice(0, 8);
  const parts = [
    printable(
      `${test.title ?? result.inputs.test.path}\n${counted(examinees.length, 'student')}, ${counted(items.length, 'item')}, ${method}${estimator ? ` (${estimator})` : ''}\n`,
    ),
    aligned([
      [
        summary.occasion ?? '',
        'mastery',
        'yes',
        'no',
        'not sure',
        'not determined',
        ...cohorts.map(({ group, occasion }) => [group, occasion].filter(Boolean).join(' ')),
      ],
      ...summary.attributes.map(({ share, mastered, notYet, unsure, undetermined }, k) => [
        attributes[k],
        percent(share),
        ...[mastered, notYet, unsure, undetermined].map(figure),
        ...cohorts.map((cohort) => percent(cohort.attributes[k].share)),
      ]),
    ]),
  ];
  const convergence = result.inputs.calibration
    ? "Classified with the calibration's parameters."
    : (sampling?.verdict ?? (fit.converged ? 'Converged.' : 'Did NOT converge.'));
  if (estimator)
    parts.push(
      `${convergence}\n` +
        `Deviance ${fixed(fit.deviance)}, ${counted(fit.parameters ?? 0, 'parameter')} estimated, AIC ${fixed(fit.aic)}, BIC ${fixed(fit.bic)}, SRMSR ${fixed(fit.srmsr, 3)}` +
        `${sampling ? `, LOOIC ${fixed(fit.looic)}, PPP ${fixed(fit.ppp, 2)}` : ''}.\n` +
        `Profiles expected to be wholly right: ${percent(fit.accuracy?.profile ?? null)}.\n`,
    );
  if (!withStudents) return parts.join('\n');

  const shown = Array.from({ length: Math.min(examinees.length, MOST_STUDENTS) }, (_, i) => examinees.at(i)!);
  const rows = shown.map(({ id, name, occasion, answered, verdicts }) => [
    [id, name === id ? '' : name, occasion && `(${occasion})`].filter(Boolean).join(' '),
    figure(answered),
    ...verdicts.split('').map((verdict) => (answered ? VERDICTS[verdict] : '')),
  ]);
  parts.push(aligned([['student', 'answered', ...attributes], ...rows]));
  const more = examinees.length - shown.length;
  parts.push(
    `${more ? `And ${figure(more)} more. ` : ''}For the whole report add --out report.html, or .xlsx, .csv or .json.\n`,
  );
  return parts.join('\n');
}
