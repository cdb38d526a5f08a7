import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ItemContribution } from '../../../server/engine/design/contributions.js';
import type { Attribute } from '../../../server/engine/qmatrix/test.js';
import { decimal, whole } from '../words.js';
import { cellName, holds, ItemRows, type Cell } from './grid-item.js';
import { Names } from './phrases.js';
import type { GridItem, Mark, Send, Shown } from './protocol.js';

/** Long tests are shown a page at a time, so that an edit costs the same at any length. */
const PAGE = 60;
/** The characters of attribute names that fit across the grid. Past that they stand upright. */
const ACROSS = 42;
const NO_MARKS: Mark[] = [];

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

function within(items: GridItem[], columns: number, cell: Cell): Cell {
  const item = clamp(cell.item, 0, items.length - 1);
  return { item, row: clamp(cell.row, -1, items[item].rows.length - 1), column: clamp(cell.column, -1, columns - 1) };
}

/** Where a key leads. The column is remembered across an item's heading. */
function moved(items: GridItem[], cell: Cell, { key, ctrlKey, metaKey }: KeyboardEvent): Cell | undefined {
  const { item, row, column } = cell;
  const far = ctrlKey || metaKey;
  const atEnd = row === items[item].rows.length - 1 && item < items.length - 1;
  const moves: Record<string, Partial<Cell> | undefined> = {
    ArrowLeft: { column: column - 1 },
    ArrowRight: { column: column + 1 },
    ArrowUp: row < 0 && item ? { item: item - 1, row: Infinity } : { row: row - 1 },
    ArrowDown: atEnd ? { item: item + 1, row: -1 } : { row: row + 1 },
    PageUp: { item: item - 1 },
    PageDown: { item: item + 1 },
    Home: far ? { item: 0, row: -1 } : { column: -1 },
    End: far ? { item: Infinity, row: Infinity } : { column: Infinity },
  };
  return moves[key] && { ...cell, ...moves[key] };
}

/** What a row says of the student who picks it. */
function Reading({ item, row, attributes }: { item: GridItem; row: number; attributes: Attribute[] }): JSX.Element {
  const names = (vector: number): string[] => attributes.filter((_, k) => holds(vector, k)).map(({ name }) => name);
  if (row < 0) return <>Mark what a student who picks each option has. Click, or use the arrow keys and Space.</>;
  const { label, key, vector } = item.rows[row];
  const lacks = names((item.rows.find((other) => other.key)?.vector ?? 0) & ~vector);
  const subject = label === undefined ? `A top score on ${item.id}` : `Picking ${label} on ${item.id}`;
  if (!vector)
    return (
      <>{key ? `Mark what ${item.id} needs.` : `${subject} points to no attribute: it is a plain wrong answer.`}</>
    );
  return (
    <>
      {subject} points to a student who has <Names of={names(vector)} />
      {lacks.length > 0 && (
        <>
          {' '}
          but not <Names of={lacks} or />
        </>
      )}
      .
    </>
  );
}

/** A distractor's own contribution, or else its item's. */
function WorthInWords({ of: item, label }: { of?: ItemContribution; label?: string }): JSX.Element | null {
  if (!item) return null;
  const distractor = item.distractors.find((one) => one.label === label);
  const { gain, addsNothing } = distractor ?? item;
  const subject = distractor ? 'Its coding' : 'The item';
  if (addsNothing) return <span class="warn">{`${subject} adds nothing. ${addsNothing}`}</span>;
  return <span class="muted">{`${subject} adds ${decimal(100 * gain, 1)} points to the forecast.`}</span>;
}

/** Draws an item again only when something of its own has changed. */
function Item(props: Parameters<typeof ItemRows>[0]): JSX.Element {
  return useMemo(() => <ItemRows {...props} />, Object.values(props));
}

