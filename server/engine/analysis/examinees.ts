import { NO_PROFILE, type Classification } from '../estimation/classification.js';
import { UNUSUAL, type PersonFit } from '../evaluation/person-fit.js';
import { spellVerdicts, type Verdicts } from '../evaluation/verdicts.js';
import { toBits, type Mask } from '../qmatrix/mask.js';
import type { Matrix, Responses } from '../responses/coded.js';
import type { Examinee, Rows } from './result.js';

type Outcome = Pick<Examinee, 'profile' | 'mastery' | 'verdicts' | 'tied'>;

const SPELLED_BYTES = 4096;
/** Outcomes with more ties than this are rare and large, and not worth keeping. */
const KEPT_TIES = 4;
const KEPT_OUTCOMES = 1 << 17;

const rounded = (value: number, scale: number): number => Math.round(value * scale) / scale;

/** `Examinee.answers`, spelled for a block of rows at a time, and four codes to a step. */
function speller({ items, codes }: Matrix): (examinee: number) => string {
  const rows = Math.ceil(SPELLED_BYTES / items);
  const words = new Int32Array(Math.ceil((rows * items) / 4));
  const bytes = new Uint8Array(words.buffer);
  const decoder = new TextDecoder();
  let first = -rows;
  let text = '';
  return (examinee) => {
    if (examinee < first || examinee >= first + rows) {
      first = examinee - (examinee % rows);
      bytes.fill(0).set(codes.subarray(first * items, (first + rows) * items));
      // Adding "a" to each byte, modulo 256, makes an absent item "_" and a blank "`".
      for (let w = 0; w < words.length; w++)
        words[w] = ((words[w] & 0x7f7f7f7f) + 0x61616161) ^ (words[w] & 0x80808080);
      text = decoder.decode(bytes).replaceAll('`', '.');
    }
    return text.slice((examinee - first) * items, (examinee - first + 1) * items);
  };
}

/** The columns of a classification as rows, made when asked for: a million of them as objects would not fit. */
export function examineeRows(
  responses: Responses,
  classified: Classification & Verdicts,
  judge: () => PersonFit,
  attributes: number,
): Rows<Examinee> {
  const { examinees: length, items, ids, names, groups, occasions } = responses;
  const { profiles, mastery, undetermined, mastered, notYet, nearest, probability } = classified;
  const answersOf = speller(responses);
  let persons: PersonFit | undefined;
  const spelled = new Map<Mask, string>();
  const shared = new Map<number | string, Outcome>();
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
    const key = tied.length > 2 ? tied.join() : tied[0] * (1 << attributes) + tied[tied.length - 1];
    const known = shared.get(key);
    if (known) return known;
    const outcome = outcomeOf(i, tied);
    if (shared.size < KEPT_OUTCOMES) shared.set(key, outcome);
    return outcome;
  }

  function row(i: number): Examinee {
    persons ??= judge();
    const answered = persons.answered[i];
    const given = items - persons.absent[i];
    const outcome = sharedOutcome(i);
    const few = answered > 0 && (2 * answered < given || answered < Math.min(attributes, items));
    const lz = persons.lz[i];
    const unusual = lz < UNUSUAL;
    return {
      id: ids.at(i)!,
      name: names?.[i] || undefined,
      group: groups?.[i] || undefined,
      occasion: occasions?.[i] || undefined,
      answered,
      answers: answersOf(i),
      profile: outcome.profile,
      mastery: outcome.mastery,
      verdicts: outcome.verdicts,
      probability: probability && answered ? rounded(probability[i], 1e4) : undefined,
      distance: nearest && (answered ? nearest.distances[i] : null),
      tied: outcome.tied,
      personFit: Number.isNaN(lz) ? null : rounded(lz, 100),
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
