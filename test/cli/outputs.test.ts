import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import readExcelFile from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { csvFile } from '../../client/cli/outputs/csv.js';
import { renderResult } from '../../client/cli/outputs/index.js';
import { resultJson } from '../../client/cli/outputs/json.js';
import { pageData } from '../../client/report/host.js';
import { fit, fitLazily, simulate } from '../../server/engine/index.js';
import { deLaTorre, nestedTest, seeded } from '../bench/designs.mjs';
import { CLASS, FILES, TEST } from '../report/school.js';
import { folderWith, qmc } from '../support.js';

const parsed = (csv: string) => Papa.parse<string[]>(csv.trimEnd(), { delimiter: ',', newline: '\n' }).data;
const written = (cells: string[]) => parsed([...csvFile([[...cells, 'end']])].join(''))[0].slice(0, -1);

const joined = (content) => Buffer.concat([...content].map((piece) => Buffer.from(piece))).toString();

function output(name: string, ...args: string[]) {
  const folder = folderWith(FILES);
  expect(qmc(folder, 'fit', 'test.qmc', '--out', name, ...args).status).toBe(0);
  return readFileSync(join(folder, name));
}

test('a CSV escapes only what would start a formula', () => {
  const formulas = ['=1+1', '@SUM(A1)', '+A1', '-2+3', '\t=1', '\r=1'];
  expect(written(formulas)).toEqual(formulas.map((cell) => `'${cell}`));
  const harmless = ['007', '-5', '+0.5', '-', "'quoted", 'a=b', ' padded ', 'a,"b"\nc', 'Zoë'];
  expect(written(harmless)).toEqual(harmless);
});

test('any text comes back from a CSV', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ',', '"', '\n', '\r', ' ', 'é', '=') }).map((rest) => `x${rest}`);
  fc.assert(
    fc.property(fc.array(text), (cells) => {
      expect(written(cells)).toEqual(cells);
    }),
    { seed: 1 },
  );
});

test('the CSV has a row a student, in order, and a mark that tells Excel its encoding', () => {
  const bytes = output('out.csv');
  expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  const [headers, ...rows] = parsed(bytes.toString());
  const column = (name: string) => rows.map((row) => row[headers.indexOf(name)]);
  expect(column('id')).toEqual(['007', '008', "'=1+1", '010', '011', '-5']);
  expect(column('name')[4]).toBe('Silent, "Sam"');
  expect(column('simplify')).toEqual(['mastered', 'not yet', 'not yet', 'not sure', '', 'not sure']);
  expect(column('simplify mastery')).toEqual(['1', '0', '0', '0.5', '', '0.5']);
  expect(column('caution').slice(4)).toEqual(['no answers', 'few answers']);
});

test.each(['mc-npc', 'mc-dina'])(
  'under %s the workbook holds the rows of the CSV, with texts as typed',
  async (method) => {
    const sheets = await readExcelFile(output('out.xlsx', '--method', method));
    const sheet = (name: string) => sheets.find((candidate) => candidate.sheet === name)!.data;
    // The reader leaves Excel's escape for an underscore in place.
    const cells = sheet('Students').map((row) => row.map((cell) => String(cell ?? '').replace('_x005F_', '_')));
    expect(cells).toEqual(parsed(output('out.csv', '--method', method).toString().replace("'=", '=')));
    expect(sheet('Students')[1][0]).toBe('007');
    expect(sheet('Items')[3].slice(0, 2)).toEqual(['R1', '=2+2']);
    const [headers, , flipper] = sheet('Evidence');
    expect(Object.fromEntries(headers.map((header, at) => [header, flipper[at]]))).toMatchObject({
      'ready to learn': 'borrow, simplify',
      'borrow score': 1,
      'borrow out of': 5,
      'flip chosen': 4,
      'flip chances': 5,
    });
  },
);