export function Grid({ items, shown, send }: { items: GridItem[]; shown: Shown; send: Send }): JSX.Element {
  const { heading, cursor, marks, forecast } = shown;
  const { attributes } = heading;
  const table = useRef<HTMLTableElement>(null);
  const rowAtCursor = cursor ? (items[cursor.item]?.rows.findIndex((row) => row.label === cursor.label) ?? -1) : -1;
  // The grid has one place, which the editor's cursor and the grid's own keys both move: whichever came last.
  const [own, setOwn] = useState<{ cell: Cell; since: Shown['cursor']; focus?: boolean }>();
  const followed = { item: cursor?.item ?? 0, row: rowAtCursor, column: own?.cell.column ?? 0 };
  const following = !own || (own.since !== cursor && cursor !== null);
  const cell = within(items, attributes.length, following ? followed : own.cell);
  const stop = cellName(cell.row < 0 ? { ...cell, column: -1 } : cell);
  const first = cell.item - (cell.item % PAGE);

  function bringIntoSight(): HTMLElement | null | undefined {
    const control = table.current?.querySelector<HTMLElement>(`[data-cell="${stop}"]`);
    if (following) control?.closest('tbody')?.scrollIntoView({ block: 'nearest' });
    control?.closest('tr')?.scrollIntoView({ block: 'nearest' });
    return control;
  }
  useLayoutEffect(() => {
    const control = bringIntoSight();
    if (!following && own.focus) control?.focus();
  }, [stop, own]);
  // A webview that gets the focus back, as after Undo, has forgotten where it was.
  useEffect(() => {
    function resume(): void {
      if (document.activeElement === document.body)
        table.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
    }
    addEventListener('focus', resume);
    return () => removeEventListener('focus', resume);
  }, []);

  const worths = useMemo(() => new Map(forecast.value?.items.map((item) => [item.id, item])), [forecast.value]);
  const marksOf = useMemo(() => {
    const byItem = new Map<string, Mark[]>();
    for (const mark of marks) byItem.set(mark.id, [...(byItem.get(mark.id) ?? []), mark]);
    return byItem;
  }, [marks]);
  const go = (to: Cell, focus = false): void =>
    setOwn({ cell: within(items, attributes.length, to), since: cursor, focus });

  function onKeyDown(event: KeyboardEvent): void {
    const to = moved(items, cell, event);
    if (!to) return;
    event.preventDefault();
    go(to, true);
  }

  function onFocusIn({ target }: FocusEvent): void {
    const name = (target as HTMLElement).dataset.cell;
    if (!name || name === stop) return;
    const [item, row, column] = name.split(' ').map(Number);
    go({ item, row, column });
  }

  const upright = attributes.reduce((width, { name }) => width + Math.max(3, name.length) + 1, 0) > ACROSS;
  return (
    <>
      <div class="scroll">
        <table
          ref={table}
          role="grid"
          aria-label="What a student who picks each option has"
          class={`grid ${upright ? 'upright' : ''} ${forecast.state === 'done' ? '' : 'stale'}`}
          onKeyDown={onKeyDown}
          onFocusIn={onFocusIn}
          // A figure that arrives late pushes the rows below it down.
          onLoadCapture={bringIntoSight}
        >
          <thead>
            <tr>
              <th scope="col">A student who picks…</th>
              <th scope="col" class="cell">
                <span>key</span>
              </th>
              {attributes.map(({ name, text }, k) => (
                <th
                  scope="col"
                  class={`cell ${cell.row >= 0 && k === cell.column ? 'here' : ''}`}
                  title={text ?? name}
                  key={k}
                >
                  <bdi>{name}</bdi>
                </th>
              ))}
              <th
                scope="col"
                class="number"
                title="Percentage points of students classified right that the test would lose without it"
              >
                adds
              </th>
            </tr>
          </thead>
          {items.slice(first, first + PAGE).map((item, offset) => (
            <Item
              key={first + offset}
              item={item}
              index={first + offset}
              attributes={attributes}
              current={first + offset === cell.item && (own || cursor) ? cell.row : undefined}
              stop={first + offset === cell.item ? stop : undefined}
              marks={marksOf.get(item.id) ?? NO_MARKS}
              worth={worths.get(item.id)}
              send={send}
            />
          ))}
        </table>
      </div>
      <footer>
        <p>
          <Reading item={items[cell.item]} row={cell.row} attributes={attributes} />{' '}
          {cell.row >= 0 && (
            <WorthInWords of={worths.get(items[cell.item].id)} label={items[cell.item].rows[cell.row].label} />
          )}
        </p>
        <p class="legend muted small">
          <span>
            <i class="dot has" /> has
          </span>
          <span>
            <i class="dot lacks" /> lacks, though the key needs it
          </span>
          {items.length > PAGE && (
            <span class="pager">
              <button disabled={!first} onClick={() => go({ ...cell, item: first - PAGE, row: -1 })}>
                Earlier
              </button>
              {whole(first + 1)}–{whole(Math.min(items.length, first + PAGE))} of {whole(items.length)}
              <button
                disabled={first + PAGE >= items.length}
                onClick={() => go({ ...cell, item: first + PAGE, row: -1 })}
              >
                Later
              </button>
            </span>
          )}
        </p>
      </footer>
    </>
  );
}
