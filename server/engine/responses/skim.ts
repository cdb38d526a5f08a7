// The quick way through a large wide file. Most of a parser's time goes into making a string of every cell, so the
// plain rows of ordinary students go straight from text to tokens. Any other row is left to the parser.
import type { Slot } from './collect.js';
import type { Layout } from './layout.js';
import type { Roster } from './roster.js';
import type { Skimmer } from './table.js';

const QUOTE = 34;

/** `lines` counts the rows that have been read, by either way. */
export function skimmerOf(
  { headers, roles, start, strings = [] }: Layout,
  slots: readonly Slot[],
  roster: Roster,
  lines: { count: number },
): Skimmer {
  const { screen } = roster;
  const length = strings.length && slots.length / strings.length;
  const width = headers.length - length * strings.length;
  const tokens = slots.map((slot) => slot.tokens);
  // For each column, its slot, or the first of them for a string of answers.
  const uses = new Int32Array(width).fill(-1);
  const texts = [
    0,
    ...roles.ids.flat(),
    ...roles.name,
    roles.address,
    roles.group,
    roles.order,
    roles.version,
    ...roles.states.map(({ column }) => column),
  ];
  const wanted = new Uint8Array(width);
  for (const column of texts) if (column !== undefined) wanted[column] = 1;
  slots.forEach(({ column }, slot) => (uses[column] = slot));
  strings.forEach((column, index) => (uses[column] = index * length));
  const row = headers.map(() => '');
  const short = new Uint8Array(128 * slots.length);

  /** Writes the tokens of the line from `at` to `end`, unless it is not plain or has no answer. */
  function cut(text: string, at: number, end: number, delimiter: string, cells: Uint8Array[], entry: number): boolean {
    const separator = delimiter.charCodeAt(0);
    let answered = false;
    for (let column = 0; column < width; column++) {
      if (at > end) return false;
      const first = text.charCodeAt(at);
      let from = at;
      let to = at + 1;
      if (first === separator || at === end) to = at;
      else if (first === QUOTE) {
        to = text.indexOf('"', ++from);
        if (to < 0 || to > end || (to + 1 < end && text.charCodeAt(to + 1) !== separator)) return false;
      } else if (to < end && text.charCodeAt(to) !== separator) {
        to = text.indexOf(delimiter, to);
        if (to < 0 || to > end) to = end;
      }
      at = to + (first === QUOTE ? 2 : 1);

      const use = uses[column];
      if (wanted[column]) row[column] = text.slice(from, to);
      if (use < 0) continue;
      if (length && to - from !== length) return false;
      answered ||= to > from && (column > 0 || length > 0);
      if (!length && to - from !== 1) cells[use][entry] = tokens[use].tokenOf(text.slice(from, to), 0);
      else
        for (let slot = use; from < to; slot++, from++) {
          const code = text.charCodeAt(from);
          let token = code < 128 ? short[128 * slot + code] : 0;
          if (!token) {
            if (length && ',;|'.includes(text[from])) return false;
            token = tokens[slot].tokenOf(text[from], 0);
            if (code < 128) short[128 * slot + code] = token;
          }
          cells[slot][entry] = token;
        }
    }
    return answered && at === end + 1;
  }

  return (text, delimiter) => {
    const before = lines.count;
    let cursor = 0;
    if (before < start || delimiter.length > 1) return { cursor, rows: 0 };
    for (const own of tokens) own.reserve(roster.size + Math.ceil(text.length / width) + 1);
    const cells = tokens.map((own) => own.cells);
    for (let end; (end = text.indexOf('\n', cursor)) >= 0; cursor = end + 1) {
      if (!cut(text, cursor, end, delimiter, cells, roster.size) || !screen.hasUsualLabels(row)) break;
      if (!screen.skipsUnfinished(row, ++lines.count)) roster.add(row, lines.count, 'student');
    }
    return { cursor, rows: lines.count - before };
  };
}
