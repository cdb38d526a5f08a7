import { test as base } from 'vitest';
import { startEditor } from './launch.mjs';

/** Tests share one editor, which each leaves empty. A failure leaves a picture of the window in out/editor. */
export const test = base
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  .extend('workbench', { scope: 'worker' }, async ({}, { onCleanup }) => {
    const workbench = await startEditor();
    onCleanup(workbench.close);
    return workbench;
  })
  .extend('editor', ({ workbench, task }, { onCleanup }) => {
    onCleanup(async () => {
      if (task.result?.state === 'fail') await workbench.screenshot(`out/editor/${task.name.replace(/\W+/g, '-')}.png`);
      await workbench.tidy();
    });
    return workbench;
  });
