import { decodeHTMLStrict } from 'entities/decode';

/** Text as it compares whatever its width, quotes, dashes and spacing. Case is kept. */
export function tidy(text: string): string {
  if (/^[!-~]*$/.test(text)) return text;
  return text
    .normalize('NFKC')
    .replace(/[\u200B\uFEFF\u00AD]|\p{Cc}(?<!\s)/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[\u2010-\u2014−]/g, '-')
    .replaceAll('⁄', '/')
    .replace(/\s+/g, ' ')
    .trim();
}

export const fold = (text: string): string => tidy(text).toLowerCase();

const MARKUP = /<\/?(?:p|br|div|span|b|i|u|em|strong|sub|sup|code|img)\b[^>]*>|&nbsp;|\*\*|\\[()]|[$`]/gi;

/** What is left of a stem or an option's text in any export: no markup, spaces, case or closing punctuation. */
export const gist = (text: string): string =>
  fold(decodeHTMLStrict(text.replace(MARKUP, ' ')))
    .replaceAll(' ', '')
    .replace(/[.:*]+$/, '');

/** Runs of letters and of digits: `Item.01`, `item 1` and `ITEM_1` have the same words. */
export const wordsOf = (text: string): string[] =>
  (
    tidy(text)
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/\d+|[\p{L}\p{M}]+/gu) ?? []
  ).map((word) => word.replace(/^0+(?=\d)/, ''));

export function numberInId(id: string): number | undefined {
  const numbers = wordsOf(id).filter((word) => /^\d/.test(word));
  return numbers.length === 1 ? +numbers[0] : undefined;
}

/** A plain number, with a decimal point or comma. `1,234` could be either, and is none. */
export function numberOf(text: string): number | undefined {
  const plain = tidy(text);
  const isNumber = /^[-+]?(\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain) && !/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain);
  return isNumber ? Number(plain.replace(',', '.')) : undefined;
}

export const isSameValue = (a: string, b: string): boolean =>
  fold(a) === fold(b) || (numberOf(a) ?? NaN) === numberOf(b);

/** Without what programs add so that a spreadsheet leaves text alone: `="007"`, or an apostrophe before a formula. */
export function unguarded(cell: string): string {
  const text = cell.trim();
  return text[0] === '=' || text[0] === "'" ? text.replace(/^="(.*)"$|^'(?=[-+=@0])/, '$1') : text;
}

/** Users' text in a message. */
export function shown(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return `"${line.length > 60 ? `${line.slice(0, 57)}…` : line}"`;
}
