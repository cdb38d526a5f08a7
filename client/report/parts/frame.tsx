import { createContext, type ComponentChildren, type JSX } from 'preact';
import { useContext, useLayoutEffect } from 'preact/hooks';
import { send } from '../connection.js';
import type { ExportFormat } from '../host.js';
import { Text } from '../text.js';
import { fileName, series } from '../words.js';
import { Menu, type Choice } from './menu.js';

/** The inputs that have changed since the run. */
export const ChangedContext = createContext<string[]>([]);

const EXPORTS: Record<ExportFormat, string> = {
  csv: 'Students (CSV)',
  xlsx: 'Workbook (Excel)',
  html: 'Report to share (HTML)',
  json: 'Result to reopen (JSON)',
  draws: 'Posterior draws (CSV)',
};

interface FrameProps {
  title: string;
  facts: string[];
  exports?: ExportFormat[];
  /** What a browser can print, where there is a choice. */
  prints?: Choice[];
  nav?: ComponentChildren;
  children: ComponentChildren;
}

function OutOfDate(): JSX.Element {
  const changed = useContext(ChangedContext);
  return (
    <div role="status">
      {changed.length > 0 && (
        <div class="note warn out-of-date">
          <span>
            <strong>Out of date.</strong> {series(changed.map(fileName))} {changed.length > 1 ? 'have' : 'has'} changed
            since this report was made.
          </span>
          <button class="primary" onClick={() => send?.({ type: 'rerun' })}>
            Run again
          </button>
        </div>
      )}
    </div>
  );
}

/** What every kind of report has around it. */
export function Frame({ title, facts, exports = ['html', 'json'], prints, nav, children }: FrameProps): JSX.Element {
  useLayoutEffect(() => void (document.title = title), [title]);
  // The page scrolls inside `main`, which hears the keys only while it has the focus. In the editor, typing goes on.
  useLayoutEffect(() => {
    if (!send) document.querySelector('main')!.focus();
  }, []);
  const exporting = exports.map((format) => ({
    label: EXPORTS[format],
    act: () => send?.({ type: 'export', format }),
  }));
  return (
    <>
      <header>
        <div class="masthead">
          <div>
            <h1>
              <Text of={title} />
            </h1>
            <div class="muted">{facts.join(' · ')}</div>
          </div>
          <div class="actions">
            {send && <Menu label="Export" choices={exporting} />}
            {send ? (
              <button
                title="Opens the report in your browser, which can print it"
                onClick={() => send?.({ type: 'print' })}
              >
                Print…
              </button>
            ) : prints ? (
              <Menu label="Print" choices={prints} />
            ) : (
              <button onClick={() => print()}>Print</button>
            )}
          </div>
        </div>
        <OutOfDate />
        {nav}
      </header>
      <main tabIndex={-1}>{children}</main>
    </>
  );
}
