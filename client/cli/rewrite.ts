import { realpathSync } from 'node:fs';
import { guardOutput, writeWhole } from '../../server/runner/output.js';

/** Replaces a test's text. A link to the file stays a link. */
export async function rewrite(path: string, text: string): Promise<void> {
  const target = realpathSync(path);
  guardOutput(target, []);
  await writeWhole(target, text);
}
