// JAGS and Stan on a fit's own data. Each gives `{ ess, cpu }`, or the reason why it cannot run.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from '../measure.mjs';
import { cache, once } from '../once.mjs';

export const shared = resolve('..', 'shared');
const rscript = process.env.QMC_RSCRIPT ?? 'Rscript';
const cmdstan = process.env.QMC_CMDSTAN ?? process.env.CMDSTAN;

export const hasR = (...packages) =>
  spawnSync(rscript, ['-e', packages.map((name) => `library(${name})`).join(';')]).status === 0;

/** Runs one of this folder's R scripts, which print JSON. */
export function runR(script, ...args) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return JSON.parse(execFileSync(rscript, [path, ...args.map(String)], { encoding: 'utf8', maxBuffer: 2 ** 28 }));
}

function saved(name, value) {
  writeFileSync(join(scratch, name), JSON.stringify(value));
  return join(scratch, name);
}

const maskOf = (bits) => parseInt(bits.split('').toReversed().join(''), 2);
const answersOf = ({ examinees }) =>
  examinees.map(({ answers }) => answers.split('').map((letter) => letter.charCodeAt(0) - 96));
const profilesOf = ({ attributes }) => Array.from({ length: 2 ** attributes.length }, (_, profile) => profile);

/** The option, from 1, that a profile matches under mc-cdt; 0 for none. */
function attracts({ options }, profile) {
  const vectors = options.map((option) => maskOf(option.vector));
  const key = options.findIndex((option) => option.key);
  if ((profile & vectors[key]) === vectors[key]) return key + 1;
  const seen = profile & vectors.reduce((union, vector) => union | vector);
  return seen ? vectors.indexOf(seen) + 1 : 0;
}

export function jags(result, run) {
  const { items, attributes } = result;
  const x = answersOf(result);
  const testlets = [...new Set(items.map((item) => item.testlet))];
  const data = {
    N: x.length,
    J: items.length,
    K: attributes.length,
    D: testlets.length,
    H: items[0].options.length,
    place: attributes.map((_, k) => 2 ** k),
    testlet: items.map((item) => testlets.indexOf(item.testlet) + 1),
    attracts: items.map((item) => profilesOf(result).map((profile) => attracts(item, profile))),
    seen: x.map((row) => row.map(() => 1)),
    x,
  };
  const model = join(shared, 'peers', 'mc-cdt.jags');
  return once(model, { data, ...run }, () =>
    hasR('rjags', 'posterior', 'jsonlite')
      ? runR('jags.R', model, saved('jags.json', { data, ...run }))
      : 'no R with rjags, posterior and jsonlite: set QMC_RSCRIPT',
  );
}

export function stan(result, run) {
  const x = answersOf(result);
  const data = {
    N: x.length,
    J: result.items.length,
    M: result.items[0].options.length,
    C: profilesOf(result).length,
    masters: result.items.map((item) => profilesOf(result).map((profile) => (profile & maskOf(item.needs) ? 1 : 0))),
    x,
  };
  const model = join(shared, 'peers', 'ordm.stan');
  return once(model, { data, ...run }, () => {
    if (!cmdstan) return 'no CmdStan: set QMC_CMDSTAN to its folder';
    if (!hasR('posterior', 'jsonlite')) return 'no R with posterior and jsonlite: set QMC_RSCRIPT';
    const program = join(cache, process.platform === 'win32' ? 'ordm.exe' : 'ordm');
    if (!existsSync(program)) {
      copyFileSync(model, join(cache, 'ordm.stan'));
      execFileSync('make', ['-C', cmdstan, program.replaceAll('\\', '/')], { stdio: ['ignore', 'ignore', 'inherit'] });
    }
    return runR('stan.R', program, saved('stan.json', data), run.chains, run.burnIn, run.draws);
  });
}
