// What each field of a saved result must be for pages and tables to be made of it. Lengths follow its attributes and items.
import type { Review } from '../review/result.js';
import {
  isFlag,
  isNumber,
  isText,
  listOf,
  nullable,
  objectOf,
  oneOf,
  optional,
  recordOf,
  texts,
  type Check,
} from '../shape.js';
import type { Study } from '../study/result.js';
import type { Comparison, FitResult } from './result.js';
import { ESTIMATORS, METHODS } from './settings.js';

export type Shape<Result> = Record<Exclude<keyof Result, 'format' | 'kind'>, Check>;

const all = (check: Check, ...names: string[]): Record<string, Check> =>
  Object.fromEntries(names.map((name) => [name, check]));
const rowsOf = (fields: Record<string, Check>, length?: number): Check => listOf(objectOf(fields), length);
const spelled =
  (pattern: RegExp, length: number): Check =>
  (value) =>
    typeof value === 'string' && value.length === length && pattern.test(value);
const bitsOf = (length: number): Check => spelled(/^[01]*$/, length);
const lengthOf = (list: unknown): number => (Array.isArray(list) ? list.length : 0);

const figure = nullable(isNumber);
const remark = optional(isText);
const method = oneOf(METHODS);
const source = objectOf({ path: isText, hash: remark });
const inputs = objectOf({ test: source, responses: listOf(source), calibration: optional(source) });
const described = { name: isText, text: remark };
const statistics = {
  converged: isFlag,
  data: oneOf(['options', 'right/wrong']),
  ...all(figure, 'deviance', 'parameters', 'aic', 'bic', 'srmsr', 'looic'),
};
const page = { title: remark, inputs, warnings: texts };

const account = objectOf({
  ...all(isText, 'path', 'layout'),
  ...all(remark, 'hash', 'sheet', 'occasion'),
  ...all(isNumber, 'students', 'blanks'),
  columns: rowsOf({ ...all(isText, 'header', 'role'), ...all(remark, 'item', 'note') }),
  values: rowsOf({ ...all(isText, 'value', 'reason'), count: isNumber }),
  skipped: rowsOf({ reason: isText, count: isNumber, rows: listOf(isNumber) }),
  ...all(texts, 'decisions', 'notices'),
});

const elpd = all(isNumber, 'elpd', 'se', 'effectiveParameters');
const samplingOf = (parameter: Check): Check =>
  objectOf({
    ...all(isNumber, 'chains', 'iterations', 'burnIn'),
    verdict: isText,
    unsettled: listOf(parameter),
    traces: rowsOf({ parameter, chains: listOf(listOf(isNumber)) }),
    checks: rowsOf({ name: isText, testlet: remark, p: isNumber }),
    waic: nullable(objectOf(elpd)),
    loo: nullable(objectOf({ ...elpd, worstK: figure, highK: isNumber })),
    conditional: nullable(objectOf(all(isNumber, 'aic', 'bic', 'dic'))),
  });

function itemOf(bits: Check): Check {
  const item = (options: number): Check =>
    objectOf({
      id: isText,
      kind: oneOf(['choice', 'scored']),
      line: optional(isNumber),
      ...all(remark, 'text', 'testlet'),
      needs: bits,
      options: rowsOf({
        label: isText,
        ...all(remark, 'text', 'why'),
        key: isFlag,
        vector: bits,
        ...all(isNumber, 'level', 'count'),
        shows: texts,
      }),
      ...all(isNumber, 'answered', 'blanks'),
      ...all(figure, 'difficulty', 'discrimination'),
      groups: rowsOf({
        label: isText,
        students: isNumber,
        observed: nullable(listOf(isNumber, options)),
        expected: nullable(listOf(figure, options)),
        ideal: optional(texts),
      }),
      rmsd: optional(figure),
      dif: optional(rowsOf({ ...all(isText, 'group', 'against', 'favours'), ...all(isNumber, 'gap', 'p') })),
    });
  return (value) => {
    const options = lengthOf((value as { options?: unknown } | null)?.options);
    return options > 0 && item(options)(value);
  };
}

function summaryOf(attributes: number, verdicts: Check): Check {
  const attribute = objectOf({
    ...all(isNumber, 'mastered', 'notYet', 'unsure', 'undetermined', 'ready'),
    share: figure,
    interval: nullable(listOf(isNumber, 2)),
  });
  const cohort = { ...all(remark, 'group', 'occasion'), students: isNumber, attributes: listOf(attribute, attributes) };
  const [large, small] = [cohort, { ...cohort, small: oneOf([true]), attributes: listOf(attribute, 0) }].map(objectOf);
  return objectOf({
    ...cohort,
    silent: isNumber,
    profiles: rowsOf({ verdicts, count: isNumber }),
    cohorts: listOf((value) => large(value) || small(value)),
    misconceptions: rowsOf({ name: isText, ...all(isNumber, 'chosen', 'chances', 'students', 'repeated') }),
  });
}

