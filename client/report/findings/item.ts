import type { ItemResult } from '../../../server/engine/analysis/result.js';
import { decimal, percent, pValue, series } from '../words.js';

export interface Concern {
  brief: string;
  /** What was seen, and what to do about it. */
  advice: string;
}

/** With fewer answers, an item's correlation and fit are mostly noise. */
const ENOUGH = 20;
const MISFIT = 0.1;

/** What an item writer should look at. */
export function concernsOn({
  kind,
  answered,
  difficulty,
  discrimination,
  options,
  rmsd,
  dif = [],
  groups,
}: ItemResult): Concern[] {
  const dead = options.filter((option) => option.dead).map(({ label }) => label);
  // One standard error of a correlation: a small class is not told of what is probably chance.
  const margin = 1 / Math.sqrt(answered);
  const backwards = answered >= ENOUGH && discrimination !== null && discrimination < -margin;
  const weak = answered >= ENOUGH && discrimination !== null && !backwards && discrimination < 0.15 - margin;
  // What sampling alone would give, at most, for shares spread over this many latent groups.
  const noise = Math.sqrt(groups.length / answered) / 2;
  const concerns: (Concern | false)[] = [
    !answered && { brief: 'no answers', advice: 'Nobody answered this item.' },
    difficulty === 1 && {
      brief: 'all at the top',
      advice: 'Everybody gave the best answer, so it tells no students apart.',
    },
    difficulty === 0 && {
      brief: 'nobody right',
      advice: `Nobody scored on it. Check its ${kind === 'choice' ? 'key' : 'scale'}.`,
    },
    backwards && {
      brief: 'works backwards',
      advice: `Students who did well elsewhere did worse here. Check ${kind === 'choice' ? 'its key' : 'the direction of its scale'} and its wording.`,
    },
    weak && {
      brief: 'tells little',
      advice: 'Strong and weak students did about equally well on it. Check its wording.',
    },
    (rmsd ?? 0) > MISFIT + noise && {
      brief: 'fits poorly',
      advice: `The answers stray from what the model expects (RMSD ${decimal(rmsd)}). Review its coding against the responses.`,
    },
    ...dif.map(({ group, against, favours, gap, p }) => ({
      brief: `favours ${favours}`,
      advice: `It works differently between groups: among students with the same skills, ${favours} scored ${percent(gap)} of its marks more than ${favours === group ? against : group} (p ${pValue(p).replace(/^\d/, '= $&')}). Check it for wording or context that only some know.`,
    })),
    dead.length > 0 && {
      brief: `dead ${dead.length > 1 ? 'distractors' : 'distractor'} ${dead.join(', ')}`,
      advice: `Next to nobody chose ${series(dead, 8, 'disjunction')}. A wrong answer that students really give would tell more.`,
    },
  ];
  return concerns.filter((concern) => !!concern);
}

export const briefConcerns = (item: ItemResult): string =>
  concernsOn(item)
    .map(({ brief }) => brief)
    .join('; ');
