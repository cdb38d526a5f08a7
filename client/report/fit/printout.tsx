import type { ComponentChild, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Text } from '../text.js';
import { whole } from '../words.js';
import { ClassPage } from './class.js';
import { ConvergencePage } from './convergence.js';
import { ItemPage } from './item.js';
import { MethodPage } from './method.js';
import { ModelPage } from './model.js';
import { ParameterList } from './parameters.js';
import { StudentPage } from './student.js';
import { Roster } from './students.js';
import { MOST_SHEETS, useReading, type Tab, type View } from './view.js';

type Part = Exclude<Tab, 'students'> | 'roster' | 'sheets' | 'sheet' | 'item';
export type Job = Part[];

/** What the browser's own Print gives: what is on screen, and after the class its students' sheets. */
export function jobOn({ tab, open }: View): Job {
  if (tab === 'students') return [open ? 'sheet' : 'sheets'];
  if (tab === 'class') return ['class', 'roster', 'sheets'];
  return [open ? 'item' : tab];
}

interface PrintoutProps {
  job: Job;
  title: string;
  facts: string[];
  /** The students of the class summary, and those whose sheets are printed. */
  members: number[];
  listed: number[];
}

/** The printable height of a Letter sheet, in CSS pixels. A4 is taller. */
const SHEET_HEIGHT = 935;
/** Past the last, a second side is better than smaller type. */
const ZOOMS = [0.93, 0.86, 0.8, 0.74, 0.68];

function shrinkToFit(): void {
  let sheets = [...document.querySelectorAll<HTMLElement>('.sheet')];
  for (const zoom of ZOOMS) {
    sheets = sheets.filter((sheet) => sheet.getBoundingClientRect().height > SHEET_HEIGHT);
    for (const { style } of sheets) style.zoom = String(zoom);
  }
}

/** The teacher's pages, then the sheets: each starts a page, and tells of one student alone. */
export function Printout({ job, title, facts, members, listed }: PrintoutProps): JSX.Element {
  const { result, view } = useReading();
  useLayoutEffect(shrinkToFit, []);
  const sheets = job.includes('sheet') ? [view.student!] : job.includes('sheets') ? listed : [];
  const leftOut = (count: number, advice: string): ComponentChild =>
    count > MOST_SHEETS && (
      <p class="note warn">
        Only the first {whole(MOST_SHEETS)} of {whole(count)} {advice}
      </p>
    );
  const parts: Partial<Record<Part, ComponentChild>> = {
    class: <ClassPage />,
    roster: <Roster listed={members} />,
    item: <ItemPage position={view.item!} />,
    items: [
      leftOut(result.items.length, 'items are printed. The Excel workbook has them all.'),
      result.items.slice(0, MOST_SHEETS).map((_, position) => <ItemPage position={position} />),
    ],
    model: result.estimator && <ModelPage />,
    parameters: result.parameters.length > 0 && <ParameterList />,
    convergence: result.sampling && <ConvergencePage />,
    method: <MethodPage />,
  };
  const teachers = [
    ...job.map((part) => parts[part] && <div class={`part-${part}`}>{parts[part]}</div>),
    leftOut(sheets.length, 'students’ sheets are printed. Narrow the list of students to print the others.'),
  ].filter(Boolean);
  return (
    <>
      {teachers.length > 0 && (
        <div>
          <h1>
            <Text of={title} />
          </h1>
          <div class="muted">{facts.join(' · ')}</div>
          {teachers}
        </div>
      )}
      {sheets.slice(0, MOST_SHEETS).map((position) => (
        <div class="sheet">
          <div class="muted">
            <Text of={title} />
          </div>
          <StudentPage student={result.examinees[position]} />
        </div>
      ))}
    </>
  );
}
