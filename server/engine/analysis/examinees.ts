import { NO_PROFILE, SEVERAL, type Classification } from '../estimation/classification.js';
import { UNUSUAL, type PersonFit } from '../evaluation/person-fit.js';
import { spellVerdicts, type Verdicts } from '../evaluation/verdicts.js';
import { toBits, type Mask } from '../qmatrix/mask.js';
import type { Matrix, Responses } from '../responses/coded.js';
import type { Examinee, LazyResult, Rows } from './result.js';

type Outcome = Pick<Examinee, 'profile' | 'mastery' | 'verdicts' | 'tied'>;

/** The same rows for a writer of very many, which need make only one of each kind. */
export interface Columns {
  /** Examinees of one kind have the same fields, and differ only in those given here. Below 0 for one of no kind. */
  kindOf(examinee: number): number;
  identity: [id: Rows<string>, name?: string[], group?: string[], occasion?: string[]];
  /** Fills `into` with `answered`, `distance` and `personFit` (NaN for null) of each examinee in a span. */
  figures(from: number, to: number, into: Float64Array): void;
  /** Writes `Examinee.answers`, a byte an item, and gives where they end. */
  spellAnswers(examinee: number, into: DataView, at: number): number;
}

const SPELLED_BYTES = 4096;
/** Outcomes with more ties than this are rare and large, and not worth keeping. */
const KEPT_TIES = 4;
const KEPT_OUTCOMES = 1 << 17;
const FLAGS: Examinee['flags'][] = [undefined, ['few-answers'], ['unusual'], ['few-answers', 'unusual']];

const rounded = (value: number, scale: number): number => Math.round(value * scale) / scale;

/** Up to four codes as letters. Adding "a" modulo 256 makes an absent item "_", and a blank "`", which is 50 past ".". */
const letters = (codes: number): number =>
  (((codes & 0x7f7f7f7f) + 0x61616161) ^ (codes & 0x80808080)) - ((codes >>> 7) & codes & 0x01010101) * 50;

function spell(codes: DataView, from: number, count: number, into: DataView, to: number): number {
  let at = 0;
  for (; at + 4 <= count; at += 4) into.setInt32(to + at, letters(codes.getInt32(from + at, true)), true);
  for (; at < count; at++) into.setUint8(to + at, letters(codes.getUint8(from + at)));
  return to + count;
}

/** `Examinee.answers`, spelled for a block of rows at a time. */
function speller(codes: DataView, { examinees, items }: Matrix): (examinee: number) => string {
  const rows = Math.ceil(SPELLED_BYTES / items);
  const block = new DataView(new ArrayBuffer(rows * items));
  const decoder = new TextDecoder();
  let first = -rows;
  let text = '';
  return (examinee) => {
    if (examinee < first || examinee >= first + rows) {
      first = examinee - (examinee % rows);
      spell(codes, first * items, Math.min(rows, examinees - first) * items, block, 0);
      text = decoder.decode(block);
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
): LazyResult['examinees'] {
  const { examinees: length, items, ids, names, groups, occasions } = responses;
  const { profiles, mastery, undetermined, mastered, notYet, nearest, probability } = classified;
  const codes = new DataView(responses.codes.buffer, responses.codes.byteOffset);
  const answersOf = speller(codes, responses);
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
      if (tied) shares.push(tied.reduce((holders, profile) => holders + ((profile >> k) & 1), 0) / tied.length);
      else shares.push((undetermined[i] >> k) & 1 ? null : rounded(mastery[i * attributes + k], 1e4));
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

  /** An index into `FLAGS`. */
  function flagsOf(i: number, { answered, absent, lz }: PersonFit): number {
    const few = answered[i] > 0 && (2 * answered[i] < items - absent[i] || answered[i] < Math.min(attributes, items));
    return (few ? 1 : 0) + (lz[i] < UNUSUAL ? 2 : 0);
  }

  function columnsOf({ distances, rivals }: NonNullable<typeof nearest>): Columns {
    const judged = judge();
    function kindOf(i: number): number {
      if (profiles[i] === NO_PROFILE || rivals[i] === SEVERAL) return -1;
      const fields = (names?.[i] ? 1 : 0) + (groups?.[i] ? 2 : 0) + (occasions?.[i] ? 4 : 0);
      return (rivals[i] * (1 << attributes) + profiles[i]) * 32 + 8 * flagsOf(i, judged) + fields;
    }
    function figures(from: number, to: number, into: Float64Array): void {
      for (let i = from, at = 0; i < to; i++, at += 3) {
        into[at] = judged.answered[i];
        into[at + 1] = distances[i];
        into[at + 2] = rounded(judged.lz[i], 100);
      }
    }
    return {
      kindOf,
      identity: [ids, names, groups, occasions],
      figures,
      spellAnswers: (i, into, at) => spell(codes, i * items, items, into, at),
    };
  }

  function row(i: number): Examinee {
    const persons = judge();
    const answered = persons.answered[i];
    const outcome = sharedOutcome(i);
    const lz = persons.lz[i];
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
      flags: FLAGS[flagsOf(i, persons)]?.slice(),
    };
  }

  return {
    length,
    columns: nearest && (() => columnsOf(nearest)),
    at: (i) => (i >= -length && i < length ? row(i < 0 ? length + i : i) : undefined),
    *[Symbol.iterator]() {
      for (let i = 0; i < length; i++) yield row(i);
    },
  };
}
