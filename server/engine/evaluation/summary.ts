import type { AttributeSummary, Cohort, Summary } from '../analysis/result.js';
import { NO_PROFILE, type Classification } from '../estimation/classification.js';
import { closure } from '../qmatrix/profiles.js';
import { analysedItems, type Test } from '../qmatrix/test.js';
import { NOT_KEY, type Responses } from '../responses/coded.js';
import { figure } from '../wording.js';
import { spellVerdicts, type Verdicts } from './verdicts.js';

/** Fewer students than this make no fair comparison, and could be told from the figures. */
export const SMALL_GROUP = 10;
const MOST_COHORTS = 200;
const COMMON_PROFILES = 12;

interface Classified extends Classification, Verdicts {}

/** Occasions are never pooled: the class's own figures are those of the last one. */
export function summarise(
  test: Test,
  responses: Responses,
  classified: Classified,
): { summary: Summary; warnings: string[] } {
  const everybody = new Int32Array(responses.examinees).map((_, i) => i);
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
  const answered = (members: Int32Array): Int32Array => members.filter((i) => classified.profiles[i] !== NO_PROFILE);
  const students = answered(latest);

  function cohortOf({ label, members }: (typeof cohorts)[number]): Cohort {
    const own = answered(members);
    if ('group' in label && own.length < SMALL_GROUP)
      return { ...label, students: own.length, small: true, attributes: [] };
    return { ...label, students: own.length, attributes: attributesOf(test, classified, own) };
  }
  return {
    summary: {
      occasion: occasion || undefined,
      students: students.length,
      silent: latest.length - students.length,
      attributes: attributesOf(test, classified, students),
      profiles: commonProfiles(classified, students, test.attributes.length),
      cohorts: cohorts.filter((cohort) => largest.has(cohort)).map(cohortOf),
      misconceptions: test.misconceptions.map(({ name }) => countMisconception(test, name, responses, students)),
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

function attributesOf({ attributes }: Test, classified: Classified, members: Int32Array): AttributeSummary[] {
  return attributes.map(({ requires }, k) => {
    const prerequisites = closure(requires, attributes);
    let [mastered, notYet, undetermined, ready, total] = [0, 0, 0, 0, 0];
    for (let m = 0; m < members.length; m++) {
      const i = members[m];
      const lacks = (classified.notYet[i] >> k) & 1;
      mastered += (classified.mastered[i] >> k) & 1;
      notYet += lacks;
      ready += lacks & +!(prerequisites & ~classified.mastered[i]);
      if ((classified.undetermined[i] >> k) & 1) undetermined++;
      else total += classified.mastery[i * attributes.length + k];
    }
    const known = members.length - undetermined;
    // Those for whom the test can tell are no random sample, so the interval lets the others go either way.
    const share = known && known >= undetermined ? total / known : null;
    const [low, high] = wilson(share ?? 0, known);
    const interval: AttributeSummary['interval'] =
      share === null ? null : [(low * known) / members.length, (high * known + undetermined) / members.length];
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

function commonProfiles(
  { mastered, notYet, undetermined }: Classified,
  members: Int32Array,
  attributes: number,
): Summary['profiles'] {
  // Two bits an attribute tell the four verdicts apart.
  const seen = new Map<number, { first: number; count: number }>();
  for (let m = 0; m < members.length; m++) {
    const i = members[m];
    const key = (mastered[i] | undetermined[i]) * (1 << attributes) + (notYet[i] | undetermined[i]);
    const entry = seen.get(key);
    if (entry) entry.count++;
    else seen.set(key, { first: i, count: 1 });
  }
  return [...seen.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, COMMON_PROFILES)
    .map(({ first, count }) => ({
      verdicts: spellVerdicts(mastered[first], notYet[first], undetermined[first], attributes),
      count,
    }));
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
