import { sum } from '../lists.js';
import { METHODS, type FitSettings } from '../analysis/settings.js';
import { LIMITS } from '../limits.js';
import { listed } from '../wording.js';

/** A number, or `low..high` to draw one uniformly. */
export type Range = number | string;

/** One cell of a study, under the names of the study file. */
export interface Conditions {
  examinees: number;
  test: string;
  attributes?: number;
  items?: number;
  options?: number;
  model: string;
  'hit-rate'?: Range;
  profiles: 'uniform' | 'correlated' | 'given';
  correlation?: Range;
  mastery?: Range;
  shares?: string;
  testlets?: number;
  'testlet-variance'?: number;
  intercept?: Range;
  step?: Range;
  effect?: Range;
  miscoded?: number;
  blanks?: number;
}

export interface StudiedMethod {
  label: string;
  /** Absent for `truth`. */
  settings?: FitSettings;
}

export const RANDOM = 'random';
export const HIT_RATE = 'hit-rate';

export function boundsOf(range: Range): [number, number] {
  if (typeof range === 'number') return [range, range];
  const [, low, high] = /^(-?\d*\.?\d+) *\.\. *(-?\d*\.?\d+)$/.exec(range) ?? [];
  return [Number(low), Number(high)];
}

/** What a value must be, in words, or nothing if it is. */
type Rule = (value: unknown) => string | undefined;

export const whole =
  (least: number, most: number): Rule =>
  (value) =>
    Number.isInteger(value) && (value as number) >= least && (value as number) <= most
      ? undefined
      : `a whole number from ${least} to ${most}`;

const between =
  (least: number, most: number): Rule =>
  (value) =>
    typeof value === 'number' && value >= least && value <= most ? undefined : `a number from ${least} to ${most}`;

const range =
  (least: number, most: number): Rule =>
  (value) => {
    const [low, high] = boundsOf(typeof value === 'number' ? value : String(value));
    return least <= low && low <= high && high <= most
      ? undefined
      : `a number from ${least} to ${most}, or a range within that, written low..high`;
  };

const oneOf =
  (choices: readonly string[]): Rule =>
  (value) =>
    choices.includes(value as string) ? undefined : listed(choices, 'or', Infinity);

export const sharesOf = (text: string): number[] => text.trim().split(/\s+/).map(Number);

const MODELS = [HIT_RATE, ...METHODS.filter((method) => !method.endsWith('npc'))];

export const RULES: Record<keyof Conditions, Rule> = {
  examinees: whole(1, 10_000_000),
  test: (value) => (typeof value === 'string' && value ? undefined : `the path of a .qmc file, or ${RANDOM}`),
  attributes: whole(1, Math.log2(LIMITS.profiles)),
  items: whole(1, LIMITS.items),
  options: whole(2, LIMITS.options),
  model: oneOf(MODELS),
  'hit-rate': range(0.01, 0.99),
  profiles: oneOf(['uniform', 'correlated', 'given']),
  correlation: range(0, 1),
  mastery: (value) => (value === 'graded' ? undefined : range(0.01, 0.99)(value)?.concat(', or graded')),
  shares: (value) => {
    const shares = sharesOf(String(value));
    const total = sum(shares);
    return shares.every((share) => share >= 0) && Math.abs(total - 1) < 0.01
      ? undefined
      : 'numbers that add up to 1, with spaces between';
  },
  testlets: whole(1, LIMITS.items),
  'testlet-variance': between(0, 9),
  intercept: range(-20, 20),
  step: range(0, 20),
  effect: range(0, 20),
  miscoded: between(0, 1),
  blanks: between(0, 0.99),
};

const isOrdinal = ({ model }: Conditions): boolean => model === 'ordm' || model === 'mordm';

/** Conditions that mean something only beside others. Elsewhere they are dropped, so they make no cells of their own. */
export const APPLIES: Partial<Record<keyof Conditions, [when: string, (cell: Conditions) => boolean]>> = {
  attributes: [`test: ${RANDOM}`, ({ test }) => test === RANDOM],
  options: [`test: ${RANDOM}`, ({ test }) => test === RANDOM],
  correlation: ['profiles: correlated', ({ profiles }) => profiles === 'correlated'],
  mastery: ['profiles: correlated', ({ profiles }) => profiles === 'correlated'],
  shares: ['profiles: given', ({ profiles }) => profiles === 'given'],
  'testlet-variance': ['model: mc-cdt', ({ model }) => model === 'mc-cdt'],
  intercept: ['model: ordm or mordm', isOrdinal],
  step: ['model: ordm or mordm', isOrdinal],
  effect: ['model: ordm or mordm', isOrdinal],
};
