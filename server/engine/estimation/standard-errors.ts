import type { Parameter } from '../analysis/result.js';
import { sumOver } from '../models/blocks.js';
import { PROFILE_SHARE } from '../models/distribution.js';
import { TESTLET_SD, valueOf, type Model, type Quantity } from '../models/model.js';
import type { Prior } from '../models/update.js';
import { factorise, solveLower, type Envelope } from '../numeric/envelope.js';
import { counted, figure, listed } from '../wording.js';
import type { EStep } from './e-step.js';
import type { ModelFit } from './fitted.js';
import { observedInformation } from './information.js';

const MOST_SHARES = 256;
/** In examinees: a probability that is expected of fewer, or of all but fewer, is on the boundary. */
const NEXT_TO_NOBODY = 0.02;
/** A value with less than this share of the information that it would have if profiles were seen is not identified. */
const LEAST_INFORMATION = 1e-5;
/** A logit that is less certain than this has run off toward a probability of 0 or 1. */
const LARGEST_SE = 10;

/** The parameters that a result lists: all, but for the shares of the rarer profiles when there are very many. */
export function listedQuantities(model: Model, values: Float64Array): { quantities: Quantity[]; warnings: string[] } {
  const all = model.quantities();
  const shares = all.filter(({ label }) => label.name === PROFILE_SHARE);
  if (shares.length <= MOST_SHARES) return { quantities: all, warnings: [] };
  const rare = new Set(shares.sort((a, b) => valueOf(b, values) - valueOf(a, values)).slice(MOST_SHARES));
  return {
    quantities: all.filter((quantity) => !rare.has(quantity)),
    warnings: [
      `The parameters list the shares of only the ${MOST_SHARES} commonest of ${figure(shares.length)} profiles.`,
    ],
  };
}

type Reason = 'boundary' | 'unidentified';

/** For each value: why it is held fixed, if it is. */
function heldValues(
  { blocks, lower, roles, roleNames }: Model,
  values: Float64Array,
  prior: Prior,
  counts: Float64Array,
): (Reason | undefined)[] {
  const held = Array.from<Reason | undefined>({ length: values.length });
  for (const block of blocks) {
    const { from, size } = block;
    if (block.kind === 'simplex') {
      const answers = sumOver(counts, block.at, size) + prior.weight[from];
      for (let i = from; i < from + size; i++)
        if (answers < NEXT_TO_NOBODY) held[i] = 'unidentified';
        else if (answers * Math.min(values[i], 1 - values[i]) < NEXT_TO_NOBODY && (!prior.weight[i] || size === 1))
          held[i] = 'boundary';
    } else
      for (let i = from; i < from + size; i++)
        if (values[i] < lower[i] + (roleNames[roles[i]] === TESTLET_SD ? 0.03 : 1e-4)) held[i] = 'boundary';
  }
  return held;
}

function hold({ first, rows, data }: Envelope, held: (Reason | undefined)[]): void {
  for (let i = 0; i < first.length; i++) {
    for (let j = first[i]; j < i; j++) if (held[i] || held[j]) data[rows[i] + j] = 0;
    if (held[i]) data[rows[i] + i] = Number.MAX_VALUE;
  }
}

/** Of a sum of values, given the factor of their information. `scratch` is all zeros, before and after. */
function varianceOf(terms: Quantity['terms'], factor: Envelope, scratch: Float64Array): number {
  for (const [index, coefficient] of terms) scratch[index] = coefficient;
  let variance = 0;
  for (const from of terms.map(([index]) => index).sort((a, b) => a - b)) {
    if (!scratch[from]) continue;
    let to = from;
    while (factor.first[to] === factor.first[from]) to++;
    solveLower(factor, scratch, from, to);
    for (let i = from; i < to; i++) variance += scratch[i] ** 2;
    scratch.fill(0, from, to);
  }
  return variance;
}

/** From the observed information; under `map`, that of the posterior. `counts` are those expected at `values`. */
export function withStandardErrors(
  eStep: EStep,
  values: Float64Array,
  prior: Prior,
  counts: Float64Array,
): ReturnType<ModelFit['parameters']> {
  const { model } = eStep;
  const { matrix, complete } = observedInformation(eStep, values, prior, counts);
  const held = heldValues(model, values, prior, counts);
  complete.forEach((information, i) => (held[i] ??= information > 0 ? undefined : 'unidentified'));
  hold(matrix, held);
  factorise(
    matrix,
    complete.map((information) => (LEAST_INFORMATION / 100) * information),
  );
  const answered = model.items.map(({ at, groups, width }) => sumOver(counts, at, groups.length * width) > 0);
  const scratch = new Float64Array(values.length);

  function errorOf({ label, terms, squared }: Quantity): number | Reason {
    const [own] = terms[terms.length - 1];
    const reason = answered[model.owners[own]] === false ? 'unidentified' : held[own];
    if (reason) return reason;
    const variance = varianceOf(terms, matrix, scratch);
    if (!(variance * complete[own] < 1 / LEAST_INFORMATION)) return 'unidentified';
    if (variance > LARGEST_SE ** 2) return 'boundary';
    // A share in a panel of its own knows nothing of the sum that holds it.
    const alone = label.name === PROFILE_SHARE && matrix.first[own] === own && matrix.first[own + 1] !== own && own > 0;
    return Math.sqrt(variance * (alone ? 1 - values[own] : 1)) * (squared ? 2 * values[own] : 1);
  }

  const { quantities, warnings } = listedQuantities(model, values);
  const without: Record<Reason, Parameter[]> = { boundary: [], unidentified: [] };
  const parameters = quantities.map((quantity) => {
    const error = errorOf(quantity);
    const parameter = {
      ...quantity.label,
      estimate: valueOf(quantity, values),
      se: typeof error === 'number' ? error : null,
    };
    if (typeof error === 'string') without[error].push(parameter);
    return parameter;
  });
  const reasons = {
    boundary: 'on a boundary, such as a probability of 0',
    unidentified: 'that these answers do not determine',
  };
  for (const [reason, some] of Object.entries(without)) {
    const where = new Set(
      some.map(({ item, testlet, name }) => item ?? testlet ?? (name === 'step' ? 'the shared steps' : 'the profiles')),
    );
    if (some.length)
      warnings.push(
        `No standard error for ${counted(some.length, 'parameter')} ${reasons[reason as Reason]} (${listed([...where])}).`,
      );
  }
  if (matrix.first[values.length - 1] > 0)
    warnings.push(
      'With so many parameters, standard errors leave out some of the dependence among them, and may be a little small.',
    );
  return { parameters, warnings };
}
