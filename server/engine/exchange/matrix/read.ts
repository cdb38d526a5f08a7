// A table as a Q-matrix: a row an item, or a row an option; a column an attribute, after the columns that label the rows.
import { InputError } from '../../errors.js';
import { cited } from '../../language/spelling.js';
import { LIMITS } from '../../limits.js';
import type { Mask } from '../../qmatrix/mask.js';
import type { SheetProblem } from '../../responses/refusal.js';
import { isNoAnswer } from '../../responses/vocabulary.js';
import { counted, figure, listed } from '../../wording.js';
import { columnsOf, gridOf, markOf, type Column, type Grid } from './grid.js';
import { isGeneric, rolesOf } from './roles.js';

export interface MatrixItem {
  /** As the table has it, or the row's number from 1. */
  id: string;
  text?: string;
  /** Labels that the table gives as keys. */
  keys: string[];
  /** One without a label, where the table has a row an item. */
  rows: { label: string; vector: Mask; text?: string }[];
}

export interface QMatrix {
  level: 'item' | 'option';
  /** Whether it is laid out as for R, where an item's number is its column's place in the data. */
  positional: boolean;
  attributes: string[];
  items: MatrixItem[];
  notices: string[];
}

function attributeNames(columns: Column[], refuse: (message: string) => never): string[] {
  if (columns.length > LIMITS.attributes)
    refuse(
      `This table has ${figure(columns.length)} columns of attributes, and the limit is ${LIMITS.attributes}. A Q-matrix has a row for each item or option, and a column for each attribute. Responses go after --responses.`,
    );
  const names = columns.map(({ header }, k) => (/\p{L}/u.test(header) && !isGeneric(header) ? header : `A${k + 1}`));
  const twice = names.find((name, k) => names.indexOf(name) < k);
  return twice ? refuse(`Two columns are named ${cited(twice)}. Give each attribute a name of its own.`) : names;
}

function fromGrid(grid: Grid, path: string): QMatrix {
  const refuse = (message: string, row?: number, column?: Column): never => {
    throw new InputError({
      path,
      line: row === undefined ? undefined : grid.lines[row],
      column: column?.position,
      message,
    });
  };
  const roles = rolesOf(columnsOf(grid));
  if (!roles.attributes.length)
    refuse(
      'This is no Q-matrix, for it has no column of 0s and 1s, and no question bank in Aiken, GIFT, Moodle XML or QTI.',
    );
  const attributes = attributeNames(roles.attributes, refuse);
  const writesZeros = roles.attributes.some(({ cells }) => cells.some((cell) => cell && markOf(cell) === 0));
  function vectorAt(row: number): Mask {
    // A row of an uncoded option may be left empty.
    if (roles.option && !grid.short[row] && roles.attributes.every(({ cells }) => !cells[row])) return 0;
    return roles.attributes.reduce((vector, column, k) => {
      const cell = column.cells[row];
      const mark = markOf(cell);
      if (!cell && writesZeros)
        refuse(`${attributes[k]} has no value here, where other cells say 0. Write 0 or 1.`, row, column);
      if (mark === undefined)
        refuse(`${attributes[k]} is ${cited(cell)} here. An attribute is needed or not: write 1 or 0.`, row, column);
      return vector | (mark! << k);
    }, 0);
  }

  const items = new Map<string, MatrixItem>();
  let id = '';
  grid.lines.forEach((_, row) => {
    // A spreadsheet may name an item only on its first row.
    id = roles.item ? roles.item.cells[row] || (roles.option ? id : '') : String(row + 1);
    if (!id || isNoAnswer(id)) refuse('This row names no item.', row, roles.item);
    const item = items.get(id) ?? { id, keys: [], rows: [] };
    items.set(id, item);
    const written = roles.option?.cells[row] ?? '';
    const label = written.replace(/^\*\s*|\s*\*$/, '');
    if (roles.option && !label) refuse('This row names no option.', row, roles.option);
    if (item.rows.some((earlier) => earlier.label === label))
      refuse(
        `${label && `Option ${label} of `}${label ? 'item' : 'Item'} ${id} has an earlier row too. If this table was misread, head its first columns "item" and "option".`,
        row,
      );
    if (item.rows.length === LIMITS.options) refuse(`Item ${id} is past the limit of ${LIMITS.options} options.`, row);
    const text = roles.text?.cells[row] || undefined;
    item.rows.push({ label, vector: vectorAt(row), text: roles.option && text });
    if (!roles.option) item.text = text;
    const key = roles.key?.cells[row] ?? '';
    const flags =
      roles.option &&
      roles.key?.cells.every((cell) => markOf(cell) !== undefined) &&
      roles.key.cells.some((cell) => !markOf(cell));
    if (written.includes('*') || (flags && markOf(key))) item.keys.push(label);
    else if (key && !flags && !item.keys.includes(key)) item.keys.push(key);
  });
  if (items.size > LIMITS.items)
    refuse(`This table has ${figure(items.size)} items, and the limit is ${figure(LIMITS.items)}.`);

  const notices = [
    roles.ignored.length &&
      `Not read as attributes: the ${roles.ignored.length > 1 ? 'columns' : 'column'} ${listed(roles.ignored.map(({ header, position }) => (header ? cited(header) : String(position))))}.`,
    grid.outside.length &&
      `Not read as items: ${grid.outside.length > 1 ? 'rows' : 'row'} ${listed(grid.outside.map(String))}.`,
    attributes.length > items.size &&
      `The table gives ${counted(attributes.length, 'attribute')} and only ${counted(items.size, 'item')}. If its rows are the attributes, write "attribute" in its first cell.`,
  ];
  return {
    level: roles.option ? 'option' : 'item',
    positional: !roles.item?.header || /^(categ|(coded.)?cat|V2)$/i.test(roles.option?.header ?? 'option'),
    attributes,
    items: [...items.values()],
    notices: notices.filter((notice) => typeof notice === 'string'),
  };
}

