import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, fix, format } from '../../../server/engine/analysis/check.js';
import { InputError } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { diagnose, errorsIn, silence } from '../../../server/engine/language/diagnose.js';
import * as edit from '../../../server/engine/language/edits.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { printTest } from '../../../server/engine/language/print.js';
import { standInFor } from '../../../server/engine/language/stand-in.js';
import { isNamed, occurrencesOf, rename } from '../../../server/engine/language/symbols.js';
import { contains } from '../../../server/engine/qmatrix/mask.js';
import { closure, permittedProfiles } from '../../../server/engine/qmatrix/profiles.js';
import { namesIn, type Test } from '../../../server/engine/qmatrix/test.js';
import { blows, damaged, files, meaning, notesIn, seeded, struck, tests } from './arbitraries.js';

const read = (text: string) => meaning(analyse(text).test);
const comments = (text: string) =>
  analyse(text).lines.flatMap(({ comment }) => (comment ? text.slice(comment.start, comment.end).trimEnd() : []));

/** The same files, half of them with a broken item at the end. */
const withErrors = fc
  .tuple(files, fc.constantFrom('', '', '\nitem\n *A "open\n  B 12', '\natribute\n'))
  .map(([file, tail]) => ({ ...file, text: file.text + tail }));

/** Applies edits, and checks that no comment was lost and no error gained. */
function applied(text: string, edits: edit.TextEdit[]) {
  const after = edit.applyEdits(text, edits);
  expect(notesIn(after)).toEqual(notesIn(text));
  expect(analyse(after).faults.length, after).toBe(analyse(text).faults.length);
  return read(after);
}

/** Every vector by its names, so that tests with other attribute orders compare. */
const vectorsOf = ({ items, attributes }: Test) =>
  items.map((item) =>
    (item.kind === 'scored' ? [item.needs] : item.options.map(({ vector }) => vector)).map((vector) =>
      namesIn(vector, attributes).sort(),
    ),
  );
const textsOf = ({ items }: Test) =>
  items.map((item) => [item.text, item.kind === 'choice' && item.options.map(({ text }) => text)]);

test('a test means the same however it is typed', () => {
  fc.assert(
    fc.property(files, ({ test, text }) => {
      expect(meaning(parseTest(text))).toEqual(test);
    }),
    seeded(),
  );
});

test('a printed test reads back, and is formatted', () => {
  const property = fc.property(tests, fc.constantFrom('names', 'bits' as const), (test, notation) => {
    const text = printTest(test, { notation, comments: ['one\ntwo'] });
    expect(meaning(parseTest(text))).toEqual(test);
    expect(format(text)).toBe(text);
  });
  fc.assert(property, seeded());
});

test('formatting twice equals formatting once, and changes neither the test, its errors nor its comments', () => {
  const property = fc.property(
    fc.oneof(
      files.map(({ text }) => text),
      damaged,
    ),
    (text) => {
      const once = format(text);
      expect(format(once)).toBe(once);
      expect(read(once)).toEqual(read(text));
      expect(errorsIn(analyse(once)).map(({ code }) => code)).toEqual(errorsIn(analyse(text)).map(({ code }) => code));
      expect(comments(once)).toEqual(comments(text));
    },
  );
  fc.assert(property, seeded(400));
});

test('any text is checked, and every fix on offer applies and keeps the comments', () => {
  const property = fc.property(fc.oneof(damaged, damaged, fc.string({ unit: 'binary' })), (text) => {
    const analysis = analyse(text);
    expect(check(text).diagnostics.every(({ line, column }) => line >= 1 && column >= 1)).toBe(true);
    expect(errorsIn(analyse(printTest(standInFor(analysis).test)))).toEqual([]);
    for (const diagnostic of diagnose(analysis))
      for (const { edits } of [...(diagnostic.fixes?.() ?? []), ...silence(analysis, diagnostic)])
        expect(notesIn(edit.applyEdits(text, edits))).toEqual(notesIn(text));
    const fixed = fix(text).text;
    expect(fix(fixed).text).toBe(fixed);
  });
  fc.assert(property, seeded(300));
});

test('an analysis that reuses an earlier one equals a fresh one', () => {
  const property = fc.property(files, blows, ({ text }, drawn) => {
    let analysis = analyse(text);
    const versions = drawn.map((_, count) => struck(text, drawn.slice(0, count + 1)));
    for (const version of [...versions, ...versions.toReversed(), text]) {
      analysis = analyse(version, analysis);
      const fresh = analyse(version);
      for (const part of ['lines', 'statements', 'faults', 'test'] as const)
        expect(JSON.stringify(analysis[part])).toBe(JSON.stringify(fresh[part]));
    }
  });
  fc.assert(property, seeded(100));
});

test('setting a vector changes that option and nothing else', () => {
  const property = fc.property(withErrors, fc.nat(), fc.nat(), fc.nat(), ({ test, text }, item, option, bits) => {
    const analysis = analyse(text);
    const j = item % test.items.length;
    const expected = meaning(test);
    const target = expected.items[j];
    const vector = closure(bits % (1 << test.attributes.length), test.attributes);
    const h = target.kind === 'choice' ? option % target.options.length : undefined;
    if (target.kind === 'scored') target.needs = vector;
    else target.options[h!].vector = vector;
    expect(applied(text, edit.setVector(analysis, analysis.items[j], h, vector))).toEqual(expected);
  });
  fc.assert(property, seeded());
});

