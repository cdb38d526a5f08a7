export { InputError, UsageError, type Problem } from './errors.js';
export type * from './analysis/result.js';
