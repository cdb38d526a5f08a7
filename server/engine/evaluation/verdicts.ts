import { masteryAt, NO_PROFILE, type Classification } from '../estimation/classification.js';

/** A posterior probability at least this far from 0 or 1 is "not sure". */
const DOUBT = 0.25;

/** By examinee, as masks. An attribute in neither is left open by the answers, or undetermined. */
export interface Verdicts {
  mastered: Int32Array;
  notYet: Int32Array;
}

export function verdictsOf(classification: Classification, attributes: number): Verdicts {
  const { profiles, mastery, undetermined, nearest } = classification;
  // Nearest profiles must agree, every one of them.
  const doubt = nearest ? 0 : DOUBT;
  const mastered = new Int32Array(profiles.length);
  const notYet = new Int32Array(profiles.length);
  for (let i = 0; i < profiles.length; i++) {
    if (profiles[i] === NO_PROFILE) continue;
    const alone = nearest?.rivals[i] === 0;
    let sure = alone ? (1 << attributes) - 1 : 0;
    if (!alone)
      for (let k = 0, at = masteryAt(classification, i, attributes); k < attributes; k++)
        sure |= +(Math.abs(((profiles[i] >> k) & 1) - mastery[at + k]) <= doubt) << k;
    sure &= ~undetermined[i];
    mastered[i] = sure & profiles[i];
    notYet[i] = sure & ~profiles[i];
  }
  return { mastered, notYet };
}

/** As `Examinee.verdicts`. */
export function spellVerdicts(mastered: number, notYet: number, undetermined: number, attributes: number): string {
  let verdicts = '';
  for (let bit = 1; bit < 1 << attributes; bit <<= 1)
    verdicts += mastered & bit ? '1' : notYet & bit ? '0' : undetermined & bit ? '-' : '?';
  return verdicts;
}