test('any text stays text in a workbook of many columns', async () => {
  const names = ['<a & "b">', ' padded ', 'two\nlines', '=1+1', 'constructor', '😀', 'bell\x07', 'x'.repeat(40_000)];
  const wide = nestedTest(14, 14, seeded(1));
  const [header, ...rows] = simulate(wide, { examinees: 400 }).responses;
  const result = fit(wide, [header, ...rows]);
  result.examinees.forEach((student, i) => (student.name = names[i % names.length]));
  const bytes = Buffer.from((await renderResult(result, 'xlsx')) as Uint8Array);
  const [{ data }] = await readExcelFile(bytes, { trim: false });
  expect(data.slice(-8).map((row) => row[1])).toEqual([...names.slice(0, 6), 'bell', 'x'.repeat(32_767)]);
  expect(data.map((row) => row[data[0].indexOf('distance')])).toEqual([
    'distance',
    ...result.examinees.map(({ distance }) => distance),
  ]);
});

test("a sheet wider than Excel's is refused", async () => {
  const declared = Array.from({ length: 8200 }, (_, m) => `misconception m${m}\n`).join('');
  await expect(renderResult(fit(declared + TEST, CLASS), 'xlsx')).rejects.toThrow(/at most 16,384 columns/);
});

test('too many students for a workbook are refused before any row is made', async () => {
  const result = fit(TEST, CLASS);
  const examinees = { length: 1_000_000, at: () => result.examinees[0], [Symbol.iterator]: () => expect.unreachable() };
  await expect(renderResult({ ...result, examinees }, 'xlsx')).rejects.toThrow(
    /at most .* 1,000,000 students.* Write a \.csv/,
  );
});

test.each(['mc-npc', 'mc-dina'] as const)('under %s the streamed JSON is the whole result', (method) => {
  const result = fit(TEST, CLASS, { method });
  result.examinees[1] = { ...result.examinees[1], name: 'a "b"\n', group: '4\\A', occasion: 'before' };
  expect(JSON.parse(joined(resultJson(result)))).toEqual(JSON.parse(JSON.stringify(result)));
});

test.each(['csv', 'json'] as const)(
  'a large cohort is written as %s just as each of its rows would be',
  async (format) => {
    const awkward = ['', '=1+1', 'Zoë "Z", \\ 😀', '987654321', 'x'.repeat(40), 'two\nlines', '4A'];
    const [header, ...rows] = simulate(deLaTorre, { examinees: 9000, hitRate: 0.6, blanks: 0.3 }).responses;
    const cohort = rows.map(([id, ...answers], i) => [
      i % 5 ? id : `${awkward[i % 7]}${i}`,
      i === 4000 ? 'long '.repeat(60_000) : awkward[i % 7],
      awkward[(i % 3) * 3],
      ...(i % 100 ? answers : answers.map(() => '')),
    ]);
    const result = fitLazily(deLaTorre, [['id', 'name', 'group', ...header.slice(1)], ...cohort]);
    const examinees = [...result.examinees];
    expect(new Set(examinees.map(({ tied }) => Math.min(3, tied.length))).size).toBe(4);
    expect(new Set(examinees.map(({ flags }) => flags?.[0])).size).toBe(3);
    const [quick, plain] = await Promise.all(
      [result, { ...result, examinees }].map((one) => renderResult(one, format)),
    );
    expect(joined(quick).split('\n')).toEqual(joined(plain).split('\n'));
  },
);

test('past its limit a page gets the first students, and is told so', () => {
  const result = fit(TEST, CLASS);
  const json = Buffer.from(joined(resultJson(result)));
  const page = (limit: number) => JSON.parse(new TextDecoder().decode(pageData(json, limit)));
  expect(page(json.length).cut).toBeUndefined();
  for (const cut of [page(json.length - 300), JSON.parse(joined(resultJson(result, json.length - 600)))]) {
    expect(cut).toMatchObject({ cut: true, summary: { students: 5 } });
    expect(cut.examinees.length).toBeOneOf([1, 2, 3, 4, 5]);
    expect(cut.examinees).toEqual(page(Infinity).examinees.slice(0, cut.examinees.length));
  }
});

test('the HTML is one file under 1 MB, in which no text can end its data', () => {
  const html = output('out.html', '--method', 'mc-dina').toString();
  expect(Buffer.byteLength(html)).toBeLessThan(1_000_000);
  expect(html).toContain("default-src 'none'");
  expect(html.match(/<\/script|<!--/gi)).toEqual(['</script', '</script']);
  const data = JSON.parse(/id="result">(.*?)<\/script>/s.exec(html)![1]);
  expect(data.examinees[2].name).toBe('<script>alert(1)</script>');
});
