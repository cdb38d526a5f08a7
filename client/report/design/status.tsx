import type { JSX } from 'preact';
import type { Outcome } from './protocol.js';

/** Says why figures are missing or out of date. It keeps its line when there is nothing to say, so that nothing jumps. */
export function Status({ of: outcome, doing }: { of: Outcome<unknown>; doing: string }): JSX.Element {
  const said = { done: '', running: `${doing}…`, failed: outcome.failure };
  return (
    <p role="status" class={outcome.state === 'failed' ? 'note warn' : 'status muted small'}>
      {said[outcome.state]}
    </p>
  );
}
