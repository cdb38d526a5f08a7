import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { FitResult, ItemResult } from '../../../server/engine/analysis/result.js';
import { briefConcerns } from '../findings/item.js';
import { GoTo } from '../parts/go-to.js';
import { useListing, type Column } from '../parts/listing.js';
import { LongTable, Stepper } from '../parts/long-table.js';
import { Text } from '../text.js';
import { decimal, percent, skillsOf } from '../words.js';
import { ItemPage } from './item.js';
import { Marked } from './names.js';
import { itemPage, useReading } from './view.js';

function Choices({ item: { options, answered } }: { item: ItemResult }): JSX.Element {
  const label = options
    .map(({ label, count, key }) => `${label}${key ? ' (best)' : ''} ${percent(count / (answered || 1))}`)
    .join(', ');
  return (
    <span class="stack choices" role="img" aria-label={label} title={label}>
      {options.map(
        ({ label, count, key }) =>
          count > 0 && (
            <span class={key ? 'best' : undefined} style={{ flexGrow: count }}>
              {count / answered > 0.09 * Math.max(1, label.length * 0.6) && label}
            </span>
          ),
      )}
    </span>
  );
}

const CONCERNS: Column<ItemResult> = {
  title: 'To look at',
  width: 11,
  spare: true,
  cell: (item) => (
    <span class="flag" title={briefConcerns(item)}>
      {briefConcerns(item)}
    </span>
  ),
  value: (item) => briefConcerns(item) || null,
};

function columnsOf({ items, attributes, estimator }: FitResult): Column<ItemResult>[] {
  const figure = (
    title: string,
    width: number,
    field: 'difficulty' | 'discrimination' | 'rmsd',
    show: typeof decimal,
  ): Column<ItemResult> => ({
    title,
    width,
    spare: field !== 'difficulty',
    class: 'number',
    cell: (item) => show(item[field]),
    value: (item) => item[field],
  });
  const needs = (item: ItemResult): string =>
    skillsOf(item.needs)
      .map((k) => attributes[k])
      .join(', ');
  return [
    {
      title: 'Item',
      width: Math.min(10, 3 + 0.6 * Math.max(4, ...items.map(({ id }) => id.length))),
      cell: (item) => <Marked name={item.id} remark={briefConcerns(item)} />,
      value: ({ id }) => id,
    },
    items.some(({ text }) => text)
      ? { title: 'Question', width: 8, grow: true, spare: true, cell: ({ text }) => <Text of={text} /> }
      : { title: 'Needs', width: 8, grow: true, spare: true, cell: needs, value: needs },
    { title: 'Answers', width: 10.5, cell: (item) => <Choices item={item} /> },
    figure(
      items.some(({ kind, options }) => kind === 'scored' && options.length > 2) ? 'Score' : 'Right',
      5,
      'difficulty',
      percent,
    ),
    figure('Discrimination', 9, 'discrimination', decimal),
    ...(estimator ? [figure('RMSD', 5.5, 'rmsd', decimal)] : []),
    ...(items.some(briefConcerns) ? [CONCERNS] : []),
    { title: 'Source', width: 5.5, cell: ({ id, line }) => <GoTo item={id} line={line} tabIndex={-1} /> },
  ];
}

export function ItemsTab(): JSX.Element {
  const { result, view, change } = useReading();
  const columns = useMemo(() => columnsOf(result), [result]);
  const query = view.items ?? {};
  const textOf = (item: ItemResult): string =>
    [
      item.id,
      item.text,
      item.testlet,
      briefConcerns(item),
      ...skillsOf(item.needs).map((k) => result.attributes[k]),
    ].join(' ');
  const listed = useListing(result.items, columns, query, textOf);
  const open = (item?: number): void => change(item === undefined ? { open: false } : itemPage(item));
  return view.open ? (
    <>
      <Stepper noun="item" listed={listed} current={view.item!} open={open} />
      <ItemPage position={view.item!} />
    </>
  ) : (
    <>
      <LongTable
        {...{ listed, columns, query, open }}
        noun="item"
        rows={result.items}
        ask={(items) => change({ items })}
        last={view.item}
      />
      <p class="hint small">
        Discrimination is how well an item agrees with the rest of the test, from −1 to 1. Open an item to see who chose
        what.
      </p>
    </>
  );
}
