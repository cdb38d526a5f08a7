import { expect } from 'vitest';
import { test } from './harness/fixture.js';

test('a .qmc file opens as a test', async ({ editor }) => {
  editor.write({ 'plain.qmc': 'attribute add\n' });
  await editor.open('plain.qmc');
  await expect.poll(() => editor.statusBar.innerText()).toContain('QMC');
});
