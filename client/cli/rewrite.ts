import { realpathSync } from 'node:fs';
import { writeWhole } from '../../server/runner/output.js';

/** Replaces a test's text. A link to the file stays a link. */
export const rewrite = (path: string, text: string): Promise<void> => writeWhole(realpathSync(path), text);
