import { numberOf, tidy } from './spelling.js';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const NUMERIC_DATE = /^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?!\d)[T,]? ?(.*)$/;

const LANGUAGES = 'de fr es pt it nl ca ro sv da nb pl cs ru uk el tr id'.split(' ');
let foreignMonths: string[] | undefined;

/** A month's number from its name in a date, or 0. */
function monthOf(name: string): number {
  const english = MONTHS.indexOf(name.slice(0, 3));
  if (english >= 0) return english + 1;
  foreignMonths ??= LANGUAGES.flatMap((language) => {
    const format = new Intl.DateTimeFormat(language, { day: 'numeric', month: 'long' });
    return MONTHS.map((_, month) =>
      format
        .formatToParts(new Date(2000, month, 15))
        .find(({ type }) => type === 'month')!
        .value.toLowerCase(),
    );
  });
  return (foreignMonths.indexOf(name) % 12) + 1;
}

/** A date such as "5. März 2026" or "2026年3月5日" as 2026/3/5. */
const inFigures = (text: string): string =>
  text
    .replace(/^(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]/, '$1/$2/$3')
    .replace(
      /^(\d\d?)\.? (?:de )?(\p{L}+) (?:de )?(\d{4})(?=,? \d|$)/u,
      (_, day: string, month: string, year: string) => [year, monthOf(month.toLowerCase()), day].join('/'),
    );

/** A number that orders moments, dates and attempt numbers, or NaN. */
export function momentOf(cell: string, dayFirst: boolean): number {
  const text = inFigures(tidy(cell));
  const number = numberOf(text);
  if (number !== undefined) return number;
  let [, first, second, third, time] = NUMERIC_DATE.exec(text) ?? [];
  let date: string;
  if (first) {
    if (first.length < 4) [first, second, third] = dayFirst ? [third, second, first] : [third, first, second];
    if (+second < 1 || +second > 12) return NaN;
    date = `${first.padStart(4, '20')}/${second}/${third}`;
  } else if (MONTHS.some((month) => text.toLowerCase().includes(month))) [date, time] = [text.replace(' at ', ' '), ''];
  else return NaN;
  const moment = `${date} ${time}`.replace(/([ap])\.m\./i, '$1m').trim();
  // Without a zone the machine's own would be used, and its summer time could swap two attempts.
  if (/:\d\d.*(?:z|gmt|utc|[-+]\d\d:?\d\d|\b[ECMP][SD]T)/i.test(moment)) return Date.parse(moment);
  return Date.parse(`${moment.replace(/ [A-Z]{3,5}$/, '')} UTC`);
}

/**
 * What may have been typed where a spreadsheet now shows a date, each as numbers joined by `/`:
 * 2 January may have been 1/2 or 2/1, and 1 August 2024 may have been 8/24.
 */
export function typedAsDate(cell: string): string[] {
  const text = tidy(cell).toLowerCase();
  const named = /^(?:(\d\d?)[-. ] ?)?([a-z]{3})[a-z]*\.?(?:[- ](\d\d?|\d{4}))?$/.exec(text);
  if (named) {
    const [month, number] = [MONTHS.indexOf(named[2]) + 1, Number(named[1] ?? named[3])];
    return month && number >= 0 ? [`${month}/${number}`, `${number}/${month}`] : [];
  }
  const [, first, second, third, time] = NUMERIC_DATE.exec(text) ?? [];
  if (!first || /[1-9]/.test(time.replace(/^t|^12:00(:00)? am/, ''))) return [];
  const [year, a, b] = (first.length === 4 ? [first, second, third] : [third, first, second]).map(Number);
  const withYear = [year % 100, year].flatMap((y) => [
    `${a}/${b}/${y}`,
    `${b}/${a}/${y}`,
    ...(a === 1 || b === 1 ? [`${a * b}/${y}`] : []),
  ]);
  return [`${a}/${b}`, `${b}/${a}`, ...withYear];
}
