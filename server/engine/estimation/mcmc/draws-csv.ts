import Papa from 'papaparse';
import { cellsOf } from '../../models/blocks.js';
import { valueOf, type Label, type Quantity } from '../../models/model.js';
import type { EStep } from '../e-step.js';
import type { Kept } from './kept.js';

/** Draws × examinees, past which the file leaves out the examinees' log-likelihoods. */
const MOST_POINTWISE = 10_000_000;

/** As Stan names an element: `slip_logit[F1]`. */
function columnOf({ name, item, category, attributes, testlet, profile }: Label): string {
  const indices = [item, category, attributes && (attributes.join('+') || 'none'), testlet, profile];
  return `${name.replaceAll('-', '_')}[${indices.filter((index) => index !== undefined).join()}]`;
}

/** A line a draw. `answered` lists the examinees who have a log-likelihood, which is worked out as it is written. */
export function* drawsCsv(eStep: EStep, kept: Kept, quantities: Quantity[], answered: number[]): Generator<string> {
  const { model, evidence } = eStep;
  const examinees = kept.chains.length * kept.length * answered.length > MOST_POINTWISE ? [] : answered;
  const names = [...quantities.map(({ label }) => columnOf(label)), ...examinees.map((i) => `log_lik[${i + 1}]`)];
  yield `${Papa.unparse([['.chain', '.iteration', '.draw', ...names]])}\n`;

  const cells = model.constants.slice();
  const logLikelihoods = new Float64Array(evidence.examinees);
  for (const [chain, draws] of kept.chains.entries())
    for (const [s, draw] of draws.entries()) {
      if (examinees.length)
        eStep.visit(cellsOf(model, draw, cells), (row, { logLikelihood }) => (logLikelihoods[row] = logLikelihood));
      const place = [chain + 1, s + 1, chain * draws.length + s + 1];
      const values = quantities.map((quantity) => valueOf(quantity, draw));
      yield `${[...place, ...values, ...examinees.map((i) => logLikelihoods[i].toFixed(6))].join()}\n`;
    }
}
