import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { folderWith, qmc } from '../support.js';

const TEST = `title "<b>Sums</b>"
responses "class.csv"
attribute add
attribute carry
scale often never usually
scale reversed usually never
testlet story "Once upon a time"
item F1 in story "<script>18 + 7</script>"
 *A add carry "25"
  B add "15" why "Carry the ten"
  C - "11"
item "=F2" "2 + 2"
  A - "5"
 *B add "4"
item S1 on reversed needs carry "I forget to carry"
form A F1 "=F2" S1
form B "=F2" F1(C A B) S1
`;
const CLASS = 'id,S1,F1,=F2\n007,never,b,B\n=1+1,usually,,A\n';
const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const texts = (html, tag) =>
  DomUtils.getElementsByTagName(tag, parseDocument(html)).map((element) => DomUtils.textContent(element).trim());

test('responses are exported as labels, stay text in a spreadsheet, and are read back the same', () => {
  const folder = folderWith({ 't.qmc': TEST.replace(/^form.*\n/gm, ''), 'class.csv': CLASS });
  expect(qmc(folder, 'export', 't.qmc', '--to', 'responses', '--out', 'plain.csv').status).toBe(0);
  expect(read(folder, 'plain.csv')).toBe("id,F1,'=F2,S1\n007,B,B,never\n'=1+1,,A,usually\n");
  expect(qmc(folder, 'export', 't.qmc', '--to', 'responses', '--responses', 'plain.csv').stdout).toBe(
    read(folder, 'plain.csv'),
  );
});

test('an export for R comes with the responses as numbers', () => {
  const folder = folderWith({ 't.qmc': TEST.replace(/^form.*\n/gm, ''), 'class.csv': CLASS });
  const { stderr } = qmc(folder, 'export', 't.qmc', '--to', 'gdina', '--out', 'q.csv');
  expect(read(folder, 'q.csv')).toBe('Item,Cat,add,carry\n1,1,1,1\n1,2,1,0\n2,2,1,0\n3,2,0,1\n');
  expect(read(folder, 'q.responses.csv')).toBe("id,F1,'=F2,S1\n007,2,2,2\n'=1+1,NA,1,1\n");
  expect(stderr).toContain('MCmodel refuses');
});

test('the printed test has every form and gives nothing away, and the key follows each shuffle', () => {
  const folder = folderWith({ 't.qmc': TEST });
  expect(qmc(folder, 'export', 't.qmc', '--to', 'html', '--out', 't.html').status).toBe(0);
  const [paper, key] = [read(folder, 't.html'), read(folder, 't.key.html')];
  expect(texts(paper, 'li').join()).toBe('A25,B15,C11,A5,B4,never,usually,A5,B4,A11,B25,C15,never,usually');
  expect(texts(paper, 'h1')).toEqual(['<b>Sums</b>', '<b>Sums</b>']);
  expect(texts(paper + key, 'script')).toEqual([]);
  expect(paper.match(/Once upon/g)).toHaveLength(2);
  expect(paper).not.toMatch(/Carry the ten|lacks|F1/);
  expect(texts(key, 'tr').filter((row) => row.includes('F1'))).toEqual([
    '1F1A 25add, carryB lacks carry',
    '2F1B 25add, carryC lacks carry',
  ]);
});

test('a bank is imported, printed and exported before it is coded, and check lists what to code', () => {
  const folder = folderWith({ 'b.txt': Buffer.from('Caf\xe9?\nA. x\nB. y\nANSWER: B\n', 'latin1') });
  expect(qmc(folder, 'import', 'b.txt')).toMatchObject({ status: 1, stderr: expect.stringContaining('--encoding') });
  expect(qmc(folder, 'import', 'b.txt', '--encoding', 'windows-1252', '--out', 't.qmc').status).toBe(0);
  expect(JSON.parse(qmc(folder, 'check', 't.qmc', '--json').stdout)[0].diagnostics).toMatchObject([
    { code: 'uncoded-key', item: 'Q1' },
  ]);
  expect(qmc(folder, 'export', 't.qmc', '--to', 'gift').stdout).toContain('Café?');
  expect(qmc(folder, 'export', 't.qmc', '--to', 'cdm')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('t.qmc:'),
  });
});

test('figures travel in a package, and land beside the imported test', () => {
  const figure = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  const folder = folderWith({
    't.qmc': 'text markdown\nitem F1 "![a dot](dot.svg) $\\frac{$"\n*A - "$x$"\nB -',
    'dot.svg': figure,
    'new/.keep': '',
  });
  expect(qmc(folder, 'export', 't.qmc', '--to', 'html').stderr).toContain('A formula in F1 cannot be typeset');
  qmc(folder, 'export', 't.qmc', '--to', 'qti', '--out', 't.zip');
  qmc(folder, 'import', 't.zip', '--out', 'new/my test.qmc');
  expect(read(folder, 'new/my test.qmc')).toContain('"![a dot](my-test-figures/figure-1.svg) $\\frac{$"');
  expect(read(folder, 'new/my-test-figures/figure-1.svg')).toBe(figure);
});

