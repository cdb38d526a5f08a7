// Three small tests whose truth is drawn from the default priors. The priors and models are written out again here,
// from docs/mcmc.md, so that a fault in the sampler's own cannot hide itself.
import { randomGamma, randomNormal } from 'd3-random';

const PROFILES = [0, 1, 2, 3];
const BITS = ['00', '10', '01', '11'];
const HIT = 0.82;
const NEEDS = [1, 2, 1, 2, 3, 3];
const NAMES = ['', 'a', 'b', 'a b'];

const sum = (values) => values.reduce((a, b) => a + b, 0);
const normalised = (values) => values.map((value) => value / sum(values));
const logit = (share) => Math.log(share / (1 - share));
const holds = (profile, vector) => (profile & vector) === vector;

function priors(random) {
  const normal = randomNormal.source(random)();
  const gamma = randomGamma.source(random);
  return {
    normal,
    /** Returns what draws a simplex from its start and the role of each cell. */
    family() {
      const weight = 2 * Math.exp(1.2 * normal());
      const factors = {};
      return (start, roles) => {
        const centre = normalised(start.map((share, h) => share * (factors[roles[h]] ??= Math.exp(normal()))));
        return normalised(centre.map((share) => gamma(1 + weight * start.length * share)()));
      };
    },
    /** Returns what draws a value of one role. */
    pool(centre, usualSpread, lower = -Infinity) {
      const spread = usualSpread * Math.exp(0.6 * normal());
      const near = (lower - centre) / spread;
      return () => {
        for (;;) {
          // Far out in the tail, an exponential proposal does what plain rejection would take ages to.
          const z = near > 1 ? near - Math.log(1 - random()) / near : normal();
          if (z >= near && (near <= 1 || random() < Math.exp(-((z - near) ** 2) / 2))) return centre + spread * z;
        }
      };
    },
  };
}

const drawShares = (prior) => prior.family()([0.25, 0.25, 0.25, 0.25], [0, 1, 1, 2]);
const namedShares = (shares) => Object.fromEntries(shares.map((share, c) => [`profile_share[${BITS[c]}]`, share]));
const HEAD = 'attribute a\nattribute b\n';

/** The key A, then B for those who have only `a` where the key needs both, then uncoded options. */
const choiceItems = (place) =>
  NEEDS.map((needs, j) => `item I${j}${place(j)}\n*A ${NAMES[needs]}\nB ${needs === 3 ? 'a' : '-'}\nC -\n`).join('');
const idealOption = (needs, profile) => (holds(profile, needs) ? 0 : needs === 3 && holds(profile, 1) ? 1 : -1);

/**
 * `draw` gives the shares of the profiles, the true parameters by their columns in the draws, the standard deviation
 * of each testlet's effect, and an item's probabilities for a profile and an effect.
 */
