import { NO_PROFILE, type Classification } from '../estimation/classification.js';
import { UNUSUAL } from '../evaluation/person-fit.js';
import { spellVerdicts, type Verdicts } from '../evaluation/verdicts.js';
import { toBits, type Mask } from '../qmatrix/mask.js';
import { ABSENT, BLANK, type Responses } from '../responses/coded.js';
import type { Examinee, Rows } from './result.js';

type Outcome = Pick<Examinee, 'profile' | 'mastery' | 'verdicts' | 'tied'>;

const SPELLING = new Uint8Array(256).map((_, code) => (code === BLANK ? 46 : code === ABSENT ? 95 : 97 + code));
/** Outcomes with more ties than this are rare and large, and not worth keeping. */
const KEPT_TIES = 4;
const KEPT_OUTCOMES = 1 << 17;

const rounded = (value: number, scale: number): number => Math.round(value * scale) / scale;

/** The columns of a classification as rows, made when asked for: a million of them as objects would not fit. */
export function examineeRows(
  responses: Responses,
  classified: Classification & Verdicts,
  personFit: (examinee: number) => number | null,
  attributes: number,
): Rows<Examinee> {
  const { examinees: length, items, codes, ids, names, groups, occasions } = responses;
  const { profiles, mastery, undetermined, mastered, notYet, nearest, probability } = classified;
  const letters = Array.from({ length: items }, () => 0);
  const spelled = new Map<Mask, string>();
  const shared = new Map<Mask | string, Outcome>();
  const silent: Outcome = {
    profile: null,
    mastery: Array.from({ length: attributes }, () => null),
    verdicts: '?'.repeat(attributes),
    tied: nearest && [],
  };

  function bits(profile: Mask): string {
    if (!spelled.has(profile)) spelled.set(profile, toBits(profile, attributes));
    return spelled.get(profile)!;
  }

  function outcomeOf(i: number, tied?: readonly Mask[]): Outcome {
    const shares: Outcome['mastery'] = [];
    for (let k = 0; k < attributes; k++) {
      const share = mastery[i * attributes + k];
      if (tied) shares.push(rounded(share, tied.length));
      else shares.push((undetermined[i] >> k) & 1 ? null : rounded(share, 1e4));
    }
    const verdicts = spellVerdicts(mastered[i], notYet[i], undetermined[i], attributes);
    return { profile: bits(profiles[i]), mastery: shares, verdicts, tied: tied?.map(bits) };
  }

  function sharedOutcome(i: number): Outcome {
    if (profiles[i] === NO_PROFILE) return silent;
    const tied = nearest?.tied(i);
    if (!tied || tied.length > KEPT_TIES) return outcomeOf(i, tied);
    const key = tied.length === 1 ? tied[0] : tied.join();
    const known = shared.get(key);
    if (known) return known;
    const outcome = outcomeOf(i, tied);
    if (shared.size < KEPT_OUTCOMES) shared.set(key, outcome);
    return outcome;
  }

  function row(i: number): Examinee {
    let answered = 0;
    let given = 0;
    for (let j = 0; j < items; j++) {
      const code = codes[i * items + j];
      letters[j] = SPELLING[code];
      if (code < ABSENT) answered++;
      if (code !== ABSENT) given++;
    }
    const outcome = sharedOutcome(i);
    const few = answered > 0 && (2 * answered < given || answered < Math.min(attributes, items));
    const lz = personFit(i);
    const unusual = lz !== null && lz < UNUSUAL;
    return {
      id: ids[i],
      name: names?.[i] || undefined,
      group: groups?.[i] || undefined,
      occasion: occasions?.[i] || undefined,
      answered,
      answers: String.fromCharCode.apply(null, letters),
      profile: outcome.profile,
      mastery: outcome.mastery,
      verdicts: outcome.verdicts,
      probability: probability && answered ? rounded(probability[i], 1e4) : undefined,
      distance: nearest && (answered ? nearest.distances[i] : null),
      tied: outcome.tied,
      personFit: lz && rounded(lz, 100),
      flags:
        few || unusual
          ? [...(few ? ['few-answers' as const] : []), ...(unusual ? ['unusual' as const] : [])]
          : undefined,
    };
  }

  return {
    length,
    at: (i) => (i >= -length && i < length ? row(i < 0 ? length + i : i) : undefined),
    *[Symbol.iterator]() {
      for (let i = 0; i < length; i++) yield row(i);
    },
  };
}
