import { Fragment, type JSX } from 'preact';
import { along } from '../parts/bars.js';

/** "a, b and c", with each name set apart from the sentence. */
export function Names({ of: names, or }: { of: readonly string[]; or?: boolean }): JSX.Element {
  const before = (n: number): string => (!n ? '' : n < names.length - 1 ? ', ' : or ? ' or ' : ' and ');
  return (
    <>
      {names.map((name, n) => (
        <Fragment key={name}>
          {before(n)}
          <bdi class="name">{name}</bdi>
        </Fragment>
      ))}
    </>
  );
}

export const sentence = (phrase: string): string => `${phrase[0].toUpperCase()}${phrase.slice(1)}.`;

/** A share as a length. Its figure always stands beside it. */
export function Meter({ share, tone = '' }: { share: number; tone?: string }): JSX.Element {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: along(share) }} />
    </span>
  );
}
