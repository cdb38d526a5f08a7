// Round trips to the language server over standard input and output, as an editor makes them.
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { startServer } from '../lsp/client.mjs';
import { dist, duration, median, quantile, scratch, table } from './measure.mjs';

/** Keys of three attributes, with distractors that do not nest in each other: the slow case for completeness. */
function testText(items, attributes) {
  let state = 1;
  const draw = () => `skill${(state = (state * 48271) % 2147483647) % attributes}`;
  const lines = ['qmc 1', ...Array.from({ length: attributes }, (_, k) => `attribute skill${k} "What skill ${k} is"`)];
  for (let j = 1; j <= items; j++) {
    const key = new Set();
    while (key.size < 3) key.add(draw());
    const [a, b, c] = key;
    lines.push('', `item Q${j} "A question of an ordinary length, the one with the number ${j}?"`);
    lines.push(
      ` *A ${a} ${b} ${c} "Right"`,
      `  B ${a} ${b} "Nearly"`,
      `  C lacks ${b} "Half" why "Look again"`,
      '  D - "Wrong"',
    );
  }
  return `${lines.join('\n')}\n`;
}

async function seconds(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

const row = table('Items', 'Attributes', 'Request', 'Median', '95th percentile');
for (const [items, attributes] of [
  [200, 10],
  [200, 20],
  [5000, 10],
  [5000, 20],
]) {
  const server = await startServer(join(dist, 'cli.mjs'));
  const text = testText(items, attributes);
  const file = server.open(pathToFileURL(join(scratch, 'test.qmc')).href, text);
  const settled = () => file.status(({ profiles }) => profiles);
  await settled();
  const option = text.indexOf('  D - ', text.length / 2);
  const position = file.document.positionAt(option + 4);
  const range = { start: { line: position.line - 50, character: 0 }, end: { line: position.line + 50, character: 0 } };
  // Each edit recodes an option, so that nothing can be taken from the edit before.
  let vector = '-';
  function edit() {
    const old = vector;
    vector = old === '-' ? 'skill1' : '-';
    file.type(option + 4, option + 4 + old.length, vector);
  }
  const afterEdit = (request) => () => {
    edit();
    return request();
  };
  const runs = items > 200 ? 20 : 100;
  const requests = [
    ['Edit to published diagnostics', afterEdit(file.diagnostics), runs],
    ['Edit, then at once completion', afterEdit(() => file.request('completion', { position })), runs],
    ['Completion', () => file.request('completion', { position }), runs],
    ['Hover', () => file.request('hover', { position }), runs],
    ['Inlay hints for 100 lines', () => file.request('inlayHint', { range }), runs],
    ['Inlay hints for the whole file', () => file.request('inlayHint', { range: file.rangeOf(0, text.length) }), 20],
    ['Semantic colours for the whole file', () => file.request('semanticTokens/full'), 20],
    ['Edit to completeness', afterEdit(settled), 5],
  ];
  for (const [name, request, count] of requests) {
    const times = [];
    for (let run = 0; run < count; run++) {
      times.push(await seconds(request));
      await file.diagnostics();
      await pause(10);
    }
    await settled();
    row(items, attributes, name, duration(median(times)), duration(quantile(times, 0.95)));
  }
  await server.stop();
}
