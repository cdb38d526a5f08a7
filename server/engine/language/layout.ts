/** An option's line in parts, each as it is to be written. */
export interface OptionCells {
  key: boolean;
  label: string;
  /** The vector, and `shows` with its names. */
  coding: string;
  /** The text, and `why` with its text. */
  rest: string;
}

// One very long cell would push every other line's text out of sight.
const WIDEST = 48;

/** Columns on screen: marks take none, and East Asian characters two. */
function widthOf(cell: string): number {
  if (!/[^ -~]/.test(cell)) return cell.length;
  const wide = cell.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\uFF01-\uFF60]/gu)?.length ?? 0;
  return (cell.normalize('NFC').match(/[^\p{Mn}\p{Cf}]/gu)?.length ?? 0) + wide;
}

/** Pads the cells that have something after them to one width. */
export function padder(cells: readonly string[]): (cell: string) => string {
  const width = cells.map(widthOf).reduce((most, own) => (own > WIDEST ? most : Math.max(most, own)), 0);
  return (cell) => cell + ' '.repeat(Math.max(0, width - widthOf(cell)));
}

export function alignOptions(options: readonly OptionCells[]): string[] {
  const padLabel = padder(options.map(({ label }) => label));
  const padCoding = padder(options.map(({ coding }) => coding));
  return options.map(
    ({ key, label, coding, rest }) =>
      ` ${key ? '*' : ' '}${padLabel(label)} ${rest ? `${padCoding(coding)}  ${rest}` : coding}`,
  );
}

/** A run of declarations of one kind, such as attributes, as each one's head and what follows its name. */
export function alignDeclarations(lines: readonly (readonly [head: string, rest: string])[]): string[] {
  const pad = padder(lines.filter(([, rest]) => rest).map(([head]) => head));
  return lines.map(([head, rest]) => (rest ? `${pad(head)} ${rest}` : head));
}
