// Why the MC-NPC paper's DINA figures differ from `dina ml`: the same classes through QMC and CDM, under two rules.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasR, runR } from '../mcmc/peers.mjs';
import { library, scratch, table } from '../measure.mjs';
import { mean, rightByLot, rootMeanSquare, short } from './figures.mjs';

/** Deviances this close belong to one maximum. */
const SAME = 0.1;

/** Each design is `{ name, test, examinees, correlation, published }`, the last being its dina figure less its npc figure. */
export async function explainDina(designs) {
  if (!hasR('CDM', 'jsonlite')) return console.log('\nDINA is skipped: no R with CDM and jsonlite. Set QMC_RSCRIPT.');
  const { fit, simulate } = await library();
  const row = table('Test', 'N', 'dina ml', 'CDM', 'CDM, by likelihood alone', 'Published', 'Error');
  const pairs = [];

  designs.forEach(({ name, test, examinees, correlation, published }, design) => {
    const classes = Array.from({ length: examinees > 100 ? 10 : 100 }, (_, replication) => {
      const { responses, truth } = simulate(test, { examinees, correlation, seed: 100 * design + replication });
      const dina = fit(test, responses, { method: 'dina', estimator: 'ml' });
      const keys = dina.items.map(({ options }) => options.find(({ key }) => key).label);
      const npc = mean(rightByLot(fit(test, responses, { method: 'npc' }).examinees, truth));
      return {
        dina,
        right: responses.slice(1).map(([, ...answers]) => answers.map((answer, j) => +(answer === keys[j]))),
        gap: (profiles) => mean(profiles.map((profile, i) => +(profile === truth[i + 1][1]))) - npc,
      };
    });
    const path = join(scratch, 'din.json');
    const needs = classes[0].dina.items.map((item) => item.needs.split('').map(Number));
    writeFileSync(path, JSON.stringify({ needs, classes: classes.map(({ right }) => ({ right })) }));

    const own = runR('../papers/din.R', path).map(({ deviance, posterior, likelihood }, c) => {
      const { dina, gap } = classes[c];
      const gaps = [dina.examinees.map(({ profile }) => profile), posterior, likelihood].map(gap);
      return { gaps, lower: deviance - dina.fit.deviance };
    });
    const means = [0, 1, 2].map((rule) => mean(own.map(({ gaps }) => gaps[rule])));
    const error = rootMeanSquare(own.map(({ gaps }) => gaps[2] - means[2])) / Math.sqrt(own.length - 1);
    row(name, examinees, ...[...means, published, error].map(short));
    if (examinees <= 100) pairs.push(...own);
  });

  const byMaximum = table("QMC's deviance beside CDM's, N up to 100", 'Classes', "Accuracy, less CDM's");
  for (const [label, holds] of [
    ['lower', (lower) => lower > SAME],
    [`within ${SAME}`, (lower) => Math.abs(lower) <= SAME],
    ['higher', (lower) => lower < -SAME],
  ]) {
    const own = pairs.filter(({ lower }) => holds(lower));
    byMaximum(label, own.length, own.length ? short(mean(own.map(({ gaps }) => gaps[0] - gaps[1]))) : '');
  }
}
