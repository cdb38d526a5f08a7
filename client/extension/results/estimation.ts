import { window, type QuickPickItem } from 'vscode';
import type { Method } from '../../../server/engine/analysis/settings.js';
import { publishedProfiles } from '../../../server/engine/estimation/mcmc/settings.js';

/** Arguments of the CLI, and the words that tell them apart from the defaults in a tab's title. */
export interface Estimation {
  args: string[];
  words: string[];
}

type Row = QuickPickItem & { args: string[]; suits?: (method: Method) => boolean };

const ESTIMATORS: Row[] = [
  { label: 'map', description: 'default', detail: 'Quick, and steady with few students.', args: [] },
  {
    label: 'ml',
    detail: 'Maximum likelihood, as R packages give it. Wants many students.',
    args: ['--estimator', 'ml'],
  },
  {
    label: 'mcmc',
    detail: 'Bayesian, with intervals and predictive checks. Runs until it converges.',
    args: ['--estimator', 'mcmc'],
  },
  {
    label: 'mcmc published',
    detail: "Bayesian, under the priors of the method's own paper.",
    args: ['--estimator', 'mcmc', '--priors', 'published'],
    suits: (method) => !!publishedProfiles(method),
  },
];

const PROFILES: Row[] = [
  { label: 'default', detail: 'The share of each profile is estimated, unless published priors fix it.', args: [] },
  {
    label: 'independent',
    detail: 'One share for each attribute, and no association.',
    args: ['--profiles', 'independent'],
  },
  { label: 'uniform', detail: 'Every permitted profile is as likely.', args: ['--profiles', 'uniform'] },
];

const CORES: Row[] = [
  { label: 'default', detail: 'An effect for each attribute of an item, and for their interactions.', args: [] },
  {
    label: 'dina core',
    detail: 'One effect, for those who have all of them.',
    args: ['--core', 'dina'],
    suits: (method) => ['nrdm', 'ordm', 'mordm'].includes(method),
  },
];

const MORE: Row = {
  label: 'More settings…',
  detail: 'The distribution over profiles, and the effects of ordinal models.',
  args: [],
};

/** Asks how to fit the models. Undefined if the user declines. */
export async function chooseEstimation(methods: Method[]): Promise<Estimation | undefined> {
  async function ask(title: string, rows: Row[]): Promise<Row | undefined> {
    const fitting = rows.filter((row) => methods.every((method) => row.suits?.(method) ?? true));
    return fitting.length > 1 ? window.showQuickPick(fitting, { title }) : fitting[0];
  }
  const first = await ask('Which estimator?', [...ESTIMATORS, MORE]);
  if (!first) return undefined;
  const chosen = [first];
  const steps = {
    'Which estimator?': ESTIMATORS,
    'Which distribution over profiles?': PROFILES,
    'Which effects?': CORES,
  };
  for (const [title, rows] of first === MORE ? Object.entries(steps) : []) {
    const row = await ask(title, rows);
    if (!row) return undefined;
    chosen.push(row);
  }
  const unusual = chosen.filter(({ args }) => args.length);
  return { args: unusual.flatMap(({ args }) => args), words: unusual.map(({ label }) => label) };
}
