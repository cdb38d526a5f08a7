import type { Examinee } from '../../../server/engine/analysis/result.js';

/** A character of `Examinee.verdicts`. */
export type Verdict = '1' | '0' | '?' | '-';

export const VERDICT_WORDS: Record<Verdict, string> = {
  '1': 'mastered',
  '0': 'not yet',
  '?': 'not sure',
  '-': 'cannot tell',
};

export const verdictOn = ({ verdicts }: Pick<Examinee, 'verdicts'>, attribute: number): Verdict =>
  (verdicts[attribute] ?? '-') as Verdict;

const FLAG_WORDS = { 'few-answers': 'few answers', unusual: 'unusual pattern' };

/** Why a student's result deserves a second look, in a few words. Empty for most. */
export const cautionOn = ({ profile, flags }: Examinee): string =>
  profile === null ? 'no answers' : (flags?.map((flag) => FLAG_WORDS[flag]).join('; ') ?? '');

export const nameOf = ({ id, name }: Examinee): string => name || id;

export const IDENTITY_FIELDS = ['id', 'name', 'group', 'occasion'] as const;
export type IdentityField = (typeof IDENTITY_FIELDS)[number];

/** How many of a student's equally near profiles a page names. */
export const TIES_SHOWN = 4;
