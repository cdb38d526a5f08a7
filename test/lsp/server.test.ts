import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { cliPath, folderWith } from '../support.js';
import { startServer } from './client.mjs';

const HEAD = `attribute add "Add [up](x)"
attribute borrow requires add
attribute "place value"
misconception flip
scale often no yes
testlet shop
item Q1 in shop
 *A borrow "place value" "right"
  B 100 shows flip
  C lacks "place value"
  D -
`;
const BROKEN = '\nitem Z "open\n  A 12\n';

let server;
let opened = 0;
beforeAll(async () => {
  const options = { docs: 'file:///reference.md', commands: ['qmc.classify', 'qmc.repair'] };
  server = await startServer(cliPath, options, {
    textDocument: { codeAction: { resolveSupport: { properties: ['edit'] } } },
  });
});
afterAll(() => server.stop());

/** Opens a text in which `|` marks the cursor. */
function open(marked: string, folder?: string, on = server) {
  const uri = folder ? pathToFileURL(join(folder, 't.qmc')).href : `untitled:${opened++}`;
  const file = on.open(uri, marked.replace('|', ''));
  const position = file.document.positionAt(Math.max(0, marked.indexOf('|')));
  const applied = (edits) => TextDocument.applyEdits(file.document, edits.changes?.[uri] ?? edits);
  const ask = (method: string, params = {}) => file.request(method, { position, ...params });
  const actions = (only?: string[]) =>
    ask('codeAction', { range: { start: position, end: position }, context: { diagnostics: [], only } });
  return { ...file, uri, ask, applied, actions };
}
const withCode = (code: string) => (diagnostics) => diagnostics.some((diagnostic) => diagnostic.code === code);
const without = (prefix: string) => (diagnostics) => !diagnostics.some(({ code }) => code.startsWith(prefix));
const labels = (items) => items.map(({ label }) => label);

test('a fault comes and goes as it is typed, with its link and the status', async () => {
  const file = open(HEAD);
  expect(await file.status(({ profiles }) => profiles)).toMatchObject({ errors: 0, profiles: 6, distinct: 4 });
  const at = HEAD.indexOf('*A borrow') + 3;
  file.type(at, at, 'x');
  expect((await file.diagnostics())[0]).toMatchObject({
    code: 'unknown-name',
    range: { start: { line: 7, character: 4 }, end: { line: 7, character: 11 } },
    codeDescription: { href: 'file:///reference.md#unknown-name' },
  });
  expect((await file.status()).errors).toBe(1);
  file.type(at, at + 1, '');
  expect(await file.diagnostics()).toSatisfy(without('unknown-name'));
});

test('with many attributes the cheap findings come first, and completeness follows', async () => {
  const file = open(`${Array.from({ length: 18 }, (_, k) => `attribute a${k}`).join('\n')}\nitem Q\n*A a0\nB a1`);
  const first = await file.diagnostics();
  expect([withCode('not-nested')(first), withCode('incomplete')(first)]).toEqual([true, false]);
  expect(await file.status(({ profiles }) => profiles)).toMatchObject({ profiles: 2 ** 18, distinct: 3 });
});

test.each([
  [
    '|',
    [
      'E',
      'qmc',
      'title',
      'text',
      'responses',
      'nesting',
      'blanks',
      'attribute',
      'misconception',
      'scale',
      'testlet',
      'item',
      'form',
    ],
  ],
  ['  E |', ['add', 'borrow', 'place value', '-', 'lacks']],
  ['  E add bo|', ['borrow', 'place value', 'shows', 'why']],
  ['  E - shows |', ['flip']],
  ['  E - "te|xt"', []],
  ['item |', ['Q2']],
  ['item Q2 |', ['omit', 'in', 'on']],
  ['item Q2 in |', ['shop']],
  ['item Q2 on |', ['often']],
  ['item Q2 on often |', ['needs']],
  ['item Q2\n *A borrow\n  B lacks |', ['add', 'borrow']],
  ['nesting |', ['key', 'chain', 'free']],
  ['form B Q1(C A |)', ['B', 'D']],
  ['  E carry\nattribute |', ['carry']],
  ['responses "a.csv" attempt |', ['first', 'last', 'all']],
  ['# q|', ['qmc-ignore']],
])('completion at %j', async (line, expected) => {
  expect(labels(await open(HEAD + line + BROKEN).ask('completion'))).toEqual(expected);
});

