import { expect, it } from 'vitest';
import { fit, review, simulate } from '../../../server/engine/index.js';
import { deLaTorre } from './support.js';

const { responses } = simulate(deLaTorre, { examinees: 600, seed: 5 });
const rewrite = (text, id, options) =>
  text.replace(new RegExp(`item ${id}\n(.+\n){4}`), `item ${id}\n${options.split(', ').join('\n')}\n`);
const changes = ({ suggestions }) =>
  suggestions.map(({ kind, item, option, vector }) => [kind, item, option, vector].filter(Boolean).join(' ')).sort();

it('suggests nothing for a correct test', () => {
  expect(review(deLaTorre, responses)).toMatchObject({ conclusive: true, suggestions: [] });
});

it.each([
  ['distractors draw only those with exactly their attributes', deLaTorre, 'mc-s-dina1'],
  ['each attribute of a key helps in part', deLaTorre.replaceAll(/^(\s*[A-D]) +[01]{5}/gm, '$1 -'), 'gdina'],
])('suggests nothing when %s', (_, test, method) => {
  expect(changes(review(test, simulate(test, { examinees: 1000, method }).responses))).toEqual([]);
});

it('restores a vector when distractors draw only those with exactly their attributes', () => {
  const exact = simulate(deLaTorre, { examinees: 1000, method: 'mc-s-dina1' }).responses;
  expect(changes(review(rewrite(deLaTorre, 'I11', '*A 11000, B -, C -, D -'), exact))).toEqual(['recode I11 B 10000']);
});

it('does not take a weak item for a miscoded one', () => {
  const weak = simulate(deLaTorre, { examinees: 600, hitRate: 0.33, seed: 6 }).responses;
  const rows = responses.map((row, i) => (i % 4 ? row.with(21, weak[i][21]).with(25, weak[i][25]) : row));
  expect(changes(review(deLaTorre, rows))).toEqual([]);
});

it('restores a key, a vector, a missing code and a spurious one', () => {
  const faulty = Object.entries({
    I3: 'A -, B -, *C 00100, D -',
    I7: '*A 01001, B -, C -, D -',
    I11: '*A 11000, B -, C -, D -',
    I4: '*A 00010, B -, C -, D 10000',
  }).reduce((text, [id, options]) => rewrite(text, id, options), deLaTorre);
  const found = review(faulty, responses);
  expect(changes(found)).toEqual(['key I3 A', 'recode I11 B 10000', 'recode I4 D 00000', 'recode I7 A 01000']);

  const [before, after] = [faulty, deLaTorre].map((text) => fit(text, responses).examinees);
  expect(found.reclassified).toBe(before.filter(({ profile }, i) => profile !== after[i].profile).length);
  expect(found.suggestions.find(({ item }) => item === 'I11').evidence.summary).toMatch(
    /students with A1, not A2, [78]\d% chose B/,
  );
});

it('does not take a hard item for a miskeyed one', () => {
  // Most of those who would be right now fall for B, which then draws more students than the key does.
  const hard = responses.map((row, i) => (i % 5 > 1 && row[1] === 'A' ? row.with(1, 'B') : row));
  expect(review(deLaTorre, hard).suggestions.filter(({ kind }) => kind === 'key')).toEqual([]);
});

it.each([
  ['0 1', 'dina'],
  ['0 1 2 3', 'ordm'],
])('corrects what scored items on %s need', (labels, method) => {
  const needs = ['a', 'b', 'c', 'a', 'b', 'c', 'a', 'b', 'c', 'a b', 'b c', 'a c', 'a b', 'b c', 'a c'];
  const testOf = (own) =>
    `attribute a\nattribute b\nattribute c\nscale s ${labels}\n${own.map((names, j) => `item I${j} on s needs ${names}`).join('\n')}`;
  const rows = simulate(testOf(needs), { examinees: 1000, method }).responses;
  expect(changes(review(testOf(needs), rows))).toEqual([]);
  expect(changes(review(testOf(needs.with(0, 'a c').with(9, 'a').with(4, 'c')), rows))).toEqual([
    'recode I0 100',
    'recode I4 010',
    'recode I9 110',
  ]);
});

it('says that it cannot tell from a few students', () => {
  const found = review(rewrite(deLaTorre, 'I3', 'A -, B -, *C 00100, D -'), responses.slice(0, 21));
  expect(found).toMatchObject({
    conclusive: false,
    suggestions: [],
    verdict: expect.stringMatching(/too few students to tell/),
  });
});
