import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { workbook } from '../engine/responses/support.js';
import { qmc } from '../support.js';
import { CLASS, classify, openQuiz, quiz } from './harness/classes.js';
import { test } from './harness/fixture.js';

const press = (editor, message: string, name: string) =>
  editor.notification(message).getByRole('button', { name }).click();

test('the walkthrough leads from a copy of a sample to its report', async ({ editor }) => {
  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get started with QMC');
  const step = (name: string) => editor.page.locator('.getting-started-step', { hasText: name });
  await step('Open a sample test').getByText('Open Sample', { exact: true }).click();
  await editor.pick('fractions.qmc');
  await editor.tab('fractions.qmc').waitFor();
  expect(editor.read('qmc-samples/fractions.qmc')).toBe(readFileSync('samples/fractions.qmc', 'utf8'));

  await editor.tab(/Welcome|Walkthrough/).click();
  await step('Classify the class').click();
  await step('Classify the class').getByText('Classify', { exact: true }).click();
  await editor.tab('mc-npc: fractions.qmc').waitFor();
});

test('opening a sample again keeps the changes made to its copy', async ({ editor }) => {
  editor.write({ 'qmc-samples/reading.qmc': '# Mine now\n' });
  await editor.command('QMC: Open Sample');
  await editor.pick('reading.qmc');
  await expect.poll(() => editor.line('Mine')).toBe('# Mine now');
});

test('a new test is sound, and is classified once responses are simulated for it', async ({ editor }) => {
  await editor.command('QMC: New Test');
  await editor.line('My test');
  await editor.command('QMC: Classify (MC-NPC)');
  await press(editor, 'has no responses yet', 'Simulate Responses');
  await editor.answer('Save As', editor.path('new.qmc'));
  await editor.answer('How many students?', '1,200');
  await editor.answer('Save the simulated responses', editor.path('made up.csv'));
  await press(editor, 'holds 1,200 simulated students', 'Classify');
  await editor.webview().locator('header', { hasText: '1,200 students' }).waitFor();
  expect(editor.read('new.qmc')).toContain('responses "made up.csv"');
  expect(qmc(editor.folder, 'check', '--strict', 'new.qmc').status).toBe(0);
});

test('Link Responses previews a file, settles what is open, and writes it down', async ({ editor }) => {
  const scans = CLASS.replace('Ben,A', 'Ben,99')
    .replace('Q6\n', 'Q6,Teacher\n')
    .replace(/(,[A-D])\n/g, '$1,Roy\n');
  editor.write({ 'link/test.qmc': quiz(), 'link/scans é.csv': scans });
  await editor.open('link/test.qmc');
  await editor.command('QMC: Link Responses…');
  await editor.pick('scans é.csv');
  await editor.picker('scans é.csv cannot be used yet');
  await editor.pick('responses "scans é.csv" missing 99');
  await editor.picker('4 students, 6 items, 1 blank');
  await editor.input.fill('Teacher');
  await editor.pick('not used');
  await editor.pick('Classes or groups');
  await editor.pick('responses "scans é.csv" group Teacher missing 99');
  await editor.notification('Linked scans é.csv').waitFor();

  const { examinees } = JSON.parse(qmc(editor.folder, 'fit', 'link/test.qmc', '--json').stdout);
  expect(examinees[1]).toMatchObject({ id: 'Ben', group: 'Roy', answered: 5 });
});

test('Link Responses finds a linked file that has moved, and keeps its clauses', async ({ editor }) => {
  editor.write({ 'lost.qmc': quiz('gone.csv').replace('.csv"', '.csv" missing 9 # ours'), 'data/found.csv': CLASS });
  await editor.open('lost.qmc');
  await editor.command('QMC: Link Responses…');
  await editor.pick('not there');
  await editor.answer('Link responses', editor.path('data/found.csv'));
  await editor.pick('Link this file');
  await editor.notification('Linked found.csv').waitFor();
  expect(editor.read('lost.qmc').match(/^responses.*/gm)).toEqual(['responses "data/found.csv" missing 9 # ours']);
});

test('Export writes the printable test with its key, and a bank that Import reads back', async ({ editor }) => {
  await openQuiz(editor, 'bank');
  editor.write({ 'paper.key.html': 'old' });
  await editor.command('QMC: Export…');
  await editor.pick('Printable test');
  await editor.answer('Export', editor.path('paper.html'));
  await editor.page
    .locator('.monaco-dialog-box', { hasText: 'Replace paper.key.html?' })
    .getByRole('button', { name: 'Replace' })
    .click();
  await editor.notification('Wrote paper.html and paper.key.html').waitFor();
  expect(editor.read('paper.html')).toContain('Carry 6');

  await editor.command('QMC: Export…');
  await editor.pick('GIFT');
  await editor.answer('Export', editor.path('bank.gift'));
  await editor.notification('Wrote bank.gift').waitFor();
  await editor.command('QMC: Import…');
  await editor.answer('Import a Q-matrix', editor.path('bank.gift'));
  await editor.answer('Save the test', editor.path('back.qmc'));
  await editor.tab('back.qmc').waitFor();
  expect(editor.read('back.qmc')).toMatch(/item Q4 "Carry 4"\n.*"one"\n \*B .*"two"/);
});

