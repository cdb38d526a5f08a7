import type { Comparison } from '../../../server/engine/analysis/result.js';
import { aligned } from '../door.js';
import { percent } from '../../report/words.js';
import { fixed } from './fit.js';

export function compareText({ fits, criterion, agreement }: Comparison): string {
  const sampled = criterion === 'looic';
  const ranking = aligned([
    [
      'method',
      'data',
      'rank',
      'deviance',
      'parameters',
      'AIC',
      'BIC',
      'SRMSR',
      ...(sampled ? ['LOOIC', 'ELPD difference (se)'] : []),
      '',
    ],
    ...fits.map(({ elpdDifference: gap, ...fit }) => [
      fit.method,
      fit.data,
      fixed(fit.rank, 0),
      fixed(fit.deviance),
      fixed(fit.parameters, 0),
      fixed(fit.aic),
      fixed(fit.bic),
      fixed(fit.srmsr, 3),
      ...(sampled ? [fixed(fit.looic), gap ? `${fixed(gap.estimate)} (${fixed(gap.se)})` : '–'] : []),
      fit.recommended ? 'recommended' : fit.converged ? '' : 'not converged',
    ]),
  ]);
  const methods = fits.map(({ method }) => method);
  const share = (a: string, b: string): string =>
    percent(
      agreement.find((pair) => a !== b && pair.methods.every((method) => method === a || method === b))?.profiles ??
        null,
    );
  const alike = aligned([['', ...methods], ...methods.map((a) => [a, ...methods.map((b) => share(a, b))])]);
  return `Ranked by ${criterion.toUpperCase()}, lowest first\n\n${ranking}\nStudents given the same profile\n\n${alike}`;
}
