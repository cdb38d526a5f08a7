import { createHash } from 'node:crypto';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { parseTest } from '../../server/engine/index.js';
import { inspectLinks, loadResponses, type LoadOptions } from '../../server/runner/responses.js';
import { quiz, workbook } from '../engine/responses/support.js';
import { folderWith } from '../support.js';

const HEADER = ['id', 'zoo', 'half', 'boil', 'noun'];
const CSV = `${HEADER.join()}\nJosé,A,B,C,D\n`;

function linked(files: Record<string, string | Uint8Array>, ...links: string[]) {
  const folder = folderWith(files);
  const test = parseTest(quiz() + links.map((link) => `responses ${link}\n`).join(''));
  const path = join(folder, 't.qmc');
  return {
    folder,
    load: (options?: LoadOptions) => loadResponses(test, path, options),
    inspect: () => inspectLinks(test, path),
  };
}

/** A workbook whose sheet has these cells under the header. */
function handmade(rows: string) {
  const header = HEADER.map((text, at) => `<c r="${'ABCDE'[at]}1" t="str"><v>${text}</v></c>`).join('');
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet';
  return zipSync({
    'xl/workbook.xml': strToU8('<workbook><sheets><sheet name="S" r:id="r1"/></sheets></workbook>'),
    'xl/_rels/workbook.xml.rels': strToU8(
      `<Relationships><Relationship Id="r1" Type="${type}" Target="worksheets/sheet1.xml"/></Relationships>`,
    ),
    'xl/worksheets/sheet1.xml': strToU8(
      `<worksheet><sheetData><row r="1">${header}</row>${rows}</sheetData></worksheet>`,
    ),
  });
}

describe('linked files', () => {
  it('are found beside the test, and carry the hash of their bytes', async () => {
    const text = CSV + 'Zoë,A,A,A,A\n'.repeat(9000);
    const { folder, load } = linked({ 'data/a.csv': text }, '"data\\a.csv"');
    const { ids, accounts } = await load();
    expect(new Set(ids)).toEqual(new Set(['José', 'Zoë']));
    expect(accounts).toMatchObject([
      { path: join(folder, 'data', 'a.csv'), hash: createHash('sha256').update(text).digest('hex') },
    ]);
  });

  it('give way to other paths, which keep only their missing codes', async () => {
    const { folder, load } = linked({ 'b.csv': CSV.replace(',D', ',9') }, '"absent.csv" missing 9 group Class');
    expect([...(await load({ paths: [join(folder, 'b.csv')] })).codes]).toEqual([0, 1, 2, 255]);
  });

  it('keep their clauses when named again as a path', async () => {
    const { folder, load } = linked({ 'a.csv': `${HEADER.join()}\n1,0,1,2,3` }, '"a.csv" codes 0 1 2 3');
    expect([...(await load({ paths: [join(folder, 'a.csv')] })).codes]).toEqual([0, 1, 2, 3]);
  });

  it('are not read outside the given folders, through a link or not', async () => {
    const outside = folderWith({ 'a.csv': CSV });
    const { folder, load } = linked({}, '"out/a.csv"');
    symlinkSync(outside, join(folder, 'out'), 'junction');
    await expect(load({ within: [folder] })).rejects.toThrow(/outside the workspace/);
    expect((await load({ within: [folder, outside] })).examinees).toBe(1);
  });

  it('are refused when they change during the reading', async () => {
    const { folder, load } = linked({ 'a.csv': CSV }, '"a.csv"');
    const progress = ({ fraction }: { fraction?: number }) =>
      fraction === 0 && writeFileSync(join(folder, 'a.csv'), `${CSV}2,A,A,A,A\n`);
    await expect(load({ progress })).rejects.toThrow(/changed while it was being read/);
  });

  it.each([
    ['windows-1252', Buffer.from(CSV, 'latin1')],
    ['utf-16', Buffer.from(`\uFEFF${CSV.replaceAll(',', '\t')}`, 'utf16le')],
  ])('in %s are refused until the link says so', async (encoding, bytes) => {
    const [{ problems, choices }] = await linked({ 'a.csv': bytes }, '"a.csv"').inspect();
    expect(problems).toMatchObject([{ kind: 'unreadable', message: expect.stringMatching(/not UTF-8/) }]);
    expect(choices.map(({ link }) => link)).toContainEqual({ path: 'a.csv', encoding });
    expect([...(await linked({ 'a.csv': bytes }, `"a.csv" encoding ${encoding}`).load()).ids]).toEqual(['José']);
  });

  it('must exist, be files, and be linked', async () => {
    await expect(linked({}, '"a.csv"').load()).rejects.toThrow(/a\.csv: There is no such file/);
    await expect(linked({ 'a/b': '' }, '"a"').load()).rejects.toThrow(/a folder/);
    await expect(linked({}).load()).rejects.toThrow(/links no responses/);
  });

  it('are each inspected, and a fault between them is laid at one', async () => {
    const files = { 'a.csv': CSV, 'b.csv': CSV, 'c.csv': CSV.replace(',D', ',9') };
    const [absent, odd] = await linked(files, '"x.csv"', '"c.csv" missing 8').inspect();
    expect(absent.problems).toMatchObject([{ kind: 'unreadable' }]);
    expect(odd).toMatchObject({
      headers: HEADER,
      problems: [{ kind: 'mismatch', line: 2, column: 5 }],
      choices: [{ link: { path: 'c.csv', missing: ['8', '9'] } }],
    });
    const [first, second] = await linked(files, '"a.csv"', '"b.csv"').inspect();
    expect([first.problems.length, second.problems.length, second.choices.length]).toEqual([0, 1, 3]);
  });
});

