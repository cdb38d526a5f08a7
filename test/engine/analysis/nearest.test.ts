import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check, fit, simulate } from '../../../server/engine/index.js';

const LABELS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const bitsOf = (mask, length) => Array.from({ length }, (_, k) => (mask >> k) & 1).join('');
const ones = (bits) => bits.replaceAll('0', '').length;
const holds = (profile, vector) => vector.split('').every((bit, k) => bit === '0' || profile[k] === '1');
const apart = (a, b) => a.split('').filter((bit, k) => bit !== b[k]).length;

/** Items are lists of vectors, key first. `chain` makes each attribute from there on require the one before. */
function textOf({ attributes, chain, items, blanks }) {
  const declared = Array.from(
    { length: attributes },
    (_, k) => `attribute a${k}${k > chain ? ` requires a${k - 1}` : ''}`,
  );
  const written = items.map((vectors, j) => [
    `item I${j}`,
    ...vectors.map((vector, h) => `${h ? '' : '*'}${LABELS[h]} ${vector}`),
  ]);
  return [`blanks ${blanks}`, 'nesting free', ...declared, ...written.flat()].join('\n');
}

/** The definition, by enumeration, in whole numbers. */
function enumerate({ attributes, chain, items, blanks }, answers, method) {
  const close = (bits) => bits.replace(/./g, (bit, k) => (k >= chain && bits.slice(k).includes('1') ? '1' : bit));
  const unit = 26771144400;
  const coded = items.map((written) => {
    const vectors = written.map((vector, h) => (h && method === 'npc' ? '0'.repeat(attributes) : close(vector)));
    const ranked = [...new Set(vectors.slice(1).filter(ones))].sort((a, b) => ones(b) - ones(a) || (a < b ? 1 : -1));
    const [all, some] = [vectors.length, vectors.filter(ones).length];
    return { vectors, ranked, weight: some === all ? 0 : unit - (unit / all) * (some - 1) };
  });
  const profiles = Array.from({ length: 2 ** attributes }, (_, mask) => bitsOf(mask, attributes)).filter(
    (bits) => close(bits) === bits,
  );
  const distances = profiles.map((profile) =>
    coded.reduce((sum, { vectors, ranked, weight }, j) => {
      const ideal = holds(profile, vectors[0]) ? 'key' : ranked.find((vector) => holds(profile, vector));
      if (answers[j] === null) return sum + (blanks === 'wrong' && ideal === 'key' ? unit : 0);
      const observed = answers[j] ? ranked.find((vector) => vector === vectors[answers[j]]) : 'key';
      return sum + (observed === ideal ? 0 : ideal ? unit : weight);
    }, 0),
  );
  const least = Math.min(...distances);
  const tied = profiles.filter((_, p) => distances[p] === least).sort();
  const spread = (profile) => tied.reduce((sum, other) => sum + apart(profile, other), 0);
  const [profile] = tied.toSorted((a, b) => spread(a) - spread(b) || ones(a) - ones(b));
  return { distance: least / unit, tied, profile };
}

const designs = (attributes, options, items) =>
  fc.integer(attributes).chain((count) => {
    const vector = fc.uniqueArray(fc.nat(count - 1), { minLength: 1, maxLength: 3 }).map((ks) =>
      bitsOf(
        ks.reduce((mask, k) => mask | (1 << k), 0),
        count,
      ),
    );
    const distractors = fc.array(fc.oneof(vector, fc.constant('0'.repeat(count))), {
      minLength: 1,
      maxLength: options - 1,
      size: 'max',
    });
    return fc.record({
      attributes: fc.constant(count),
      chain: fc.nat(count + 3),
      blanks: fc.constantFrom('skip', 'wrong'),
      items: fc.array(
        fc.tuple(vector, distractors).map((parts) => parts.flat()),
        { ...items, size: 'max' },
      ),
    });
  });

describe.each(['mc-npc', 'npc'])('%s', (method) => {
  it.each([
    ['short tests', designs({ min: 1, max: 7 }, 4, { minLength: 1, maxLength: 8 }), 40],
    ['long tests', designs({ min: 3, max: 6 }, 6, { minLength: 30, maxLength: 60 }), 10],
    ['items of up to 26 options', designs({ min: 2, max: 6 }, 26, { minLength: 40, maxLength: 50 }), 6],
  ])('agrees with enumeration on %s', (_, arbitrary, numRuns) => {
    fc.assert(
      fc.property(arbitrary, fc.nat(), (design, seed) => {
        const text = textOf(design);
        const { responses } = simulate(text, { examinees: 12, blanks: 0.2, hitRate: 0.6, seed });
        responses[1][1] = 'A';
        const link = { cells: 'labels' };
        fit(text, [{ rows: responses, link }], { method }).examinees.forEach((examinee, i) => {
          const answers = responses[i + 1].slice(1).map((label) => (label ? LABELS.indexOf(label) : null));
          if (answers.every((answer) => answer === null)) return expect(examinee.profile).toBeNull();
          const expected = enumerate(design, answers, method);
          expect(examinee).toMatchObject({ ...expected, distance: expect.closeTo(expected.distance, 9) });
          const shares = examinee.mastery.map(
            (_share, k) => expected.tied.filter((bits) => bits[k] === '1').length / expected.tied.length,
          );
          expect(examinee.mastery).toEqual(shares);
        });
      }),
      { seed: 11, numRuns },
    );
  });
});

it('counts the ideal patterns as enumeration does', () => {
  fc.assert(
    fc.property(designs({ min: 1, max: 6 }, 5, { minLength: 1, maxLength: 7 }), (design) => {
      const text = textOf(design);
      const { completeness } = fit(text, simulate(text, { examinees: 3 }).responses);
      expect(check(text).completeness).toMatchObject({
        profiles: completeness.profiles,
        distinct: completeness.distinct,
      });
    }),
    { seed: 12, numRuns: 80 },
  );
});

it('classifies on 20 attributes when prerequisites leave few profiles', () => {
  const items = Array.from({ length: 20 }, (_, k) => [bitsOf(1 << k, 20), '-', '-']);
  const rows = [
    ['id', ...items.map((_, j) => `I${j}`)],
    ['x', ...items.map((_, j) => (j < 13 ? 'A' : 'B'))],
  ];
  const [examinee] = fit(textOf({ attributes: 20, chain: 0, items, blanks: 'skip' }), rows).examinees;
  expect(examinee).toMatchObject({ profile: '1'.repeat(13) + '0'.repeat(7), distance: 0 });
});

it('tells an attribute that the answers leave open from one that the test cannot show', () => {
  const test = 'attribute a\nattribute b\nitem X\n*A a\nB -\nitem Y\n*A a\nB -\nitem Z\n*A a b\nB -';
  const { examinees, warnings, completeness } = fit(test, 'id,X,Y,Z\nall,A,A,A\nnone,B,B,B\ntorn,A,B,B');
  expect(examinees.map(({ verdicts }) => verdicts)).toEqual(['11', '0-', '?-']);
  expect(completeness.witnesses).toEqual([{ attribute: 'b', pair: ['00', '01'] }]);
  expect(warnings[0]).toMatch(/3 of its 4 profiles apart, so b cannot be determined for 2 students/);
});
