import type { AttributeSummary, Cohort, Summary } from '../analysis/result.js';
import { masteryAt, NO_PROFILE, type Classification } from '../estimation/classification.js';
import { contains, membersOf, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import { analysedItems, type Test } from '../qmatrix/test.js';
import { NOT_KEY, type Responses } from '../responses/coded.js';
import { figure } from '../wording.js';
import { spellVerdicts, type Verdicts } from './verdicts.js';

/** Fewer students than this make no fair comparison, and could be told from the figures. */
const SMALL_GROUP = 10;
const MOST_COHORTS = 200;
const COMMON_PROFILES = 12;

interface Classified extends Classification, Verdicts {}

/** Occasions are never pooled: the class's own figures are those of the last one. */
export function summarise(
  test: Test,
  responses: Responses,
  classified: Classified,
): { summary: Summary; warnings: string[] } {
  const everybody = new Int32Array(responses.examinees);
  for (let i = 0; i < everybody.length; i++) everybody[i] = i;
  const occasions = responses.occasions ? split(everybody, responses.occasions) : [['', everybody] as const];
  const cohorts = occasions.flatMap(([name, members]) => {
    const occasion = name || undefined;
    const groups = responses.groups ? split(members, responses.groups).filter(([group]) => group) : [];
    return [
      ...(occasions.length > 1 ? [{ label: { occasion }, members }] : []),
      ...groups.map(([group, own]) => ({ label: { group, occasion }, members: own })),
    ];
  });
  const largest = new Set(cohorts.toSorted((a, b) => b.members.length - a.members.length).slice(0, MOST_COHORTS));
  const [occasion, latest] = occasions.at(-1)!;
  const { length: attributes } = test.attributes;
  const whole = census(classified, latest, attributes);

  function cohortOf({ label, members }: (typeof cohorts)[number]): Cohort {
    const own = census(classified, members, attributes);
    if ('group' in label && own.students < SMALL_GROUP)
      return { ...label, students: own.students, small: true, attributes: [] };
    return { ...label, students: own.students, attributes: attributesOf(test, own) };
  }
  return {
    summary: {
      occasion: occasion || undefined,
      students: whole.students,
      silent: latest.length - whole.students,
      attributes: attributesOf(test, whole),
      profiles: whole.patterns
        .toSorted((a, b) => b.count - a.count)
        .slice(0, COMMON_PROFILES)
        .map(({ mastered, notYet, undetermined, count }) => ({
          verdicts: spellVerdicts(mastered, notYet, undetermined, attributes),
          count,
        })),
      cohorts: cohorts.filter((cohort) => largest.has(cohort)).map(cohortOf),
      misconceptions: test.misconceptions.map(({ name }) => countMisconception(test, name, responses, latest)),
    },
    warnings:
      cohorts.length > MOST_COHORTS
        ? [`Only the ${MOST_COHORTS} largest of the ${figure(cohorts.length)} groups are summarised.`]
        : [],
  };
}

function split(members: Int32Array, labels: readonly string[]): (readonly [string, Int32Array])[] {
  const parts = new Map<string, number[]>();
  for (const i of members) {
    if (!parts.has(labels[i])) parts.set(labels[i], []);
    parts.get(labels[i])!.push(i);
  }
  return [...parts].map(([label, part]) => [label, Int32Array.from(part)]);
}

/** The students of a cohort who have one pattern of verdicts. */
interface Pattern {
  mastered: Mask;
  notYet: Mask;
  undetermined: Mask;
  count: number;
}

interface Census {
  students: number;
  patterns: Pattern[];
  totals: Float64Array;
}

/** One pass over a cohort: its patterns of verdicts, and the sum of each attribute's mastery where it is determined. */
function census(classified: Classified, members: Int32Array, attributes: number): Census {
  const { profiles, mastered, notYet, undetermined, mastery, nearest } = classified;
  const patterns = new Map<number, Pattern>();
  const totals = new Float64Array(attributes);
  let students = 0;
  for (let m = 0; m < members.length; m++) {
    const i = members[m];
    if (profiles[i] === NO_PROFILE) continue;
    students++;
    const hidden = undetermined[i];
    // Two bits an attribute tell the four verdicts apart.
    const key = (mastered[i] | hidden) * (1 << attributes) + (notYet[i] | hidden);
    const pattern = patterns.get(key);
    if (pattern) pattern.count++;
    else patterns.set(key, { mastered: mastered[i], notYet: notYet[i], undetermined: hidden, count: 1 });
    // A verdict of the nearest profiles is a mastery of exactly 0 or 1, which the patterns count.
    const added = ((1 << attributes) - 1) & ~(nearest ? hidden | mastered[i] | notYet[i] : hidden);
    const at = added && masteryAt(classified, i, attributes);
    for (let k = 0; added >> k; k++) if ((added >> k) & 1) totals[k] += mastery[at + k];
  }
  if (nearest)
    for (const pattern of patterns.values()) for (const k of membersOf(pattern.mastered)) totals[k] += pattern.count;
  return { students, patterns: [...patterns.values()], totals };
}

function attributesOf({ attributes }: Test, { students, patterns, totals }: Census): AttributeSummary[] {
  const count = (has: (pattern: Pattern) => unknown): number =>
    patterns.reduce((sum, pattern) => (has(pattern) ? sum + pattern.count : sum), 0);
  return attributes.map(({ requires }, k) => {
    const prerequisites = closure(requires, attributes);
    const [mastered, notYet, undetermined] = (['mastered', 'notYet', 'undetermined'] as const).map((verdict) =>
      count((pattern) => (pattern[verdict] >> k) & 1),
    );
    const ready = count((pattern) => (pattern.notYet >> k) & 1 && contains(pattern.mastered, prerequisites));
    const known = students - undetermined;
    // Those for whom the test can tell are no random sample, so the interval lets the others go either way.
    const share = known && known >= undetermined ? totals[k] / known : null;
    const [low, high] = wilson(share ?? 0, known);
    const interval: AttributeSummary['interval'] =
      share === null ? null : [(low * known) / students, (high * known + undetermined) / students];
    return { mastered, notYet, unsure: known - mastered - notYet, undetermined, share, interval, ready };
  });
}

/** Wilson's 95% interval for a share. */
function wilson(share: number, n: number): [number, number] {
  const z2 = 1.96 ** 2;
  const centre = (n * share + z2 / 2) / (n + z2);
  const half = Math.sqrt(z2 * (n * share * (1 - share) + z2 / 4)) / (n + z2);
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}

function countMisconception(
  test: Test,
  name: string,
  { items, codes }: Responses,
  members: Int32Array,
): Summary['misconceptions'][number] {
  const showing = analysedItems(test)
    .map((item, j) => ({
      j,
      options:
        item.kind === 'choice'
          ? item.options.reduce((mask, option, h) => mask | (+option.shows.includes(name) << h), 0)
          : 0,
    }))
    .filter(({ options }) => options);
  const found = { name, chosen: 0, chances: 0, students: 0, repeated: 0 };
  for (let m = 0; m < members.length; m++) {
    let chosen = 0;
    let chances = 0;
    for (const { j, options } of showing) {
      const code = codes[members[m] * items + j];
      if (code >= NOT_KEY) continue;
      chances++;
      chosen += (options >> code) & 1;
    }
    found.chosen += chosen;
    found.chances += chances;
    if (chosen) found.students++;
    if (chosen > 1 && 2 * chosen >= chances) found.repeated++;
  }
  return found;
}
