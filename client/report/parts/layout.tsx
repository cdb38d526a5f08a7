import type { ComponentChildren, JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { some, whole } from '../words.js';
import { PaperContext } from './paper.js';

interface Titled {
  title: ComponentChildren;
  children: ComponentChildren;
}

export const Section = ({ title, hint, children }: Titled & { hint?: ComponentChildren }): JSX.Element => (
  <section>
    <h2>{title}</h2>
    {hint && <p class="hint">{hint}</p>}
    {children}
  </section>
);

/** Detail that most readers can pass over. Paper shows it all. */
export function Folded({ title, children }: Titled): JSX.Element {
  const onPaper = useContext(PaperContext);
  return (
    <details class="folded" open={onPaper}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

type Figure = [label: string, value: string, meaning?: string];

export const Figures = ({ of: figures }: { of: (Figure | false | null | undefined)[] }): JSX.Element => (
  <dl class="figures">
    {figures.map(
      (figure) =>
        figure && (
          <div>
            <dt>{figure[0]}</dt>
            <dd class="value">{figure[1]}</dd>
            {figure[2] && <dd class="muted small">{figure[2]}</dd>}
          </div>
        ),
    )}
  </dl>
);

export const Bullets = ({ of: lines }: { of: ComponentChildren[] }): JSX.Element => (
  <ul class="bullets">
    {lines.map((line) => (
      <li>{line}</li>
    ))}
  </ul>
);

export const Warnings = ({ of: warnings }: { of: string[] }): JSX.Element | null =>
  warnings.length ? (
    <Section title={`${some(warnings.length, 'note')} on this analysis`}>
      <Bullets of={warnings} />
    </Section>
  ) : null;

export interface Field<Row> {
  title: ComponentChildren;
  cell: (row: Row) => ComponentChildren;
  class?: string;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  /** The first names the row. */
  fields: (Field<Row> | false | undefined)[];
  rowClass?: (row: Row) => string | undefined;
  /** How many rows to show until the reader asks for more. */
  first?: number;
}

/** A table to read, not to search. It scrolls sideways when the pane is narrow. */
export function Table<Row>({ label, rows, fields, rowClass, first = 100 }: TableProps<Row>): JSX.Element {
  const [asked, setAsked] = useState(first);
  const shown = useContext(PaperContext) ? Math.max(first, 200) : asked;
  const [head, ...rest] = fields.filter((field) => !!field);
  return (
    <>
      <div class="sideways" role="group" aria-label={label} tabIndex={0}>
        <table aria-label={label}>
          <thead>
            <tr>
              {[head, ...rest].map((field) => (
                <th scope="col" class={field.class}>
                  <span>{field.title}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row) => (
              <tr class={rowClass?.(row)}>
                <th scope="row" class={head.class}>
                  {head.cell(row)}
                </th>
                {rest.map((field) => (
                  <td class={field.class}>{field.cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > shown && (
        <p class="muted">
          The first {whole(shown)} of {whole(rows.length)}.{' '}
          <button class="link screen-only" onClick={() => setAsked(shown + 500)}>
            Show more
          </button>
        </p>
      )}
    </>
  );
}

interface PickerProps {
  label: string;
  value: string;
  options: (readonly [value: string, label: string])[];
  pick: (value: string) => void;
}

export const Picker = ({ label, value, options, pick }: PickerProps): JSX.Element => (
  <select aria-label={label} value={value} onChange={({ currentTarget }) => pick(currentTarget.value)}>
    {options.map(([option, text]) => (
      <option value={option}>{text}</option>
    ))}
  </select>
);
