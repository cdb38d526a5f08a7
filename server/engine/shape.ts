/** A test of a value that came from JSON. */
export type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === 'string';
export const isNumber: Check = Number.isFinite;
export const isFlag: Check = (value) => typeof value === 'boolean';

export const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);

export const nullable =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);

export const oneOf =
  (choices: readonly unknown[]): Check =>
  (value) =>
    choices.includes(value);

export const listOf =
  (check: Check, length?: number): Check =>
  (value) =>
    Array.isArray(value) && value.length === (length ?? value.length) && value.every((entry) => check(entry));

/** Other fields may stand beside these. */
export function objectOf(fields: Record<string, Check>): Check {
  const entries = Object.entries(fields);
  return (value) =>
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    entries.every(([field, check]) => check(Reflect.get(value, field)));
}

export const recordOf =
  (check: Check): Check =>
  (value) =>
    objectOf({})(value) && Object.values(value as object).every((entry) => check(entry));

export const texts = listOf(isText);