describe('workbooks', () => {
  const [a, b] = ['A', 'B'].map((letter) => [HEADER, [letter, letter, letter, letter, letter]]);

  it('are read from the one sheet that fits, beside notes, keys and scores', async () => {
    const sheets = {
      Notes: [['Read me']],
      Key: [HEADER, ['Key', 'A', 'B', 'C', 'D']],
      Scores: [HEADER, ['x', 1, 0, 1, 1]],
      Scans: a,
    };
    const { ids, accounts } = await linked({ 'a.xlsx': await workbook(sheets) }, '"a.xlsx"').load();
    expect([[...ids], accounts[0].sheet]).toEqual([['A'], 'Scans']);
  });

  it('are refused when several sheets fit, even if one has a slip', async () => {
    const files = { 'a.xlsx': await workbook({ '5A': a, '5B': [...b, ['c', 'A', 'A', 'A', 'Z']], '5C': b }) };
    await expect(linked(files, '"a.xlsx"').load()).rejects.toThrow(/"5A", "5B" and "5C" all fit.*`sheet "5A"`/);
    await expect(linked(files, '"a.xlsx" sheet "6A"').load()).rejects.toThrow(/no sheet "6A"/);
    expect([...(await linked(files, '"a.xlsx" sheet "5A"', '"a.xlsx" sheet "5c"').load()).ids]).toEqual(['A', 'B']);
  });

  it('keep zeros that a format shows, and find options that became dates or numbers', async () => {
    const row = [
      { value: 417, format: '00000' },
      'Eel',
      { value: new Date('2026-03-04'), format: 'd-mmm' },
      37.5,
      null,
    ];
    const { ids, codes } = await linked({ 'a.xlsx': await workbook({ S: [HEADER, row] }) }, '"a.xlsx"').load();
    expect([[...ids], [...codes]]).toEqual([['00417'], [3, 1, 1, 255]]);
  });

  it('name an error in a cell', async () => {
    const bytes = handmade('<row r="2"><c r="A2"><v>1</v></c><c r="B2" t="e"><v>#REF!</v></c></row>');
    await expect(linked({ 'a.xlsx': bytes }, '"a.xlsx"').load()).rejects.toThrow(/2:2: "#REF!"/);
  });

  it('are refused when cut short, protected, something else, or larger than they seem', async () => {
    const whole = await workbook({ S: a });
    const declaring = (size: number) => {
      const bytes = Buffer.from(
        zipSync({ 'xl/big.xml': Uint8Array.from({ length: 1_000_000 }, (_, at) => Math.sin(at) * 1e9) }),
      );
      bytes.writeUInt32LE(size, bytes.indexOf('PK\x01\x02') + 24);
      return bytes;
    };
    const cases: [Uint8Array, RegExp][] = [
      [whole.subarray(0, whole.length - 200), /damaged, cut short/],
      [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /password/],
      [zipSync({ 'a.txt': strToU8('hello') }), /not an \.xlsx workbook/],
      [declaring(600_000_000), /expands past the limit/],
      [declaring(10), /expands past the size that it declares/],
      [handmade('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), /span more than the limit/],
      [new Uint8Array(), /is empty/],
    ];
    for (const [bytes, message] of cases)
      await expect(linked({ 'a.xlsx': bytes }, '"a.xlsx"').load()).rejects.toThrow(message);
  });
});
