// Random tests, and repair by exhaustive search. Written straight from the definitions, sharing no code with the engine.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

const within = (part, whole) => (part & whole) === part;
const bits = (mask, K) => Array.from({ length: K }, (_, k) => (mask >> k) & 1).join('');

function permitted(requires) {
  const all = Array.from({ length: 2 ** requires.length }, (_, profile) => profile);
  return all.filter((profile) => requires.every((needed, k) => !((profile >> k) & 1) || within(needed, profile)));
}

/** `{ requires, nesting, items: [{ key, wrong }] }`, as masks. `loose` is the share of distractors that ignore their key. */
export function randomDesign(seed, { K, J, prerequisites = 0, coded = 0.4, loose = 0, size = 3, options = () => 4 }) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const random = () => uniformFloat64(generator);
  const below = (count) => Math.floor(random() * count);
  const requires = Array.from({ length: K }, (_, k) => (k && random() < prerequisites ? 1 << below(k) : 0));
  const close = (mask) => requires.reduceRight((all, needed, k) => ((all >> k) & 1 ? all | needed : all), mask);
  const vector = () => close(Array.from({ length: 1 + below(size) }, () => 1 << below(K)).reduce((a, b) => a | b));
  const items = Array.from({ length: J }, () => {
    const key = vector();
    const distractor = () => (random() < loose ? vector() : close(key & below(2 ** K)));
    const wrong = Array.from({ length: options(random) - 1 }, () => (random() < coded ? distractor() : 0));
    return { key, wrong: wrong.map((option) => (option === key ? 0 : option)) };
  });
  return { requires, nesting: 'key', items };
}

export function textOf({ requires, nesting, items }) {
  const names = (mask) => requires.flatMap((_, k) => ((mask >> k) & 1 ? [`a${k}`] : [])).join(' ');
  const option = (vector, m) => ` ${m ? ' ' : '*'}${String.fromCharCode(65 + m)} ${bits(vector, requires.length)}`;
  return [
    `nesting ${nesting}`,
    ...requires.map((needed, k) => `attribute a${k}${needed ? ` requires ${names(needed)}` : ''}`),
    ...items.flatMap(({ key, wrong }, j) => [`item Q${j + 1}`, ...[key, ...wrong].map(option)]),
    '',
  ].join('\n');
}

/** The least number of changes that completes a design without a new fault and, for that number, of new items. */
export function exhaustiveRepair({ requires, nesting, items }) {
  const profiles = permitted(requires);
  const rank = (vector) =>
    `${bits(vector, requires.length).replaceAll('0', '').length}`.padStart(2) + bits(vector, requires.length);
  const ranks = new Map(profiles.map((profile) => [profile, rank(profile)]));
  const mastered = ({ wrong }, profile) => wrong.filter((vector) => vector && within(vector, profile));
  const ideal = (item, profile) =>
    within(item.key, profile) ? -1 : mastered(item, profile).reduce((a, b) => (ranks.get(b) > ranks.get(a) ? b : a), 0);
  const complete = (all) =>
    new Set(profiles.map((profile) => all.map((item) => ideal(item, profile)).join())).size === profiles.length;

  function faults(item) {
    const coded = item.wrong.filter(Boolean);
    const ambiguous = profiles.filter((profile) => {
      const held = mastered(item, profile);
      return !within(item.key, profile) && held.length && !held.some((a) => held.every((b) => within(b, a)));
    });
    const apart = coded.flatMap((a) => coded.filter((b) => !within(a, b) && !within(b, a)).map((b) => `${a}|${b}`));
    return [
      ...ambiguous.map((profile) => `ambiguous ${profile}`),
      ...coded
        .filter((vector) => within(item.key, vector) || !within(vector, item.key))
        .map((vector) => `outside ${vector}`),
      ...(nesting === 'chain' ? apart : []),
    ];
  }
  const known = items.map(faults);
  const sound = (all) =>
    all.every((item, j) => item === items[j] || faults(item).every((fault) => known[j]?.includes(fault)));

  // An attribute with its prerequisites must be some option's vector, and a change brings one vector.
  const alone = requires.map((_, k) => profiles.find((profile) => (profile >> k) & 1));
  const missing = (all) =>
    alone.filter((own) => !all.some(({ key, wrong }) => key === own || wrong.includes(own))).length;
  const uncoded = items.at(-1).wrong.map(() => 0);

  function possible(all, additions, codings, from) {
    if (missing(all) > additions + codings) return false;
    if (additions)
      return profiles.some((key) => key && possible([...all, { key, wrong: uncoded }], additions - 1, codings, 0));
    if (!codings) return sound(all) && complete(all);
    return all.some((item, j) => {
      const spare = item.wrong.indexOf(0);
      if (j < from || spare < 0) return false;
      const coded = (vector) => all.with(j, { key: item.key, wrong: item.wrong.with(spare, vector) });
      return profiles.some(
        (vector) => vector && !item.wrong.includes(vector) && possible(coded(vector), 0, codings - 1, j),
      );
    });
  }
  for (let changes = 0; ; changes++)
    for (let added = 0; added <= changes; added++)
      if (possible(items, added, changes - added, 0)) return { changes, added };
}
