// Several files as one set of responses.
import { analysedItems, type Item, type Test } from '../qmatrix/test.js';
import type { Link } from '../qmatrix/link.js';
import { counted, listed } from '../wording.js';
import type { Account } from './account.js';
import { ABSENT, sharedBytes, type Responses } from './coded.js';
import { refuseSize } from './rows/collect.js';
import { nameOf } from './job.js';
import { Mismatch, undecided, type Way } from './refusal.js';
import { shown } from './spelling.js';
import type { IdList } from './rows/id-list.js';
import { IdIndex } from './rows/id-index.js';

/** One file, coded. */
export interface Part {
  link: Link;
  account: Account;
  codes: Uint8Array;
  /** Empty where the file gives none. */
  ids: IdList;
  names?: string[];
  groups?: string[];
  /** The ids are only the rows' numbers, as R writes them. */
  counting: boolean;
  items: Set<Item>;
}

/** A problem of several files together, laid at one of them. */
export class PoolMismatch extends Mismatch {
  constructor(
    readonly part: Part,
    { problems, ways }: Mismatch,
  ) {
    super(
      problems.map((problem) => ({ path: part.link.path, ...problem })),
      ways,
    );
  }
}

function refuseUncovered(test: Test, parts: readonly Part[]): void {
  const lacking = analysedItems(test).filter((item) => !parts.some(({ items }) => items.has(item)));
  if (!lacking.length) return;
  const [part] = parts;
  const { columns, layout } = part.account;
  const headers = columns.map(({ header }) => header);
  const free = [...columns.keys()].filter(
    (column) => columns[column].note === 'matches no item' && headers[column] && layout !== 'long',
  );
  const ways: Way[] = free.slice(0, 50).map((column) => ({
    description: `${lacking[0].id} is in ${shown(headers[column])}`,
    clauses: { column: [[lacking[0].id, nameOf(headers, column)]] },
  }));
  if (free.length >= lacking.length && free.some((column) => /\d/.test(headers[column])) && !part.link.match)
    ways.unshift({ description: 'The headers number the questions in order', clauses: { match: 'numbers' } });
  const [{ id }] = lacking;
  const message = `${parts.length > 1 ? 'No linked file has' : 'This file has no'} ${parts.length > 1 ? 'a ' : ''}column for ${lacking.length > 1 ? 'items' : 'item'} ${listed(lacking.map((item) => item.id))}.${free.length ? ` It has ${listed(free.map((column) => shown(headers[column])))} to spare.` : ''} Add \`column ${id} COLUMN\` to the responses line, or leave the item out with \`item ${id} omit\`.`;
  throw new PoolMismatch(part, new Mismatch({ message }, ways));
}

/** For each student of each part, the pooled row of the same student in an earlier part of the same occasion, or -1. */
function overlapsOf(parts: readonly Part[]): Int32Array[] {
  const ids: string[] = [];
  const owners: Part[] = [];
  const indexes = new Map<string | undefined, IdIndex>();
  return parts.map((part) => {
    const { as, overlap } = part.link;
    const index = indexes.get(as) ?? new IdIndex(ids);
    indexes.set(as, index);
    const own = [...part.ids];
    const rows = Int32Array.from(own, (id) => (id && (!part.counting || overlap) ? index.find(id) : -1));
    const shared = own.filter((_, student) => rows[student] >= 0);
    if (shared.length && !overlap) {
      const other = owners[rows.find((row) => row >= 0)!];
      throw new PoolMismatch(
        part,
        undecided(
          {
            message: `${counted(shared.length, 'id')} of this file (${listed(shared, 'and', 4)}) ${shared.length > 1 ? 'are' : 'is'} in ${other.link.path} too, so the files are not pooled unasked.`,
          },
          [
            {
              description: 'The same students on another occasion',
              clauses: { as: as === 'after' ? 'later' : 'after' },
            },
            { description: 'The same students, answering other items', clauses: { overlap: 'join' } },
            { description: 'Other students with the same ids', clauses: { overlap: 'keep' } },
          ],
        ),
      );
    }
    if (overlap === 'keep') rows.fill(-1);
    if (shared.length)
      part.account.notices.push(
        `${counted(shared.length, 'id is', 'ids are')} in an earlier file too, and ${overlap === 'join' ? 'their answers were joined' : 'were kept as other students'}.`,
      );
    own.forEach((id, student) => {
      if (rows[student] >= 0) return;
      owners.push(part);
      if (ids.push(id) && id) index.enter(id, ids.length - 1);
    });
    return rows;
  });
}

export function pool(test: Test, parts: readonly Part[]): Responses {
  refuseUncovered(test, parts);
  const items = analysedItems(test);
  const accounts = parts.map(({ account }) => account);
  const occasion = (part: Part): string[] | undefined =>
    part.link.as === undefined ? undefined : Array<string>(part.ids.length).fill(part.link.as);
  // Students without an id are numbered on through the files of an occasion.
  const counts = new Map<string | undefined, number>();
  function idsOf({ ids: list, link, account }: Part): Responses['ids'] {
    const before = counts.get(link.as) ?? 0;
    counts.set(link.as, before + list.length);
    if (!list.nameless) return list;
    const [ids, { nameless }] = [[...list], list];
    if (nameless === ids.length) return ids.map((_, student) => String(before + student + 1));
    account.notices.push(
      `${counted(nameless, 'student has', 'students have')} no id, and ${nameless > 1 ? 'go by their places' : 'goes by their place'} in the list, such as #${before + ids.indexOf('') + 1}.`,
    );
    return ids.map((id, student) => id || `#${before + student + 1}`);
  }
  if (parts.length === 1) {
    const [{ codes, names, groups, ids }] = parts;
    return {
      examinees: ids.length,
      items: items.length,
      codes,
      ids: idsOf(parts[0]),
      names,
      groups,
      occasions: occasion(parts[0]),
      accounts,
    };
  }

  const overlaps = overlapsOf(parts);
  const examinees = overlaps.reduce((sum, rows) => sum + rows.filter((row) => row < 0).length, 0);
  refuseSize(examinees, items.length);
  const width = items.length;
  const codes = sharedBytes(examinees * width);
  let next = 0;
  parts.forEach((part, index) =>
    overlaps[index].forEach((row, student) => {
      const own = part.codes.subarray(student * width, (student + 1) * width);
      if (row < 0) return codes.set(own, next++ * width);
      own.forEach((code, column) => {
        const earlier = codes[row * width + column];
        if (code < ABSENT && earlier < ABSENT && code !== earlier)
          throw new PoolMismatch(
            part,
            new Mismatch({
              message: `${shown(part.ids.at(student))} answered ${items[column].id} differently in an earlier file, so the two cannot be joined. If these are two occasions, name them with \`as\`.`,
            }),
          );
        if (code < ABSENT || earlier === ABSENT) codes[row * width + column] = code;
      });
    }),
  );
  function gathered(listOf: (part: Part) => string[] | undefined): string[] | undefined {
    const lists = parts.map(listOf);
    if (!lists.some(Boolean)) return undefined;
    const all: string[] = [];
    overlaps.forEach((rows, index) =>
      rows.forEach((row, student) =>
        row < 0 ? all.push(lists[index]?.[student] ?? '') : (all[row] ||= lists[index]?.[student] ?? ''),
      ),
    );
    return all;
  }
  return {
    examinees,
    items: width,
    codes,
    ids: gathered((part) => [...idsOf(part)])!,
    names: gathered(({ names }) => names),
    groups: gathered(({ groups }) => groups),
    occasions: gathered(occasion),
    accounts,
  };
}
