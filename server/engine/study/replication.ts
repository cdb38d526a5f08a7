import { estimate } from '../analysis/estimate.js';
import { NO_PROFILE } from '../estimation/classification.js';
import type { FittedItem, ModelFit } from '../estimation/fitted.js';
import { identityOf } from '../models/named.js';
import { randomStream } from '../numeric/random.js';
import { quietly, type Kernel } from '../numeric/threads.js';
import { codingOf } from '../qmatrix/levels.js';
import type { Test } from '../qmatrix/test.js';
import { evidenceOf, type Matrix } from '../responses/coded.js';
import { drawResponses, leaveBlank } from '../simulation/draw.js';
import type { Conditions, StudiedMethod } from './conditions.js';
import type { Plan } from './plan.js';
import { miscode, testFor } from './tests.js';
import { truthOf, type Truth } from './truth.js';

/** One method on one replication's data. */
export interface Trial {
  accuracy: number;
  attributes: number[];
  /** By kind of parameter: the mean error, and the mean squared error. */
  errors: Record<string, [number, number]>;
  seconds: number;
  failure?: string;
}

/** Every method gets the same data, so their differences are sharper than their own errors suggest. */
export interface Replication {
  cell: number;
  replication: number;
  trials: Trial[];
}

export const studyKernel: Kernel<Plan, Omit<Replication, 'trials'>, Replication> = {
  name: 'study',
  create: (plan) => (task) => ({ ...task, trials: replicate(plan, plan.cells[task.cell], task.replication) }),
};

function replicate({ seed, tests, methods }: Plan, cell: Conditions, replication: number): Trial[] {
  // Seeded by the conditions themselves, so that a cell's figures do not depend on what else the study holds.
  const name = JSON.stringify(cell, Object.keys(cell).sort());
  const random = randomStream(seed, ...new TextEncoder().encode(name), replication);
  const test = testFor(cell, tests, random);
  const truth = truthOf(cell, test, random);
  const drawn = drawResponses(truth.model, cell.examinees, random);
  leaveBlank(drawn, cell.blanks ?? 0, random);
  const evidence = evidenceOf(test, drawn);
  const believed = cell.miscoded ? miscode(test, cell.miscoded, random) : test;
  const fitSeed = Math.floor(random() * 2 ** 31);

  return methods.map((method): Trial => {
    const start = performance.now();
    try {
      const { profiles, fit } = classify(believed, evidence, method, truth, fitSeed);
      const seconds = (performance.now() - start) / 1000;
      const errors = fit ? errorsOf(test, fit, truth) : {};
      const failure = fit?.converged === false ? 'It did not converge.' : undefined;
      return { ...agreement(profiles, drawn.profiles, test.attributes.length), errors, seconds, failure };
    } catch (error) {
      const seconds = (performance.now() - start) / 1000;
      return {
        accuracy: 0,
        attributes: test.attributes.map(() => 0),
        errors: {},
        seconds,
        failure: (error as Error).message,
      };
    }
  });
}

function classify(
  test: Test,
  evidence: Matrix,
  { settings }: StudiedMethod,
  truth: Truth,
  seed: number,
): { profiles: Int32Array; fit?: ModelFit } {
  if (!settings) return { profiles: truth.classify(evidence) };
  const { classification, fit } = estimate(test, evidence, { ...settings, seed }, quietly);
  if (fit && !Number.isFinite(fit.deviance)) throw new Error('The deviance was not finite.');
  return { profiles: classification.profiles, fit };
}

function agreement(found: Int32Array, actual: Int32Array, attributes: number): Pick<Trial, 'accuracy' | 'attributes'> {
  const right = new Int32Array(attributes);
  let whole = 0;
  for (let i = 0; i < found.length; i++) {
    if (found[i] === NO_PROFILE) continue;
    if (found[i] === actual[i]) whole++;
    for (let k = 0; k < attributes; k++) right[k] += (~(found[i] ^ actual[i]) >> k) & 1;
  }
  return { accuracy: whole / found.length, attributes: [...right].map((count) => count / found.length) };
}

function errorsOf(test: Test, fit: ModelFit, { model, parameters }: Truth): Trial['errors'] {
  const sums = new Map<string, [number, number, number]>();
  function add(name: string, error: number, weight = 1): void {
    const [total, sum, squares] = sums.get(name) ?? [0, 0, 0];
    sums.set(name, [total + weight, sum + weight * error, squares + weight * error * error]);
  }

  // Every model gives the chance of the key, so this compares even those with no parameter in common.
  test.items.forEach((item, j) => {
    const { levels, top } = codingOf(item);
    const chances = ({ groups, outcomes, probabilities }: FittedItem): number[] =>
      groups.map((_, g) => probabilities[(g * probabilities.length) / groups.length + outcomes[levels.indexOf(top)]]);
    const [fitted, actual] = [fit.model.items[j], model.items[j]];
    const [found, expected] = [chances(fitted), chances(actual)];
    model.profiles.forEach((profile, p) =>
      add('key-probability', found[fitted.groupOf(profile)] - expected[actual.groupOf(profile)], model.weights[p]),
    );
  });
  model.weights.forEach((weight, p) => add('profile-share', fit.model.weights[p] - weight));

  const actual = new Map(parameters.map((parameter) => [identityOf(parameter), parameter.estimate]));
  for (const parameter of fit.estimates()) {
    const value = actual.get(identityOf(parameter));
    if (value !== undefined && !parameter.profile) add(parameter.name, parameter.estimate - value);
  }
  return Object.fromEntries([...sums].map(([name, [total, sum, squares]]) => [name, [sum / total, squares / total]]));
}
