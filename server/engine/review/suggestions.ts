import { sum } from '../lists.js';
import { byMatch } from '../models/groups.js';
import { describeLevel } from '../qmatrix/describe.js';
import { codingOf, type Coding } from '../qmatrix/levels.js';
import { toBits, type Mask } from '../qmatrix/mask.js';
import { labelsOf, namesIn, type Item } from '../qmatrix/test.js';
import { figure, listed } from '../wording.js';
import { vectorsOf } from './alternatives.js';
import { scoresOf, type Case } from './judge.js';
import type { Suggestion } from './result.js';

const percent = (share: number): string => `${Math.round(100 * share) || 0}%`;
/** The steps from an item as written to the item as corrected: the key first, then each vector. */
export function suggestionsFor([written, rekeyed, corrected]: Item[], found: Case, reclassified: number): Suggestion[] {
  const { attributes } = found.test;
  const labels = labelsOf(written);
  const { best, counts } = scoresOf(corrected, found);
  const coding = codingOf(corrected);
  const names = (vector: Mask): string => listed(namesIn(vector, attributes));
  const common = (summary: string): Pick<Suggestion, 'item' | 'line' | 'evidence' | 'reclassified'> => ({
    item: written.id,
    line: written.line,
    evidence: { summary, logBayesFactor: best - scoresOf(written, found).best, students: found.sample.answers.length },
    reclassified,
  });

  function whoHas(own: Coding, level: number): string {
    const matching = found.habit.exact ? byMatch(own, attributes) : undefined;
    return matching?.groups[matching.levels.indexOf(level)] ?? describeLevel(own, level, attributes);
  }

  /** How often a group, and everybody else, chose an option. */
  function contrast(level: number, option: number, verb = `chose ${labels[option]}`): string {
    const group = counts.subarray(level * labels.length, (level + 1) * labels.length);
    const chosen = sum(counts.filter((_, at) => at % labels.length === option));
    const others = sum(counts) - sum(group);
    const students = figure(Math.round(sum(group) / found.sample.weight));
    const rest = others >= 1 ? `; of the others, ${percent((chosen - group[option]) / others)}` : '';
    return `Of about ${students} students with ${whoHas(coding, level)}, ${percent(group[option] / sum(group))} ${verb}${rest}.`;
  }

  const suggestions: Suggestion[] = [];
  if (rekeyed !== written) {
    const [was, option] = [written, rekeyed].map((item) => codingOf(item).levels.indexOf(codingOf(item).top));
    suggestions.push({
      kind: 'key',
      option: labels[option],
      was: labels[was],
      message: `The key of ${written.id} may be ${labels[option]}, not ${labels[was]}.`,
      ...common(`${contrast(coding.top, option)} ${labels[was]} does not draw them more than it draws the others.`),
    });
  }

  const before = vectorsOf(rekeyed);
  vectorsOf(corrected).forEach((vector, h) => {
    if (vector === before[h]) return;
    const change = {
      kind: 'recode' as const,
      vector: toBits(vector, attributes.length),
      was: toBits(before[h], attributes.length),
    };
    const instead = before[h] ? `, not ${names(before[h])}` : ', and is now uncoded';
    if (corrected.kind === 'scored') {
      const message = `${written.id} may need ${names(vector)}${instead}.`;
      suggestions.push({
        ...change,
        message,
        ...common(contrast(coding.top, labels.length - 1, `scored ${labels.at(-1)}`)),
      });
    } else if (vector) {
      const message = `Option ${labels[h]} of ${written.id} may stand for ${names(vector)}${instead}.`;
      suggestions.push({ ...change, option: labels[h], message, ...common(contrast(coding.levels[h], h)) });
    } else {
      const old = codingOf(rekeyed);
      const group = scoresOf(rekeyed, found)
        .counts.subarray(old.levels[h] * labels.length)
        .subarray(0, labels.length);
      const summary = `Only ${percent(group[h] / sum(group))} of the students with ${whoHas(old, old.levels[h])} chose ${labels[h]}.`;
      const message = `Option ${labels[h]} of ${written.id} may be better uncoded: it does not stand for ${names(before[h])}.`;
      suggestions.push({ ...change, option: labels[h], message, ...common(summary) });
    }
  });
  return suggestions;
}
