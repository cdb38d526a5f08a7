// The packaged extension in a real VS Code: from the click on the palette's row to what the user waits for.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { startEditor } from '../editor/harness/launch.mjs';
import { deLaTorre, nestedTest, seeded } from './designs.mjs';
import { dist, duration, median, qmc, table } from './measure.mjs';

const editor = await startEditor();
const report = editor.webview();

/** The clock starts at the last click, so the time that it takes to find and type a command is left out. */
async function timed(act, shown) {
  await editor.page.evaluate(() => addEventListener('click', () => (window.clicked = Date.now()), true));
  await act();
  // Playwright's own waiting looks less and less often, which would add up to half a second.
  while (!(await shown.count().catch(() => 0))) await editor.page.waitForTimeout(10);
  const end = Date.now();
  return (end - (await editor.page.evaluate(() => window.clicked))) / 1000;
}

const run =
  (label, ...picks) =>
  async () => {
    await editor.command(`QMC: ${label}`);
    for (const text of picks) await editor.choose(text);
  };

/** A dialog is answered by a key, so the clock starts there. */
const save = async (title, name) => {
  await editor.answer(title, editor.path(name));
  await editor.page.evaluate(() => (window.clicked = Date.now()));
};

const inputs = {
  small: { test: deLaTorre, students: 30 },
  large: { test: nestedTest(8, 40, seeded(5)), students: 10_000 },
  huge: { test: deLaTorre, students: 100_000 },
};
for (const [name, { test, students }] of Object.entries(inputs)) {
  editor.write({ [`${name}.qmc`]: `${test}responses "${name}.csv"\n` });
  qmc('simulate', editor.path(`${name}.qmc`), '--examinees', students, '--out', editor.path(`${name}.csv`));
}

const heading = report.locator('h1');
const commands = (name) => ({
  'Classify (MC-NPC)': [run('Classify (MC-NPC)'), heading],
  'Fit Model (mc-dina)': [run('Fit Model…', 'mc-dina', 'map'), heading],
  'Compare Models': [run('Compare Models'), heading],
  'Review Q-matrix': [run('Review Q-matrix Against Responses'), heading],
  'Show Design': [run('Show Design'), report.locator('table')],
  'Link Responses': [run('Link Responses…', `${name}.csv`), editor.choices.filter({ hasText: 'Link this file' })],
  'Simulate Responses': [
    async () => {
      await run('Simulate Responses…')();
      await editor.answer('How many students?', `${inputs[name].students}`);
      await save('Save the simulated', `${name}-again.csv`);
    },
    editor.notification('Wrote'),
  ],
  'Export (GDINA)': [
    () => run('Export…', 'GDINA (R)')().then(() => save('Export', `${name}-q.csv`)),
    editor.notification('Wrote'),
  ],
  'Import (that Q-matrix)': [
    async () => {
      await run('Import…')();
      await editor.answer('Import a', editor.path(`${name}-q.csv`));
      await editor.pick('Go on without');
      await save('Save the test', `${name}-back.qmc`);
    },
    editor.tab(`${name}-back.qmc`),
  ],
});

async function prepare(name) {
  await editor.tidy();
  await editor.open(`${name}.qmc`);
  await editor.statusBar.getByText(/of \d+ profiles/).waitFor();
}

const measure = (name, [act, shown]) => prepare(name).then(() => timed(act, shown));

/** By the browser's own clock, to the report's first paint. On two cores, looking for the report would delay it. */
async function painted(name, [act, shown]) {
  await prepare(name);
  await editor.page.waitForTimeout(1000);
  await act();
  await editor.page.waitForTimeout(2500);
  const paint = await shown.evaluate(
    () => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0].startTime,
  );
  return (paint - (await editor.page.evaluate(() => window.clicked))) / 1000;
}

try {
  let row = table('Step', 'Time');
  row(
    'First test opened, to its completeness in the status bar',
    duration(await timed(() => editor.open('small.qmc'), editor.statusBar.getByText('profiles'))),
  );
  await editor.command('Developer: Show Running Extensions');
  row(
    'Activation, as VS Code reports it',
    await editor.page
      .locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'QMC' })
      .locator('.activation-time')
      .innerText()
      .then((text) => `${/\d+/.exec(text)[0]} ms`),
  );
  const classify = commands('small')['Classify (MC-NPC)'];
  row('Classify 30 students, first time in the window', duration(await painted('small', classify)));
  const times = [];
  while (times.length < 5) times.push(await painted('small', classify));
  row('Classify 30 students, median of the next 5', duration(median(times)));
  row('Classify 100,000 students', duration(await measure('huge', classify)));
  row(
    "Study of the small test's class sizes",
    duration(await measure('small', [run('Run Simulation Study…', 'How many students does small.qmc need?'), heading])),
  );

  row = table('Command', '30 students, 30 items, K = 5', '10,000 students, 40 items, K = 8');
  for (const label of Object.keys(commands('small')))
    row(
      label,
      duration(await measure('small', commands('small')[label])),
      duration(await measure('large', commands('large')[label])),
    );

  row = table('File', 'Size');
  const kilobytes = (path) => `${Math.round(statSync(path).size / 1000)} kB`;
  for (const file of ['extension.cjs', 'report.js', 'design.js']) row(file, kilobytes(join(dist, file)));
  row('.vsix', kilobytes(editor.vsix));
} finally {
  await editor.close();
}
