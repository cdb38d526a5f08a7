// The report in Chromium, and the cost of each output. The page is the one that the editor shows.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startChromium } from '../editor/harness/chromium.mjs';
import { deLaTorre, nestedTest, seeded } from './designs.mjs';
import { duration, median, qmc, quantile, scratch, table } from './measure.mjs';

const size = (path) => `${+(statSync(path).size / 1e6).toPrecision(3)} MB`;

function classOf(text, students) {
  const test = join(scratch, `${text.length}-${students}.qmc`);
  writeFileSync(test, text);
  qmc('simulate', test, '--examinees', students, '--out', `${test}.csv`);
  return (...args) => qmc('fit', test, '--responses', `${test}.csv`, ...args);
}

/** Seconds from a click or an input to the frame that shows its effect. */
const respond = (locator, value) =>
  locator.evaluate(async (element, value) => {
    const start = performance.now();
    if (value) Object.assign(element, { value }).dispatchEvent(new Event('input'));
    else element.click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
  }, value);

/** Seconds between frames, while scrolling fast. */
const scroll = (page) =>
  page.locator('.scroller').evaluate(async (box) => {
    const frames = [];
    for (let last = await new Promise(requestAnimationFrame); frames.length < 120;) {
      box.scrollTop += 150;
      const now = await new Promise(requestAnimationFrame);
      frames.push((now - last) / 1000);
      last = now;
    }
    return frames;
  });

const browser = await startChromium();
let row = table(
  'Students × items × attributes',
  'HTML',
  'Opens',
  'Its CPU',
  'Table',
  'Sort',
  'Search',
  'A student',
  'Frame: median, 95th percentile',
  'CPU a frame',
);
const classes = new Map();
for (const [students, items, attributes] of [
  [30, 30, 5],
  [100_000, 30, 5],
  [1_000, 2_000, 16],
  [1_000_000, 30, 5],
]) {
  const fit = classOf(items === 30 ? deLaTorre : nestedTest(attributes, items, seeded(1)), students);
  classes.set(students, fit);
  const path = join(scratch, 'report.html');
  fit('--out', path);
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const start = performance.now();
  await page.goto(pathToFileURL(path).href);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const opens = (performance.now() - start) / 1000;
  const cpu = await busy();
  const listed = await respond(page.locator('nav').getByText('Students'));
  const before = await busy();
  const frames = await scroll(page);
  const perFrame = ((await busy()) - before) / frames.length;
  const sorted = await respond(page.locator('thead button').nth(1));
  const searched = await respond(page.getByRole('searchbox'), '2');
  const opened = await respond(page.locator('tbody th button').first());
  const times = [opens, cpu, listed, sorted, searched, opened].map(duration);
  row(
    `${students.toLocaleString('en-US')} × ${items} × ${attributes}`,
    size(path),
    ...times,
    `${duration(median(frames))}, ${duration(quantile(frames, 0.95))}`,
    duration(perFrame),
  );
  await page.close();
}
await browser.close();

row = table('Students', 'Output', 'Size', 'Whole run', 'CPU', 'Peak memory');
for (const [students, formats] of [
  [100_000, ['', 'xlsx']],
  [1_000_000, ['', 'csv', 'json']],
])
  for (const format of formats) {
    const path = join(scratch, `result.${format}`);
    const { seconds, cpu, megabytes } = classes.get(students)(...(format ? ['--out', path] : []));
    row(
      students.toLocaleString('en-US'),
      format || 'none',
      format ? size(path) : '',
      duration(seconds),
      duration(cpu),
      `${Math.round(megabytes)} MB`,
    );
  }