export const WORLDS = [
  {
    method: 'mc-dina',
    text: HEAD + choiceItems(() => ''),
    labels: ['A', 'B', 'C'],
    draw(random) {
      for (;;) {
        const prior = priors(random);
        const families = { 0: prior.family(), 1: prior.family(), [-1]: prior.family() };
        const tables = NEEDS.map((needs) => {
          const roles = ['key', needs === 3 ? 'distractor' : 'uncoded', 'uncoded'];
          const startOf = (ideal) => roles.map((_, h) => (ideal < 0 ? 1 / 3 : h === ideal ? HIT : (1 - HIT) / 2));
          return Object.fromEntries([0, 1, -1].map((ideal) => [ideal, families[ideal](startOf(ideal), roles)]));
        });
        const probabilities = (j, profile) => tables[j][idealOption(NEEDS[j], profile)];
        const right = (profile) => sum(NEEDS.map((_, j) => probabilities(j, profile)[0]));
        if ([1, 2].some((k) => right(3) - right(3 - k) + right(k) - right(0) < 0)) continue;
        const shares = drawShares(prior);
        const truth = {
          ...namedShares(shares),
          'probability[I0,A,a]': tables[0][0][0],
          'probability[I1,A,none]': tables[1][-1][0],
          'probability[I4,B,a]': tables[4][1][1],
          'probability[I5,C,a+b]': tables[5][0][2],
        };
        return { shares, truth, sds: [], probabilities };
      }
    },
  },
  {
    method: 'mc-cdt',
    text: `${HEAD}testlet T0\ntestlet T1\n${choiceItems((j) => ` in T${j % 2}`)}`,
    labels: ['A', 'B', 'C'],
    testletOf: (j) => j % 2,
    draw(random) {
      const prior = priors(random);
      const slips = NEEDS.map(prior.pool(logit(1 - HIT) + 1.5 * prior.normal(), 0.7));
      const sds = [0, 1].map(prior.pool(0, 1, 0));
      const shares = drawShares(prior);
      const truth = {
        ...namedShares(shares),
        ...Object.fromEntries([0, 1, 4].map((j) => [`slip_logit[I${j}]`, slips[j]])),
        ...Object.fromEntries(sds.map((sd, t) => [`testlet_variance[T${t}]`, sd * sd])),
      };
      function probabilities(j, profile, effect) {
        const ideal = idealOption(NEEDS[j], profile);
        const slip = 1 / (1 + Math.exp(-slips[j] - effect));
        return [0, 1, 2].map((h) => (ideal < 0 ? 1 / 3 : h === ideal ? 1 - slip : slip / 2));
      }
      return { shares, truth, sds, probabilities };
    },
  },
  {
    method: 'ordm',
    text: `${HEAD}scale s 0 1 2\n${NEEDS.map((_, j) => `item I${j} on s needs ${NAMES[1 + (j % 2)]}\n`).join('')}`,
    labels: ['0', '1', '2'],
    draw(random) {
      const prior = priors(random);
      const [intercepts, effects, drops] = [[0.4 - logit(HIT)], [2 * logit(HIT), 0], [0.8, 0]].map(([start, lower]) =>
        NEEDS.map(prior.pool(start + 1.5 * prior.normal(), 0.7, lower)),
      );
      const shares = drawShares(prior);
      const truth = {
        ...namedShares(shares),
        'intercept[I0,1]': intercepts[0],
        'intercept[I1,2]': intercepts[1] - drops[1],
        'effect[I0,a]': effects[0],
        'effect[I3,b]': effects[3],
      };
      function probabilities(j, profile) {
        const step = intercepts[j] + (holds(profile, 1 + (j % 2)) ? effects[j] : 0);
        return normalised([0, step, 2 * step - drops[j]].map(Math.exp));
      }
      return { shares, truth, sds: [], probabilities };
    },
  },
];

/** Two passages of twelve items each. */
export const passages = `${HEAD}testlet T0\ntestlet T1\n${[0, 1, 2, 3].map((set) => choiceItems(() => ` in T${set % 2}`).replaceAll('item I', `item S${set}I`)).join('')}`;

function pick(shares, random) {
  let rest = random();
  return Math.max(
    0,
    shares.findIndex((share) => (rest -= share) < 0),
  );
}

/** Each examinee's category on each item. */
export function answersUnder({ testletOf }, { shares, sds, probabilities }, examinees, random) {
  const normal = randomNormal.source(random)();
  return Array.from({ length: examinees }, () => {
    const profile = pick(shares, random);
    const effects = sds.map((sd) => sd * normal());
    return NEEDS.map((_, j) => pick(probabilities(j, profile, effects[testletOf?.(j)]), random));
  });
}

export const rowsOf = ({ labels }, answers) => [
  ['id', ...NEEDS.map((_, j) => `I${j}`)],
  ...answers.map((row, i) => [`s${i}`, ...row.map((category) => labels[category])]),
];

const NODES = Array.from({ length: 41 }, (_, q) => (q - 20) / 4);
const HEIGHTS = normalised(NODES.map((node) => Math.exp((-node * node) / 2)));

/** Of one examinee's answers, by enumeration. */
export function logLikelihoodOf({ testletOf }, { shares, sds, probabilities }, answers) {
  const product = (profile, effect, counts) =>
    answers.reduce((all, category, j) => (counts(j) ? all * probabilities(j, profile, effect)[category] : all), 1);
  const overEffect = (profile, sd, t) =>
    sum(NODES.map((node, q) => HEIGHTS[q] * product(profile, sd * node, (j) => testletOf(j) === t)));
  const given = (profile) =>
    sds.length ? sds.reduce((all, sd, t) => all * overEffect(profile, sd, t), 1) : product(profile, 0, () => true);
  return Math.log(sum(PROFILES.map((profile) => shares[profile] * given(profile))));
}
