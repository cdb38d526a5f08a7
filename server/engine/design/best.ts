import { EStep } from '../estimation/e-step.js';
import type { FittedModel } from '../estimation/fitted.js';
import { classesOf, unmerged } from '../models/classes.js';
import type { Model } from '../models/model.js';
import type { Threads } from '../numeric/threads.js';
import type { Matrix } from '../responses/coded.js';

/** The probabilities as a model that has no parameter. Profiles that answer alike still compete one by one. */
export function knownModel({ profiles, weights, items: fitted }: FittedModel, involved: readonly number[]): Model {
  let classesAt = 0;
  const items = fitted.map((item, j) => {
    const at = classesAt;
    classesAt += item.probabilities.length;
    const { outcomes, groups } = item;
    const groupOf = (profile: number): number => item.groupOf(profile);
    return { id: `${j}`, outcomes, width: outcomes.length, wrong: [], involved: involved[j], groups, groupOf, at };
  });
  const constants = new Float64Array(classesAt + profiles.length);
  fitted.forEach(({ probabilities }, j) => constants.set(probabilities, items[j].at));
  constants.set(weights, classesAt);
  const [numbers, indices] = [new Float64Array(), new Int32Array()];
  return {
    items,
    testlets: [],
    classes: { ...unmerged(classesOf(profiles, [])), named: profiles },
    classesAt,
    constants,
    blocks: [],
    start: numbers,
    lower: numbers,
    roles: indices,
    roleNames: [],
    owners: indices,
    quantities: () => [],
    data: 'options',
  };
}

/**
 * How often the best classifier errs on these students: for the whole profile, then for each attribute. It is the
 * posterior's own chance of error, which has the same mean as a count of errors and less noise.
 */
export function bestErrors(model: Model, attributes: number, responses: Matrix, threads: Threads): Float32Array[] {
  const eStep = new EStep(model, responses, threads);
  const { probability, mastery } = eStep.classify(model.constants).classification;
  eStep.close();
  const byAttribute = Array.from({ length: attributes }, (_, k) =>
    probability!.map((_, i) => 0.5 - Math.abs(mastery[i * attributes + k] - 0.5)),
  );
  return [probability!.map((chance) => 1 - chance), ...byAttribute];
}
