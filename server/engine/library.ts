import { compareResponses, type CompareSettings } from './analysis/compare.js';
import type { Request } from './analysis/estimate.js';
import { fitResponses } from './analysis/fit.js';
import type { Comparison, FitResult, LazyResult } from './analysis/result.js';
import { reviewResponses } from './analysis/review.js';
import type { FitSettings } from './analysis/settings.js';
import { simulateTest, type SimulationSettings } from './analysis/simulate.js';
import { runStudy } from './analysis/study.js';
import { repairEdits } from './design/edits.js';
import { forecast as forecastTest, type Forecast, type ForecastSettings } from './design/forecast.js';
import { repair as repairTest, type Repair } from './design/repair.js';
import { InputError } from './errors.js';
import { exportTest as exportParsed, type Exported, type ExportInputs } from './exchange/export.js';
import type { ExportFormat } from './exchange/formats.js';
import { importQMatrix as importTables, type Imported, type QMatrixSettings } from './exchange/import.js';
import { analyse } from './language/analyse.js';
import { applyEdits } from './language/edits.js';
import { parseTest } from './language/parse-test.js';
import { quietly, type Context } from './numeric/threads.js';
import type { Test } from './qmatrix/test.js';
import type { Responses } from './responses/coded.js';
import { codeResponses, type ResponseSource } from './responses/read.js';
import { textTable } from './responses/delimited.js';
import { tableOf, type Cell, type Table } from './responses/table.js';
import { planStudy } from './study/plan.js';
import type { Study } from './study/result.js';
import type { Review } from './review/result.js';

/** The text of a `.qmc` file, or what `parseTest` made of it. */
export type TestInput = string | Test;

/** The text of a CSV, or rows of cells with their header. */
export type TableInput = string | readonly (readonly Cell[])[];

/**
 * One table, which is read by the clauses of the test's first
 * `responses` statement. Or several sources, each with its own clauses. Or responses that are coded already.
 */
export type ResponsesInput = TableInput | readonly ResponseSource[] | Responses;

/** Threads and a listener for progress. By default, one thread and silence. */
export type Lent = Partial<Context>;

const testOf = (test: TestInput): Test => (typeof test === 'string' ? parseTest(test) : test);
const contextOf = (lent: Lent): Context => ({ ...quietly, ...lent });
const IN_MEMORY = { test: { path: 'test' } };

function responsesOf(test: Test, input: ResponsesInput): Responses {
  if (typeof input !== 'string' && 'codes' in input) return input;
  const link = test.links[0];
  if (typeof input === 'string') return codeResponses(test, [{ text: input, link }]);
  const sources = input.every(Array.isArray) ? [{ rows: input as Cell[][], link }] : (input as ResponseSource[]);
  return codeResponses(test, sources);
}

function fitted(
  test: TestInput,
  responses: ResponsesInput,
  request: Request,
  lent: Lent,
): ReturnType<typeof fitResponses> {
  const start = performance.now();
  const parsed = testOf(test);
  const coded = responsesOf(parsed, responses);
  const provenance = { ...IN_MEMORY, secondsReading: (performance.now() - start) / 1000 };
  return fitResponses(parsed, coded, request, provenance, contextOf(lent));
}

/** As `fit`, but each examinee's row is made when it is asked for: for cohorts too large to hold as objects. */
export const fitLazily = (
  test: TestInput,
  responses: ResponsesInput,
  request: Request = {},
  lent: Lent = {},
): LazyResult => fitted(test, responses, request, lent).result;

/** A fit by MCMC, and its draws as the pieces of a CSV that R's posterior reads. */
export function sample(
  test: TestInput,
  responses: ResponsesInput,
  settings: Omit<FitSettings, 'estimator'> = {},
  lent: Lent = {},
): { result: LazyResult; draws: () => Iterable<string> } {
  const { result, fit: found } = fitted(test, responses, { ...settings, estimator: 'mcmc' }, lent);
  return { result, draws: () => found!.mcmc!.draws() };
}

/** Tells which attributes each examinee has. */
export function fit(test: TestInput, responses: ResponsesInput, request: Request = {}, lent: Lent = {}): FitResult {
  const result = fitLazily(test, responses, request, lent);
  return { ...result, examinees: [...result.examinees] };
}

/** Responses, and the true profiles behind them, as rows with a header. */
export function simulate(test: TestInput, settings: SimulationSettings): { responses: string[][]; truth: string[][] } {
  const { responses, truth } = simulateTest(testOf(test), settings);
  return { responses: [...responses], truth: [...truth] };
}

/** Ranks several methods on the same responses. */
export function compare(
  test: TestInput,
  responses: ResponsesInput,
  settings: CompareSettings = {},
  lent: Lent = {},
): Comparison {
  const parsed = testOf(test);
  return compareResponses(parsed, responsesOf(parsed, responses), settings, IN_MEMORY, contextOf(lent));
}

/** Suggests other codings and keys where the responses call for them. */
export function review(test: TestInput, responses: ResponsesInput, lent: Lent = {}): Review {
  const parsed = testOf(test);
  return reviewResponses(parsed, responsesOf(parsed, responses), IN_MEMORY, contextOf(lent));
}

/** How well a test will classify, before anybody sits it. */
export const forecast = (test: TestInput, settings: ForecastSettings = {}, lent: Lent = {}): Forecast =>
  forecastTest(testOf(test), settings, contextOf(lent));

/** The fewest changes found that make a test complete, and its text with them made. */
export function repair(test: TestInput): Repair & { text?: string } {
  const found = repairTest(testOf(test));
  return typeof test === 'string'
    ? { ...found, text: applyEdits(test, repairEdits(analyse(test), found.steps)) }
    : found;
}

/** Runs the text of a study file. `tests` holds each test that it names, by the path written there. */
export function study(text: string, tests: Readonly<Record<string, TestInput>> = {}, lent: Lent = {}): Study {
  const plan = planStudy(text, (path) => {
    if (!Object.hasOwn(tests, path)) throw new InputError(`${path} is not among the tests that were passed.`);
    return testOf(tests[path]);
  });
  return runStudy(plan, { path: 'study' }, contextOf(lent));
}

/** Makes a test from a Q-matrix. Responses complete its options and scales. */
export function importQMatrix(
  matrix: TableInput,
  { responses, ...settings }: Omit<QMatrixSettings, 'responses'> & { responses?: TableInput } = {},
): Imported {
  const tables = (input: TableInput): Table[] => [typeof input === 'string' ? textTable(input) : tableOf(input)];
  return importTables(tables(matrix), {
    ...settings,
    responses: responses === undefined ? undefined : { path: 'responses', tables: tables(responses) },
  });
}

/** A test, or its responses, in another format. */
export function exportTest(
  test: TestInput,
  format: ExportFormat,
  { responses, ...inputs }: Omit<ExportInputs, 'responses'> & { responses?: ResponsesInput } = {},
): Exported {
  const parsed = testOf(test);
  return exportParsed(parsed, format, {
    ...inputs,
    responses: responses === undefined ? undefined : responsesOf(parsed, responses),
  });
}