test('a completed name gets the quotes that it needs', async () => {
  const file = open(`${HEAD}  E pl|`);
  const { textEdit } = (await file.ask('completion')).find(({ label }) => label === 'place value');
  expect(file.applied([textEdit])).toBe(`${HEAD}  E "place value"`);
});

test.each([
  ['B 100', 'It draws someone who has add but not borrow.'],
  ['B 100', 'evidence for add, and suggests that borrow or place value is missing'],
  ['C lacks', 'has add and borrow but not place value'],
  ['D -', 'a guess by someone who lacks add'],
  ['add "Add', 'Add \\[up\\](x)'],
  ['add "Add', 'required by borrow'],
  ['requires', 'fewer profiles'],
  ['shop\n *A', 'used in 1 item: Q1'],
])('hover on %j says %j', async (words, said) => {
  expect((await open(HEAD.replace(words, `|${words}`) + BROKEN).ask('hover')).contents.value).toContain(said);
});

test('inlay hints give levels, names and what is lacking', async () => {
  const file = open(HEAD + BROKEN);
  const hints = await file.ask('inlayHint', { range: file.rangeOf(0, 1000) });
  expect(labels(hints)).toEqual([
    '+ add',
    'level 3',
    'add',
    'level 1, lacks borrow, place value',
    'has add, borrow',
    'level 2',
    'level 0',
  ]);
});

test('definition, references and rename', async () => {
  const file = open(HEAD.replace('requires add', 'requires a|dd') + BROKEN);
  expect((await file.ask('definition')).range.start).toEqual({ line: 0, character: 10 });
  const references = await file.ask('references', { context: { includeDeclaration: false } });
  expect(references.map(({ range }) => file.document.getText(range))).toEqual(['add', '1']);
  expect(file.applied(await file.ask('rename', { newName: 'sum up' }))).toBe(
    HEAD.replace(/\badd\b/g, '"sum up"') + BROKEN,
  );
  await expect(file.ask('rename', { newName: 'borrow' })).rejects.toThrow('already on line 2');
});

test("renaming a label follows it into the forms, and leaves other items' labels", async () => {
  const text = `${HEAD}item Q2\n *A add\n  B -\nform B Q2(B A) Q1(D C B A)`;
  const file = open(text.replace('Q2(B', 'Q2(|B'));
  expect(file.applied(await file.ask('rename', { newName: 'X' }))).toBe(
    text.replace('B -', 'X -').replace('Q2(B', 'Q2(X'),
  );
});

test('outline, folding, colours, lenses and formatting', async () => {
  const file = open(`${HEAD}title """a\nbc""" # end`);
  const outline = await file.ask('documentSymbol');
  expect(outline.map(({ name }) => name)).toEqual(['add', 'borrow', 'place value', 'flip', 'often', 'shop', 'Q1']);
  expect(outline[6].children.map(({ name }) => name)).toEqual(['*A', 'B', 'C', 'D']);
  expect((await file.ask('foldingRange')).map(({ startLine, endLine }) => [startLine, endLine])).toEqual([
    [0, 2],
    [6, 10],
    [11, 12],
  ]);
  const { data } = await file.ask('semanticTokens/range', { range: file.rangeOf(HEAD.length, 1000) });
  const places = [0, 5, 10, 15].map((at) => data.slice(at, at + 3));
  expect(places).toEqual([
    [11, 0, 5],
    [0, 6, 4],
    [1, 0, 5],
    [0, 6, 5],
  ]);
  expect(await file.ask('codeLens')).toMatchObject([{ command: { command: 'qmc.classify', arguments: [file.uri] } }]);
  expect(file.applied(await file.ask('formatting', { options: {} }))).toContain(' *A borrow "place value"  "right"\n');
});

