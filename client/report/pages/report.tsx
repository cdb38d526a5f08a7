import { render, type ComponentChildren, type JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import type { Saved } from '../../../server/engine/analysis/saved.js';
import { ComparisonReport } from '../comparison.js';
import { connect } from '../connection.js';
import { FitReport } from '../fit/report.js';
import { ChangedContext } from '../parts/frame.js';
import { ReviewReport } from '../review.js';
import { StudyReport } from '../study.js';
import '../theme.css';
import '../parts/frame.css';
import '../parts/layout.css';
import '../parts/tables.css';
import '../parts/charts.css';
import '../fit/fit.css';
import '../parts/paper.css';

function Report({ result }: { result: Saved }): JSX.Element {
  if (result.format !== 1) throw new Error('It is not in a format that this version of QMC knows.');
  if (!('kind' in result)) return <FitReport result={result} />;
  switch (result.kind) {
    case 'comparison':
      return <ComparisonReport comparison={result} />;
    case 'review':
      return <ReviewReport review={result} />;
    case 'study':
      return <StudyReport study={result} />;
    default:
      throw new Error('It is of a kind that this version of QMC does not know.');
  }
}

const Failure = ({ error }: { error: unknown }): JSX.Element => (
  <main>
    <h1>This result cannot be shown</h1>
    <p>The file may have been cut short or edited. Run the analysis again to make a new one.</p>
    <p class="muted">{String(error)}</p>
  </main>
);

function Guarded({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? <Failure error={error} /> : children;
}

const root = document.body.appendChild(document.createElement('div'));
root.id = 'screen';
let report: JSX.Element | undefined;
let runs = 0;

const draw = (changed: string[]): void =>
  render(<ChangedContext.Provider value={changed}>{report}</ChangedContext.Provider>, root);

connect((json) => {
  try {
    report = (
      <Guarded key={runs++}>
        <Report result={JSON.parse(json) as Saved} />
      </Guarded>
    );
  } catch (error) {
    report = <Failure error={error} />;
  }
  draw([]);
}, draw);
