// The test's own names and the four verdicts, as every page shows them.
import type { ComponentChildren, JSX } from 'preact';
import type { Described, OptionResult } from '../../../server/engine/analysis/result.js';
import { VERDICT_WORDS, type Verdict } from '../findings/verdicts.js';
import { Text } from '../text.js';
import { series } from '../words.js';
import { useReading } from './view.js';

export const TONES: Record<Verdict, string> = { '1': 'mastered', '0': 'not-yet', '?': 'unsure', '-': 'undetermined' };
const SIGNS: Record<Verdict, string> = { '1': '✓', '0': '○', '?': '?', '-': '–' };

/** A sign, a word and a colour. Where room is short the word is its title. */
export const Badge = ({ verdict, brief }: { verdict: Verdict; brief?: boolean }): JSX.Element => (
  <span
    class={`badge ${TONES[verdict]}${brief ? ' brief' : ''}`}
    {...(brief && { role: 'img', title: VERDICT_WORDS[verdict] })}
  >
    <span class="sign" aria-hidden="true">
      {SIGNS[verdict]}
    </span>
    <span class="word">{VERDICT_WORDS[verdict]}</span>
  </span>
);

export const BadgeKey = (): JSX.Element => (
  <ul class="legend">
    <li>
      <Badge verdict="1" />
    </li>
    <li>
      <Badge verdict="0" />
    </li>
    <li>
      <Badge verdict="?" /> the answers leave it open
    </li>
    <li>
      <Badge verdict="-" /> the test does not show it
    </li>
  </ul>
);

export const Titled = ({ of: { name, text } }: { of: Described }): JSX.Element => (
  <>
    <strong>
      <bdi>{name}</bdi>
    </strong>
    {text && (
      <span class="gloss">
        <Text of={text} />
      </span>
    )}
  </>
);

/** The writer's description where there is one, as a phrase inside a sentence. */
export const Phrase = ({ of: { name, text } }: { of: Described }): JSX.Element => (
  <strong>{text ? <Text of={text} /> : <bdi>{name}</bdi>}</strong>
);

export function SkillNames({ of: skills }: { of: number[] }): JSX.Element {
  const { attributes } = useReading().result;
  return <em>{series(skills.map((k) => attributes[k]))}</em>;
}

/** An option by its text, since a shuffled form prints other labels. */
export const Chosen = ({ option }: { option: OptionResult }): JSX.Element => (
  <span class="chosen">{option.text ? <Text of={option.text} /> : <bdi>{option.label}</bdi>}</span>
);

/** A row's name, with a sign when there is something to say of it that a narrow table has no column for. */
export const Marked = ({ name, remark }: { name: string; remark: string }): JSX.Element => (
  <span class="marked" title={remark ? `${name}: ${remark}` : name}>
    {remark && (
      <span class="flag" role="img" aria-label={remark}>
        ▲{' '}
      </span>
    )}
    <bdi>{name}</bdi>
  </span>
);

export const Flag = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <span class="flag">
    <span aria-hidden="true">▲ </span>
    {children}
  </span>
);