test('a workbook is imported with its responses, once its key is named', async () => {
  const rows = [
    ['item', 'option', 'a', 'b'],
    [1, 1, 1, 0],
    [1, 2, 0, 1],
    [2, 3, 1, 1],
  ];
  const folder = folderWith({
    'q.xlsx': await writeExcelFile(rows).toBuffer(),
    'data/r.csv': 'id,F1,F2,total\n1,1,3,2\n2,3,1,0\n',
    'tests/.keep': '',
  });
  const call = ['import', 'q.xlsx', '--responses', 'data/r.csv'];
  expect(qmc(folder, ...call)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/q\.xlsx: .*--key F1=1/),
  });
  expect(JSON.parse(qmc(folder, ...call, '--ask').stdout)).toMatchObject({ kind: 'q-matrix', keys: [{ item: 'F1' }] });
  expect(qmc(folder, ...call, '--key', 'F1=1', '--out', 'tests/t.qmc').status).toBe(0);
  expect(read(folder, 'tests/t.qmc')).toContain('responses "../data/r.csv"');
  expect(
    JSON.parse(qmc(folder, 'fit', 'tests/t.qmc', '--json').stdout).examinees.map(({ id, profile }) => [id, profile])[0],
  ).toEqual(['1', '11']);
});

test('nothing is replaced unasked, and an input never is', () => {
  const files = { 't.qmc': TEST, 'class.csv': CLASS, 'q.csv': 'a\n1\n', 'old.key.html': 'mine' };
  const folder = folderWith(files);
  for (const call of [
    'import q.csv --out t.qmc',
    'export t.qmc --to html --out old.html',
    'export t.qmc --to responses --out class.csv --force',
  ])
    expect(qmc(folder, ...call.split(' ')), call).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/exists|one of the inputs/),
    });
  expect(Object.fromEntries(readdirSync(folder).map((name) => [name, read(folder, name)]))).toEqual(files);
  expect(qmc(folder, 'export', 't.qmc', '--to', 'html', '--out', 'old.html', '--force').status).toBe(0);
  expect(read(folder, 'old.key.html')).toContain('Key');
});

test.each([
  ['empty.csv', '', /empty/],
  ['empty.zip', '', /empty/],
  ['locked.xlsx', Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1), /password/],
  ['cut.xlsx', zipSync({ 'xl/workbook.xml': new Uint8Array(99) }).subarray(0, 60), /cut short/],
  ['essay.txt', 'Dear colleague,\nthe questions follow tomorrow.', /no Q-matrix.*no question bank/],
])('%s is refused', (name, content, message) => {
  const { status, stderr } = qmc(folderWith({ [name]: content }), 'import', name);
  expect([status, stderr.startsWith(`error: ${name}`)]).toEqual([1, true]);
  expect(stderr).toMatch(message);
});

test.each(['export t.qmc --to qti', 'export t.qmc --to gift --responses r.csv', 'import b.gift --key first'])(
  '%s is a wrong call',
  (call) => expect(qmc(folderWith({ 't.qmc': TEST, 'b.gift': 'Q{=a ~b}' }), ...call.split(' ')).status).toBe(2),
);

test.runIf(process.env.QMC_RSCRIPT)('CDM in R fits the cdm export to our own deviance', () => {
  const folder = folderWith();
  const file = resolve('samples/studies/de-la-torre.qmc');
  qmc(folder, 'simulate', file, '--examinees', '1000', '--out', 'r.csv');
  qmc(folder, 'export', file, '--responses', 'r.csv', '--to', 'cdm', '--out', 'q.csv');
  const { fit } = JSON.parse(
    qmc(folder, 'fit', file, '--responses', 'r.csv', '--method', 'mc-dina', '--estimator', 'ml', '--json').stdout,
  );
  const script = `fit <- CDM::mcdina(read.csv('q.responses.csv')[-1], read.csv('q.csv'), reduced.skillspace = FALSE, conv.crit = 1e-6, dev.crit = 1e-4, progress = FALSE); cat(sprintf('%.3f', fit$deviance))`;
  const output = execFileSync(process.env.QMC_RSCRIPT, ['-e', script], { cwd: folder, encoding: 'utf8' });
  expect(Number(output.split('\n').at(-1))).toBeCloseTo(fit.deviance, 1);
});
