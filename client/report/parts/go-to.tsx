import type { JSX } from 'preact';
import { send } from '../connection.js';

/** Takes the editor to an item. In a browser it can only name the line. */
export function GoTo({ item, line, tabIndex }: { item: string; line?: number; tabIndex?: number }): JSX.Element | null {
  if (!send) return line ? <span class="muted">line {line}</span> : null;
  function go(event: Event): void {
    event.stopPropagation();
    send?.({ type: 'go-to', item, line });
  }
  return (
    <button class="link" title={`Go to ${item} in the test`} tabIndex={tabIndex} onClick={go}>
      {line ? `line ${line}` : 'in the test'}
    </button>
  );
}