/** The Q-matrix of the named sheet, or of the only sheet that holds one. */
export function readQMatrix(sheets: { sheet?: string; rows: string[][] }[], path: string, wanted?: string): QMatrix {
  const names = listed(sheets.map(({ sheet }) => cited(sheet ?? '')));
  const chosen = sheets.filter(({ sheet }) => wanted === undefined || sheet?.toLowerCase() === wanted.toLowerCase());
  if (!chosen.length)
    throw new InputError({
      path,
      message: sheets[0]?.sheet
        ? `There is no sheet ${cited(wanted!)}, only ${names}. Choose one with --sheet.`
        : 'This file has no sheets. Leave out --sheet.',
    });
  const faults: InputError[] = [];
  const found = chosen.flatMap(({ sheet, rows }) => {
    try {
      return [{ sheet, matrix: fromGrid(gridOf(rows, path), path) }];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(
        chosen.length > 1
          ? new InputError(
              error.problems.map((problem) => ({ ...problem, message: `Sheet ${cited(sheet!)}: ${problem.message}` })),
            )
          : error,
      );
      return [];
    }
  });
  // A fault with a place is in something that looks like a Q-matrix, so another sheet must not quietly stand in for it.
  const nearly = faults.filter(({ problems }) => problems[0].line);
  if (!found.length) throw nearly[0] ?? faults[0];
  if (found.length > 1)
    throw new InputError({
      path,
      message: `The sheets ${listed(found.map(({ sheet }) => cited(sheet!)))} could each be the Q-matrix. Choose one with --sheet.`,
      sheets: found.map(({ sheet }) => sheet!),
    } as SheetProblem);
  const [{ sheet, matrix }] = found;
  return nearly.length
    ? {
        ...matrix,
        notices: [
          `The Q-matrix is read from the sheet ${cited(sheet!)}. To take another, use --sheet.`,
          ...matrix.notices,
        ],
      }
    : matrix;
}