/** A character for each item: one of its own categories, a blank, or not given. */
function answersTo(items: unknown): Check {
  const widths = Array.isArray(items) ? items.map((item) => lengthOf(item?.options)) : [];
  const known = widths.map((width) => `[._a-${String.fromCharCode(96 + Math.max(1, Math.min(26, width)))}]`);
  return spelled(new RegExp(`^${known.join('')}`), widths.length);
}

export function fitShape(saved: Record<string, unknown>): Shape<FitResult> {
  const count = lengthOf(saved.attributes);
  const [bits, verdicts] = [bitsOf(count), spelled(/^[-01?]*$/, count)];
  return {
    version: isText,
    method,
    estimator: nullable(oneOf(ESTIMATORS)),
    settings: recordOf((value) => isText(value) || isNumber(value)),
    inputs,
    attributes: texts,
    test: objectOf({
      title: remark,
      text: oneOf(['plain', 'markdown']),
      blanks: oneOf(['skip', 'wrong']),
      attributes: rowsOf({ ...described, requires: texts }, count),
      ...all(rowsOf(described), 'misconceptions', 'testlets'),
      images: optional(recordOf(isText)),
    }),
    completeness: objectOf({
      complete: isFlag,
      ...all(isNumber, 'profiles', 'distinct'),
      witnesses: rowsOf({ attribute: isText, pair: listOf(bits, 2) }),
    }),
    accounts: listOf(account),
    summary: summaryOf(count, verdicts),
    items: listOf(itemOf(bits)),
    fit: objectOf({
      ...statistics,
      ...all(figure, 'iterations', 'ppp'),
      worstPairs: rowsOf({ items: listOf(isText, 2), ...all(isNumber, 'observed', 'expected', 'p') }),
      accuracy: nullable(objectOf({ profile: isNumber, attributes: listOf(figure, count) })),
    }),
    parameters: rowsOf({
      name: isText,
      ...all(remark, 'item', 'category', 'group', 'testlet', 'profile'),
      attributes: optional(texts),
      estimate: isNumber,
      se: figure,
      interval: optional(listOf(isNumber, 2)),
      ...all(optional(figure), 'rhat', 'ess', 'essTail'),
    }),
    sampling: optional(
      samplingOf((at) => Number.isInteger(at) && (at as number) >= 0 && (at as number) < lengthOf(saved.parameters)),
    ),
    // Its content is checked against the test that it is used with.
    calibration: optional(objectOf({})),
    warnings: texts,
    seconds: objectOf(all(isNumber, 'read', 'fit')),
    examinees: rowsOf({
      id: isText,
      ...all(remark, 'name', 'group', 'occasion'),
      answered: isNumber,
      answers: answersTo(saved.items),
      profile: nullable(bits),
      mastery: listOf(figure, count),
      verdicts,
      ...all(optional(figure), 'probability', 'distance', 'personFit'),
      tied: optional(listOf(bits)),
      flags: optional(listOf(oneOf(['few-answers', 'unusual']))),
    }),
  };
}

export const comparisonShape = (saved: Record<string, unknown>): Shape<Comparison> => ({
  ...page,
  estimator: oneOf(ESTIMATORS),
  criterion: oneOf(['bic', 'looic']),
  attributes: texts,
  students: isNumber,
  fits: rowsOf({
    ...statistics,
    method,
    ...all(figure, 'rank', 'accuracy'),
    recommended: isFlag,
    elpdDifference: optional(objectOf(all(isNumber, 'estimate', 'se'))),
  }),
  agreement: rowsOf({
    methods: listOf(method, 2),
    profiles: isNumber,
    attributes: listOf(isNumber, lengthOf(saved.attributes)),
  }),
});

export const reviewShape = (saved: Record<string, unknown>): Shape<Review> => ({
  ...page,
  attributes: texts,
  students: isNumber,
  conclusive: isFlag,
  verdict: isText,
  suggestions: rowsOf({
    kind: oneOf(['recode', 'key']),
    ...all(isText, 'item', 'message', 'was'),
    option: remark,
    vector: optional(bitsOf(lengthOf(saved.attributes))),
    line: optional(isNumber),
    evidence: objectOf({ summary: isText, ...all(isNumber, 'logBayesFactor', 'students') }),
    reclassified: isNumber,
  }),
  reclassified: isNumber,
  items: rowsOf({ id: isText, answered: isNumber, options: rowsOf({ label: isText, count: isNumber }) }),
});

const mean = { mean: isNumber, se: figure };

export const studyShape = (): Shape<Study> => ({
  ...page,
  seed: isNumber,
  varied: texts,
  fixed: recordOf((value) => isText(value) || isNumber(value)),
  cells: rowsOf({
    ...all(isNumber, 'examinees', 'replications', 'failed', 'accuracy'),
    ...all(isText, 'profiles', 'method', 'label'),
    estimator: nullable(isText),
    failures: texts,
    se: figure,
    ...all(objectOf(mean), 'attributeAccuracy', 'seconds'),
    byAttribute: rowsOf({ name: isText, ...mean }),
    recovery: rowsOf({ name: isText, ...all(objectOf(mean), 'bias', 'rmse') }),
  }),
  seconds: isNumber,
});
