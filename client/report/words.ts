// Figures and lists as the pages write them.

/** Stands where a figure is undefined. */
export const NONE = '–';

export const whole = (value: number | null | undefined): string => decimal(value, 0);

/** "1 student", "2,000 students". */
export const some = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** With a true minus sign, and none on a zero. */
export function decimal(value: number | null | undefined, digits = 2): string {
  if (typeof value !== 'number') return NONE;
  const size = Math.abs(value).toFixed(digits);
  return (value < 0 && +size ? '−' : '') + size.replace(/\B(?=(\d{3})+(\.|$))(?<!\.\d*)/g, ',');
}

export const percent = (share: number | null | undefined, digits = 0): string =>
  typeof share === 'number' ? `${decimal(100 * share, digits)}%` : NONE;

/** An estimated probability, which is never shown as a certainty. */
export const chance = (p: number): string => (p > 0.99 ? 'over 99%' : p < 0.01 ? 'under 1%' : percent(p));

export const pValue = (p: number | null): string => (p !== null && p < 0.001 ? '< 0.001' : decimal(p, 3));

/** "a, b and c", or past `most` names "a, b and 7 more". */
export function series(
  names: readonly string[],
  most = 8,
  type: 'conjunction' | 'disjunction' = 'conjunction',
): string {
  const rest = names.length - most + 1;
  return new Intl.ListFormat('en-GB', { type }).format(
    rest > 1 ? names.slice(0, most - 1).concat(`${whole(rest)} more`) : names,
  );
}

export const fileName = (path: string): string => path.replace(/^.*[\\/]/, '');

/** The positions of the skills in a vector of bits. */
export function skillsOf(vector: string): number[] {
  const skills: number[] = [];
  for (let k = vector.indexOf('1'); k >= 0; k = vector.indexOf('1', k + 1)) skills.push(k);
  return skills;
}
