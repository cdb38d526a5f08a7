import type { JSX } from 'preact';
import type { Contribution, ItemContribution } from '../../../server/engine/design/contributions.js';
import type { Attribute } from '../../../server/engine/qmatrix/test.js';
import { Text } from '../text.js';
import { points } from './points.js';
import type { GridItem, GridRow, Mark, Send } from './protocol.js';

/** A control of the grid. Row -1 is the item's heading, and column -1 the star. */
export interface Cell {
  item: number;
  row: number;
  column: number;
}

export const cellName = ({ item, row, column }: Cell): string => `${item} ${row} ${column}`;

export const holds = (vector: number, k: number): boolean => ((vector >> k) & 1) === 1;

interface Props {
  item: GridItem;
  index: number;
  attributes: Attribute[];
  /** The row that the editor's cursor is on, -1 for the item itself. */
  current?: number;
  /** The grid's one stop for the Tab key, if it is in this item. */
  stop?: string;
  marks: Mark[];
  worth?: ItemContribution;
  send: Send;
}

function Worth({ of: worth }: { of?: Contribution }): JSX.Element {
  return (
    <td class={`number worth ${worth?.addsNothing ? 'idle' : ''}`} title={worth?.addsNothing}>
      {worth && (worth.addsNothing ? 'nothing' : points(worth.gain))}
    </td>
  );
}

export function ItemRows({ item, index, attributes, current, stop, marks, worth, send }: Props): JSX.Element {
  const { id, rows } = item;
  const key = rows.find((row) => row.key)?.vector ?? 0;
  const control = (row: number, column: number): { 'data-cell': string; tabIndex: number } => {
    const name = cellName({ item: index, row, column });
    return { 'data-cell': name, tabIndex: name === stop ? 0 : -1 };
  };

  function optionRow({ label, key: isKey, vector, text }: GridRow, row: number): JSX.Element {
    const place = { item: index, id, label };
    const name = label === undefined ? id : `${id} ${label}`;
    return (
      <tr
        key={row}
        class={`option ${isKey ? 'key' : ''} ${marks.some((mark) => mark.label === label) ? 'marked' : ''}`}
        aria-current={current === row || undefined}
      >
        <th scope="row" onClick={() => send({ type: 'go-to', ...place })}>
          <span class="wording">
            <bdi class="label">{label ?? 'needs'}</bdi>
            <Text of={text} />
          </span>
        </th>
        <td class="cell">
          <button
            class="star"
            role="checkbox"
            aria-checked={isKey}
            aria-disabled={isKey}
            aria-label={`${name} is the right answer`}
            title={isKey ? 'The right answer' : 'Make this the right answer'}
            onClick={() => isKey || send({ type: 'key', ...place })}
            {...control(row, -1)}
          />
        </td>
        {attributes.map(({ name: attribute }, k) => (
          <td class="cell" key={k}>
            <button
              class={`dot ${vector && holds(key & ~vector, k) ? 'lacks' : ''}`}
              role="checkbox"
              aria-checked={holds(vector, k)}
              aria-label={`${name} has ${attribute}`}
              title={attribute}
              onClick={() => send({ type: 'toggle', attribute, ...place })}
              {...control(row, k)}
            />
          </td>
        ))}
        <Worth of={worth?.distractors.find((distractor) => distractor.label === label)} />
      </tr>
    );
  }

  return (
    <tbody class={item.omit ? 'omitted' : ''} data-item={index}>
      {item.passage && (
        <tr class="passage">
          <td colSpan={attributes.length + 3}>
            <bdi class="tag">{item.testlet}</bdi>
            <Text of={item.passage} />
          </td>
        </tr>
      )}
      <tr class="stem" aria-current={current === -1 || undefined}>
        <th scope="rowgroup" colSpan={attributes.length + 2}>
          <button class="link id" onClick={() => send({ type: 'go-to', item: index, id })} {...control(-1, -1)}>
            <bdi>{id}</bdi>
          </button>
          {item.omit && <span class="tag">omitted</span>}
          {item.testlet && <bdi class="tag">{item.testlet}</bdi>}
          {item.scale && (
            <bdi class="tag">
              {item.scale[0]} … {item.scale.at(-1)}
            </bdi>
          )}
          <Text of={item.text} />
        </th>
        <Worth of={worth} />
      </tr>
      {rows.map(optionRow)}
      {/* Below the options, so that no cell moves from under the pointer. */}
      {marks.length > 0 && (
        <tr>
          <td colSpan={attributes.length + 3}>
            {marks.map(({ message }, n) => (
              <span class="mark" key={n}>
                {message}
              </span>
            ))}
          </td>
        </tr>
      )}
    </tbody>
  );
}
