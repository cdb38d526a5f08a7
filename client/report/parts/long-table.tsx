import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { some, whole } from '../words.js';
import type { Column, Query } from './listing.js';
import { useRoom } from './room.js';

/** Every row has this height in pixels, so the rows in view follow from the scroll position alone. */
const ROW = 34;
const SPARE_ROWS = 8;

interface LongTableProps<Row> {
  /** What a row is: "student". */
  noun: string;
  rows: readonly Row[];
  listed: number[];
  columns: Column<Row>[];
  query: Query;
  ask: (query: Query) => void;
  open?: (index: number) => void;
  /** The row that was open last, to come back to. */
  last?: number;
  filters?: ComponentChildren;
}

const widthOf = <Row,>(columns: Column<Row>[]): number => columns.reduce((sum, { width }) => sum + width, 0);

function Heads<Row>({
  columns,
  shown,
  query,
  ask,
}: Pick<LongTableProps<Row>, 'columns' | 'query' | 'ask'> & { shown: Column<Row>[] }): JSX.Element {
  const direction = query.descending ? 'descending' : 'ascending';
  return (
    <tr aria-rowindex={1}>
      {columns.map(
        ({ title, width, grow, value, class: kind }, sort) =>
          shown.includes(columns[sort]) && (
            <th
              scope="col"
              class={kind}
              title={title}
              style={{ width: grow ? undefined : `${width}em` }}
              aria-sort={sort === query.sort ? direction : undefined}
            >
              {value ? (
                <button onClick={() => ask({ ...query, sort, descending: sort === query.sort && !query.descending })}>
                  {title}
                </button>
              ) : (
                title
              )}
            </th>
          ),
      )}
    </tr>
  );
}

/** Scrolling draws only the rows that come into view. With a `tabIndex`, the row's name is a button. */
function Cells<Row>({ row, columns, tabIndex }: { row: Row; columns: Column<Row>[]; tabIndex?: number }): JSX.Element {
  return useMemo(() => {
    const [head, ...rest] = columns;
    return (
      <>
        <th scope="row">
          {tabIndex === undefined ? (
            head.cell(row)
          ) : (
            <button class="link" tabIndex={tabIndex}>
              {head.cell(row)}
            </button>
          )}
        </th>
        {rest.map((column) => (
          <td class={column.class}>{column.cell(row)}</td>
        ))}
      </>
    );
  }, [row, columns, tabIndex]);
}

const fitting = <Row,>(columns: Column<Row>[], room: number): Column<Row>[] =>
  columns.reduceRight(
    (kept, column) => (column.spare && widthOf(kept) > room ? kept.filter((other) => other !== column) : kept),
    columns,
  );

/** A table of any length, which draws only the rows in view. Arrow keys move through it, and Enter opens a row. */
export function LongTable<Row>(props: LongTableProps<Row>): JSX.Element {
  const { noun, rows, listed, columns, query, ask, open, last, filters } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [cursor, setCursor] = useState(() => ({ at: listed.indexOf(last ?? -1) }));
  const inView = Math.ceil(Math.max(screen.height, innerHeight) / ROW);
  const start = Math.max(0, Math.min(top, listed.length - inView) - SPARE_ROWS);
  const drawn = listed.slice(start, top + inView + SPARE_ROWS);
  const tabStop = cursor.at >= start && cursor.at < start + drawn.length ? cursor.at : Math.min(top, listed.length - 1);

  useLayoutEffect(() => {
    scroller.current!.scrollTop = 0;
    setTop(0);
  }, [listed]);

  // The row under the cursor may not be drawn yet: scroll to it first, and focus it once it is.
  const focused = useRef<typeof cursor>(null);
  useLayoutEffect(() => {
    if (cursor.at < 0 || focused.current === cursor) return;
    const box = scroller.current!;
    const room = box.clientHeight - box.querySelector('thead')!.offsetHeight;
    box.scrollTop = Math.min(cursor.at * ROW, Math.max(box.scrollTop, (cursor.at + 1) * ROW - room));
    setTop(Math.floor(box.scrollTop / ROW));
    const button = box.querySelector<HTMLElement>(`[aria-rowindex="${cursor.at + 2}"] th button`);
    button?.focus({ preventScroll: true });
    if (button) focused.current = cursor;
  });

  function move(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(scroller.current!.clientHeight / ROW) - 2);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const step = steps[event.key as keyof typeof steps];
    if (!step || !open || !listed.length) return;
    event.preventDefault();
    const row = (event.target as Element).closest('tr')?.ariaRowIndex ?? 1;
    setCursor({ at: Math.max(0, Math.min(listed.length - 1, +row - 2 + step)) });
  }

  const gap = (count: number): JSX.Element => <tr aria-hidden="true" style={{ height: `${count * ROW}px` }} />;
  const room = useRoom();
  const shown = useMemo(() => fitting(columns, room), [columns, room]);
  return (
    <div class="long-table">
      <div class="filters">
        <input
          type="search"
          aria-label={`Search ${noun}s`}
          placeholder={`Search ${noun}s`}
          value={query.search ?? ''}
          onInput={({ currentTarget }) => ask({ ...query, search: currentTarget.value })}
          onKeyDown={(event) => event.key === 'ArrowDown' && move(event)}
        />
        {filters}
        <span class="muted" role="status">
          {listed.length < rows.length && `${whole(listed.length)} of `}
          {some(rows.length, noun)}
        </span>
      </div>
      <div
        class="scroller"
        ref={scroller}
        role="group"
        aria-label={`${noun}s`}
        tabIndex={open ? -1 : 0}
        onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW))}
        onKeyDown={move}
      >
        <table
          aria-label={`${noun}s`}
          aria-rowcount={listed.length + 1}
          style={{ minWidth: `${widthOf(shown)}em`, '--row': `${ROW}px` }}
        >
          <thead>
            <Heads columns={columns} shown={shown} query={query} ask={ask} />
          </thead>
          <tbody class={open && 'opens'}>
            {gap(start)}
            {drawn.map((index, offset) => (
              <tr key={index} aria-rowindex={start + offset + 2} onClick={() => open?.(index)}>
                <Cells row={rows[index]} columns={shown} tabIndex={open && (start + offset === tabStop ? 0 : -1)} />
              </tr>
            ))}
            {gap(listed.length - start - drawn.length)}
          </tbody>
        </table>
        {!listed.length && <p class="empty muted">No {noun} matches.</p>}
      </div>
    </div>
  );
}

interface StepperProps extends Pick<LongTableProps<unknown>, 'noun' | 'listed'> {
  current: number;
  open: (index?: number) => void;
  children?: ComponentChildren;
}

/** Above an open row: back to the table, or on to its neighbours there. */
export function Stepper({ noun, listed, current, open, children }: StepperProps): JSX.Element {
  const at = listed.indexOf(current);
  return (
    <div class="stepper">
      <button class="link" onClick={() => open()}>
        ← All {noun}s
      </button>
      {children}
      {at >= 0 && (
        <>
          <span class="muted">
            {whole(at + 1)} of {whole(listed.length)}
          </span>
          <button disabled={at === 0} onClick={() => open(listed[at - 1])}>
            Previous
          </button>
          <button disabled={at === listed.length - 1} onClick={() => open(listed[at + 1])}>
            Next
          </button>
        </>
      )}
    </div>
  );
}
