// From a keystroke in the text to the frame in which Show Design's grid has it, in a real editor.
import { startEditor } from '../editor/harness/launch.mjs';
import { randomDesign, textOf } from '../engine/design/plain.mjs';
import { duration, median, quantile, table } from './measure.mjs';

const KEYSTROKES = 25;

const editor = await startEditor();
try {
  const row = table('Items', 'Attributes', 'Median', '90th percentile');
  const view = editor.webview();
  await editor.page.evaluate(() => addEventListener('keydown', () => (globalThis.pressed = Date.now()), true));
  for (const [J, K] of [
    [30, 5],
    [200, 10],
    [2000, 10],
    [5000, 10],
  ]) {
    const text = textOf(randomDesign(1, { J, K })).replace(/^item Q\d+$/gm, '$& "A stem of a usual length: "');
    const line = text.split('\n').findIndex((one) => one.startsWith(`item Q${J / 2} `)) + 1;
    editor.write({ [`${J}.qmc`]: text });
    await editor.open(`${J}.qmc`);
    await editor.command('QMC: Show Design');
    await view.getByRole('tab', { name: 'Forecast' }).getByText('% right').waitFor();
    await editor.goTo(line, text.split('\n')[line - 1].length);
    const stem = view.locator(`[data-item="${J / 2 - 1}"] .stem`);
    await stem.evaluate((element) => {
      const drawn = () => requestAnimationFrame(() => globalThis.drawn?.(Date.now()));
      new MutationObserver(drawn).observe(element, { subtree: true, childList: true });
    });
    const seconds = [];
    for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
      await stem.evaluate(() => void (globalThis.next = new Promise((resolve) => (globalThis.drawn = resolve))));
      await editor.press(String(stroke % 10));
      const drawn = await stem.evaluate(() => globalThis.next);
      seconds.push((drawn - (await editor.page.evaluate(() => globalThis.pressed))) / 1000);
      await editor.page.waitForTimeout(100);
    }
    row(J, K, duration(median(seconds)), duration(quantile(seconds, 0.9)));
    await editor.tidy();
  }
} finally {
  await editor.close();
}
