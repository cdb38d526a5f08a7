// Small pictures of a figure. The figure itself always stands beside them, so readers of screens skip them.
import type { JSX } from 'preact';

export const along = (share: number): string => `${100 * Math.max(0, Math.min(1, share))}%`;

/** A share from 0 to 1, with a tick where it was `expected`. */
export const Bar = ({
  share,
  expected,
  tone,
}: {
  share?: number | null;
  expected?: number | null;
  tone?: string;
}): JSX.Element => (
  <span class="bar" aria-hidden="true">
    <span class={`fill ${tone ?? ''}`} style={{ width: along(share ?? 0) }} />
    {typeof expected === 'number' && <span class="tick" style={{ left: along(expected) }} />}
  </span>
);

/** A dot and its interval, all from 0 to 1. */
export const Whisker = ({ at, from = at, to = at }: { at: number; from?: number; to?: number }): JSX.Element => (
  <span class="whisker" aria-hidden="true">
    <span class="span" style={{ left: along(from), right: along(1 - to) }} />
    <span class="dot" style={{ left: along(at) }} />
  </span>
);