test('quick fixes, the repair command and refactorings', async () => {
  const typo = open(HEAD.replace('*A borrow', '*A bo|row'));
  const [preferred] = await typo.actions(['quickfix']);
  expect([preferred.isPreferred, typo.applied(preferred.edit)]).toEqual([true, HEAD]);
  expect(typo.applied((await typo.actions(['source.fixAll']))[0].edit)).toBe(HEAD);

  const file = open(HEAD.replace('attribute "place', 'attribute |"place'));
  await file.diagnostics(withCode('incomplete'));
  const actions = await file.actions();
  expect(actions).toContainEqual(
    expect.objectContaining({ command: expect.objectContaining({ command: 'qmc.repair' }) }),
  );
  const removal = actions.find(({ title }) => title === 'Remove place value from the test');
  const resolve = () => server.connection.sendRequest('codeAction/resolve', removal);
  expect(file.applied((await resolve()).edit)).toContain('  B 10 shows flip');
  file.type(0, 0, '\n');
  await expect(resolve()).rejects.toThrow('changed');
});

test('moving an attribute by hand is noticed, and the bits can follow', async () => {
  const items = 'item Q\n *A 11\n  B 10\n';
  const file = open(`attribute |a\nattribute b\n${items}`);
  await file.diagnostics();
  file.set(`attribute b\nattribute a\n${items}`);
  await file.diagnostics(withCode('bits-shifted'));
  const fixed = file.applied((await file.actions(['quickfix'])).find(({ isPreferred }) => isPreferred).edit);
  expect(fixed).toContain('  B 01\n');
  file.set(fixed);
  expect(await file.diagnostics()).toSatisfy(without('bits-shifted'));
});

test('a linked file is watched, even in a folder that is not there yet, and gives its columns', async () => {
  const folder = folderWith();
  const file = open(`responses "new/a.csv"| \n${HEAD}`, folder);
  await file.diagnostics(withCode('responses-unreadable'));
  mkdirSync(join(folder, 'new'));
  writeFileSync(join(folder, 'new/a.csv'), 'Student no,Q1\nx,A\ny,Z\n');
  await file.diagnostics(withCode('responses-mismatch'));
  writeFileSync(join(folder, 'new/a.csv'), 'Student no,Q1\nx,A\ny,B\nz,B\n');
  await file.diagnostics(without('responses-'));
  expect((await file.ask('hover')).contents.value).toContain('3 students');
  expect(await file.ask('documentLink')).toMatchObject([{ target: expect.stringMatching(/new\/a\.csv$/) }]);
  expect(labels(await file.ask('completion', { position: { line: 0, character: 15 } }))).toEqual(['a.csv']);
  file.type(22, 22, 'id ');
  const columns = await file.ask('completion', { position: { line: 0, character: 25 } });
  expect(columns.map(({ textEdit }) => textEdit.newText)).toEqual(['"Student no"', 'Q1']);
  await file.close();
});

test.each([['trusted'], []])('in an untrusted workspace (%s) nothing outside is read or listed', async (...folders) => {
  const folder = folderWith({ 'a.csv': 'id,Q1\nx,A\n', 'trusted/b.csv': '' });
  const guarded = await startServer(cliPath, { within: folders.map((name) => join(folder, name)) });
  onTestFinished(async () => expect(await guarded.stop()).toBe(0));
  const file = open(`responses "../|a.csv"\n${HEAD}`, join(folder, 'trusted'), guarded);
  const diagnostics = await file.diagnostics(withCode('responses-unreadable'));
  expect(diagnostics[0].message).toContain('trusted');
  expect(await file.ask('completion')).toEqual([]);
});

test('a label in a form is explained as its option is', async () => {
  const file = open(`${HEAD}form X Q1(|B A C D)`);
  expect((await file.ask('hover')).contents.value).toContain('Q1, option B');
});

test('an editor without snippets of its own gets them, if it can expand them', async () => {
  const capabilities = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
  const plain = await startServer(cliPath, null, capabilities);
  onTestFinished(() => plain.stop());
  const snippetsOf = async (on) =>
    (await open('it|', undefined, on).ask('completion')).filter(({ insertTextFormat }) => insertTextFormat === 2);
  expect((await snippetsOf(plain)).map(({ textEdit }) => textEdit.newText).join()).toContain('item ${1:ID}');
  expect(await snippetsOf(server)).toEqual([]);
});