test('Import asks for a key that a Q-matrix does not settle, and links its responses', async ({ editor }) => {
  editor.write({
    'q.csv': 'item,option,add,carry\nI1,1,1,0\nI1,2,0,1\nI1,3,0,0\nI2,1,1,0\nI2,2,1,1\nI2,3,0,0\n',
    'answers.csv': 'id,I1,I2\nAna,2,2\nBen,1,1\nDee,3,3\n',
  });
  await editor.command('QMC: Import…');
  await editor.answer('Import a Q-matrix', editor.path('q.csv'));
  await editor.pick('Choose a response file');
  await editor.answer('The responses to this Q-matrix', editor.path('answers.csv'));
  await editor.picker('Which option of I1 is right?');
  await editor.pick('carry');
  await editor.answer('Save the test', editor.path('matrix.qmc'));
  await editor.tab('matrix.qmc').waitFor();
  expect(editor.read('matrix.qmc')).toMatch(/item I1\n {2}1 .*\n \*2 /);
  await (await classify(editor)).locator('header', { hasText: '3 students' }).waitFor();
});

test('Import lets the writer settle encodings, a missing code and the number of options', async ({ editor }) => {
  editor.write({
    'old.csv': Buffer.from('item,option,addé,carry\nI1,A,1,0\nI2,A,1,0\nI2,B,1,1\n', 'latin1'),
    'old answers.csv': Buffer.from('\uFEFFid,I1,I2\nZoë,A,B\nBen,B,absent\nDee,C,A\n', 'utf16le'),
  });
  await editor.command('QMC: Import…');
  await editor.answer('Import a Q-matrix', editor.path('old.csv'));
  await editor.picker('old.csv cannot be read yet');
  await editor.pick('Which encoding does the file have?');
  await editor.pick('Western Europe');
  await editor.pick('Choose a response file');
  await editor.answer('The responses to this Q-matrix', editor.path('old answers.csv'));
  await editor.pick('Which encoding do the responses have?');
  await editor.pick('Unicode Text');
  await editor.pick('Which values stand for no answer?');
  await editor.answer('Which values stand for no answer?', 'absent');
  await editor.answer('Save the test', editor.path('first.qmc'));
  await press(editor, 'Nobody chose C', 'Import Again…');
  await editor.pick('How many options');
  await editor.answer('How many options', '5');
  await editor.answer('Save the test', editor.path('second.qmc'));
  await editor.tab('second.qmc').waitFor();
  expect(editor.read('second.qmc')).toMatch(/missing "absent" encoding "?utf-16.*\*A addé.* E -/s);
  const { examinees } = JSON.parse(qmc(editor.folder, 'fit', 'second.qmc', '--json').stdout);
  expect(examinees).toMatchObject([{ id: 'Zoë' }, { answered: 1 }, { answered: 2 }]);
});

test('Import asks which sheets hold the Q-matrix and the responses', async ({ editor }) => {
  const matrix = (name: string) => [
    ['item', name],
    ['I1', 1],
    ['I2', 1],
  ];
  const scores = (id: string) => [
    ['id', 'I1', 'I2'],
    [id, 1, 0],
    ['Ben', 0, 1],
  ];
  editor.write({
    'drafts.xlsx': await workbook({ Draft: matrix('guess'), Final: matrix('add') }),
    'terms.xlsx': await workbook({ Autumn: scores('Ana'), Spring: scores('Cy') }),
  });
  await editor.command('QMC: Import…');
  await editor.answer('Import a Q-matrix', editor.path('drafts.xlsx'));
  await editor.pick('Which sheet holds the Q-matrix?');
  await editor.choose('Final');
  await editor.pick('Choose a response file');
  await editor.answer('The responses to this Q-matrix', editor.path('terms.xlsx'));
  await editor.pick('Which sheet holds the responses?');
  await editor.choose('Spring');
  await editor.answer('Save the test', editor.path('sheets.qmc'));
  await editor.tab('sheets.qmc').waitFor();
  expect(editor.read('sheets.qmc')).toContain('attribute add');
  expect(JSON.parse(qmc(editor.folder, 'fit', 'sheets.qmc', '--json').stdout).examinees[0].id).toBe('Cy');
});