test('moving or swapping the key changes two options and nothing else', () => {
  const property = fc.property(withErrors, fc.nat(), fc.boolean(), ({ test, text }, option, swap) => {
    const analysis = analyse(text);
    const expected = meaning(test);
    const [target] = expected.items;
    fc.pre(target.kind === 'choice');
    const h = option % target.options.length;
    const [old, next] = [target.options.find(({ key }) => key)!, target.options[h]];
    if (swap) [old.vector, next.vector] = [next.vector, old.vector];
    [old.key, next.key] = [false, true];
    expect(applied(text, (swap ? edit.swapKey : edit.moveKey)(analysis, analysis.items[0], h))).toEqual(expected);
  });
  fc.assert(property, seeded());
});

test('changing notation changes nothing', () => {
  const property = fc.property(withErrors, fc.constantFrom('names', 'bits', 'lacks' as const), ({ test, text }, to) => {
    const analysis = analyse(text);
    expect(
      applied(
        text,
        analysis.items.flatMap((item) => edit.convertNotation(analysis, item, to)),
      ),
    ).toEqual(test);
  });
  fc.assert(property, seeded());
});

test('adding, moving or removing an attribute keeps what every vector means', () => {
  const property = fc.property(withErrors, fc.nat(), ({ test, text }, index) => {
    const analysis = analyse(text);
    const names = test.attributes.map(({ name }) => name);
    const k = index % names.length;
    const rest = vectorsOf(test).map((item) => item.map((vector) => vector.filter((name) => name !== names[k])));
    const moved = k ? names.with(k, names[k - 1]).with(k - 1, names[k]) : names;
    for (const [edits, attributes, vectors] of [
      [edit.addAttribute(analysis, 'He said "hi"', k), names.toSpliced(k + 1, 0, 'He said "hi"'), vectorsOf(test)],
      [edit.moveAttribute(analysis, k, -1), moved, vectorsOf(test)],
      [edit.removeAttribute(analysis, k), names.toSpliced(k, 1), rest],
    ] as const) {
      const after = applied(text, edits);
      expect(after.attributes.map(({ name }) => name)).toEqual(attributes);
      expect(vectorsOf(after)).toEqual(vectors);
      expect(textsOf(after)).toEqual(textsOf(test));
    }
  });
  fc.assert(property, seeded());
});

test('appending an item, linking a file and omitting an item leave the rest alone', () => {
  const property = fc.property(withErrors, ({ test, text }) => {
    const analysis = analyse(text);
    const item = { ...test.items[0], id: 'new' };
    const link = { path: 'new.csv', group: 'Class 1' };
    const omitted = test.items.with(0, { ...test.items[0], omit: !test.items[0].omit });
    expect(applied(text, edit.appendItem(analysis, item))).toEqual({ ...test, items: [...test.items, item] });
    expect(applied(text, edit.setLink(analysis, link))).toEqual({ ...test, links: [...test.links, link] });
    expect(applied(text, edit.setLink(analysis, link, 0))).toEqual({ ...test, links: [link] });
    expect(applied(text, edit.setOmitted(analysis.items[0], !item.omit))).toEqual({ ...test, items: omitted });
  });
  fc.assert(property, seeded(100));
});

test('a rename is refused if it collides, and otherwise changes only the name', () => {
  const names = fc.constantFrom('fresh', 'fresh one', 'He said "hi"', 'shows', 'item', 'add', 'A', 'Q1', 'place value');
  const property = fc.property(withErrors, fc.nat(), names, ({ test, text }, index, name) => {
    const analysis = analyse(text);
    const places = analysis.statements
      .filter(({ slip }) => !slip)
      .flatMap((statement) => statement.line.tokens.filter(isNamed).map((token) => ({ statement, token })));
    const place = places[index % places.length];
    fc.pre(place.token.value !== name);
    if (occurrencesOf(analysis, place, name).length) {
      expect(() => rename(analysis, place, name)).toThrow(InputError);
      return;
    }
    const after = applied(text, rename(analysis, place, name));
    const blurred = (value: Test) =>
      JSON.stringify(value, (key, part) =>
        key !== 'text' && key !== 'why' && [name, place.token.value].includes(part) ? '?' : part,
      );
    expect(after).not.toEqual(test);
    expect(JSON.parse(blurred(after))).toEqual(JSON.parse(blurred(test)));
  });
  fc.assert(property, seeded(300));
});

test('the warnings on distractors agree with their definitions, profile by profile', () => {
  const property = fc.property(tests, (test) => {
    const profiles = [...permittedProfiles(test.attributes)];
    const { diagnostics, items } = check(printTest(test));
    for (const item of test.items) {
      if (item.kind === 'scored' || item.omit) continue;
      const { levels } = items.find(({ id }) => id === item.id)!;
      const count = (code: string) =>
        diagnostics.filter((found) => found.code === code && found.item === item.id).length;
      const key = item.options.find((option) => option.key)!;
      const coded = item.options.filter((option) => option.vector && !option.key);
      const mastered = (profile: number) => coded.filter(({ vector }) => contains(profile, vector));
      const missing = profiles.filter((profile) => !contains(profile, key.vector)).map(mastered);
      const ideal = new Set(missing.map((options) => Math.max(0, ...options.map(({ label }) => levels[label]))));
      const redundant = coded.filter(
        (option) => !ideal.has(levels[option.label]) || coded.find(({ vector }) => vector === option.vector) !== option,
      );
      const torn = missing.some(
        (all) => all.length > 1 && !all.some((top) => all.every(({ vector }) => contains(top.vector, vector))),
      );
      expect(count('redundant-distractor')).toBe(redundant.length);
      expect(count('ambiguous-distractors')).toBe(Number(torn));
    }
  });
  fc.assert(property, seeded(300));
});
