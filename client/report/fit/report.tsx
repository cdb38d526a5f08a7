import type { ComponentChild, JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { savedView, saveView } from '../connection.js';
import { prerequisitesOf } from '../findings/teaching.js';
import { Frame } from '../parts/frame.js';
import type { Choice } from '../parts/menu.js';
import { usePaper } from '../parts/paper.js';
import { TextStyleContext } from '../text.js';
import { fileName, some, whole } from '../words.js';
import { ClassPage } from './class.js';
import { membersOf } from './cohort.js';
import { ConvergencePage } from './convergence.js';
import { ItemsTab } from './items.js';
import { MethodPage } from './method.js';
import { ModelPage } from './model.js';
import { ParametersTab } from './parameters.js';
import { jobOn, Printout, type Job } from './printout.js';
import { StudentsTab, useStudentListing } from './students.js';
import { MOST_SHEETS, ReadingContext, type Reading, type Tab, type View } from './view.js';

const TITLES: Record<Tab, string> = {
  class: 'Class',
  students: 'Students',
  items: 'Items',
  model: 'Model fit',
  parameters: 'Parameters',
  convergence: 'Convergence',
  method: 'Method',
};

const tabsOf = ({ estimator, parameters, sampling }: Reading['result']): Tab[] => [
  'class',
  'students',
  'items',
  ...(estimator ? ['model' as const] : []),
  ...(parameters.length ? ['parameters' as const] : []),
  ...(sampling ? ['convergence' as const] : []),
  'method',
];

/** A view that was saved for an earlier run may point past the end of this one. */
function restored(result: Reading['result']): View {
  const view = savedView() as View | null | undefined;
  if (!view || !tabsOf(result).includes(view.tab)) return { tab: 'class' };
  const { filter = {}, student = 0, item = 0, cohort = -1 } = view;
  const { skill = -1, misconception = -1 } = filter as { skill?: number; misconception?: number };
  const fits =
    student < result.examinees.length &&
    item < result.items.length &&
    cohort < result.summary.cohorts.length &&
    skill < result.attributes.length &&
    misconception < result.test.misconceptions.length;
  return fits ? view : { tab: view.tab };
}

const pageOf = ({ tab, open, student, item }: View): string => (open ? `${tab} ${student} ${item}` : tab);

function useView(result: Reading['result']): Pick<Reading, 'view' | 'change'> {
  const [view, setView] = useState(() => restored(result));
  useEffect(() => {
    const back = (): void => setView(restored(result));
    addEventListener('popstate', back);
    return () => removeEventListener('popstate', back);
  }, [result]);

  const page = pageOf(view);
  const first = useRef(page);
  useLayoutEffect(() => {
    if (first.current === page) return;
    first.current = '';
    const main = document.querySelector('main')!;
    main.scrollTop = 0;
    // The control that had the focus has gone with its page.
    if (document.activeElement === document.body) main.focus();
  }, [page]);

  function change(changes: Partial<View>): void {
    const next = { ...view, ...changes };
    saveView(next, pageOf(next) !== page);
    setView(next);
  }
  return { view, change };
}

export function FitReport({ result }: Pick<Reading, 'result'>): JSX.Element {
  const { test, summary, items, method, estimator, inputs } = result;
  const { view, change } = useView(result);
  const reading = { result, view, change, prerequisites: useMemo(() => prerequisitesOf(test), [test]) };
  const listing = useStudentListing(reading);
  // Sheets are printed for the students in view: those that the table lists, or else the class.
  const members = useMemo(() => membersOf(reading), [result, view.cohort]);
  const printed = view.tab === 'students' ? listing.listed : members;
  const within = (child: ComponentChild): JSX.Element => (
    <TextStyleContext.Provider value={test}>
      <ReadingContext.Provider value={reading}>{child}</ReadingContext.Provider>
    </TextStyleContext.Provider>
  );

  const title = test.title ?? fileName(inputs.test.path);
  const facts = [
    some(summary.students + summary.silent, 'student'),
    some(items.length, 'item'),
    some(test.attributes.length, 'skill'),
    estimator ? `${method} (${estimator})` : method,
  ];
  const printJob = usePaper<Job>((job = jobOn(view)) =>
    within(<Printout {...{ job, title, facts, members }} listed={printed} />),
  );
  const choice = (label: string, job: Job): Choice => ({ label, act: () => printJob(job) });
  const prints = [
    ...(view.open ? [choice(view.tab === 'students' ? 'This student’s sheet' : 'This item', jobOn(view))] : []),
    choice(`A sheet for each student (${whole(Math.min(printed.length, MOST_SHEETS))})`, ['sheets']),
    choice('Class summary', ['class', 'roster']),
    choice('Items', ['items']),
    choice('Everything', ['class', 'roster', 'items', 'model', 'parameters', 'convergence', 'method', 'sheets']),
  ];

  const pages: Record<Tab, JSX.Element> = {
    class: <ClassPage />,
    students: <StudentsTab {...listing} />,
    items: <ItemsTab />,
    model: <ModelPage />,
    parameters: <ParametersTab />,
    convergence: <ConvergencePage />,
    method: <MethodPage />,
  };
  const nav = (
    <nav aria-label="Parts of the report">
      {tabsOf(result).map((tab) => (
        <button aria-current={tab === view.tab ? 'page' : undefined} onClick={() => change({ tab, open: false })}>
          {TITLES[tab]}
        </button>
      ))}
    </nav>
  );
  return within(
    <Frame
      {...{ title, facts, prints, nav }}
      exports={['csv', 'xlsx', 'html', 'json', ...(result.sampling ? ['draws' as const] : [])]}
    >
      {pages[view.tab]}
    </Frame>,
  );
}
