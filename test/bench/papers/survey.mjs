// The ordinal paper's own procedure: fixed parameters from its survey, and an RMSE for each parameter.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { seeded } from '../designs.mjs';
import { shared } from '../mcmc/peers.mjs';
import { library, median, table } from '../measure.mjs';
import { mean, rootMeanSquare, short } from './figures.mjs';

const SHARES = { '00': 0.351, 10: 0.074, '01': 0.156, 11: 0.419 };
const ESTIMATORS = { map: {}, 'mcmc published': { estimator: 'mcmc', priors: 'published' } };
const [EXAMINEES, REPLICATIONS] = [500, 50];

const itemParameters = ({ parameters }) => parameters.filter(({ item }) => item);

export async function repeatSurvey() {
  const folder = join(shared, 'cases', 'students');
  if (!existsSync(folder)) return console.log(`\nThe survey is skipped: there is no ${folder}.`);
  const { fit } = await library();
  const test = readFileSync(join(folder, 'test.qmc'), 'utf8');
  const survey = Papa.parse(readFileSync(join(folder, 'responses.csv'), 'utf8'), { skipEmptyLines: true }).data;
  const random = seeded(0.5);
  function draw(chances) {
    let left = random();
    return chances.findIndex((chance, at) => (left -= chance) < 0 || at === chances.length - 1);
  }

  const row = table('Model', 'Estimator', 'Attributes right', 'RMSEs under 0.5', 'Median RMSE', 'The rest, by item');
  for (const method of ['ordm', 'mordm']) {
    const source = fit(test, survey, { method, estimator: 'ml' });
    const truth = itemParameters(source);
    const answer = ({ needs, groups, options }, profile) =>
      options[draw(groups[+profile[needs.indexOf('1')]].expected)].label;
    const classes = Array.from({ length: REPLICATIONS }, () => {
      const profiles = Array.from({ length: EXAMINEES }, () => Object.keys(SHARES)[draw(Object.values(SHARES))]);
      const rows = profiles.map((profile, i) => [`s${i}`, ...source.items.map((item) => answer(item, profile))]);
      return { profiles, responses: [['id', ...source.items.map(({ id }) => id)], ...rows] };
    });

    for (const [label, settings] of Object.entries(ESTIMATORS)) {
      const fits = classes.map(({ profiles, responses }) => {
        const result = fit(test, responses, { method, ...settings });
        const right = result.examinees.flatMap(({ profile }, i) => [0, 1].map((k) => +(profile[k] === profiles[i][k])));
        return { right: mean(right), estimates: itemParameters(result).map(({ estimate }) => estimate) };
      });
      const rmses = truth.map(({ estimate }, p) =>
        rootMeanSquare(fits.map(({ estimates }) => estimates[p] - estimate)),
      );
      const worst = {};
      truth.forEach(({ item }, p) => rmses[p] >= 0.5 && (worst[item] = Math.max(worst[item] ?? 0, rmses[p])));
      row(
        method,
        label,
        short(mean(fits.map(({ right }) => right))),
        `${rmses.filter((rmse) => rmse < 0.5).length} of ${rmses.length}`,
        short(median(rmses)),
        Object.entries(worst)
          .map(([item, rmse]) => `${item} up to ${rmse.toFixed(1)}`)
          .join(', '),
      );
    }
  }
}
