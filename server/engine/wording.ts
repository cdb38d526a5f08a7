/** 1234 → "1,234". Not through Intl, whose loading would be a third of a short run. */
export const figure = (value: number): string =>
  String(+value.toFixed(3)).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

/** "1 student", "2,000 students". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${figure(count)} ${count === 1 ? noun : plural}`;

/** "a", "a and b", "a, b and c", "a, b and 7 more". */
export function listed(names: readonly string[], conjunction: 'and' | 'or' = 'and', most = 8): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${figure(names.length - most + 1)} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}
