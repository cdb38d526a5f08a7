// Classifies a sample class and packs the extension.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { packageExtension } from './package.mjs';

const vsix = packageExtension();
const report = resolve('out', 'fractions.html');
mkdirSync('out', { recursive: true });
execFileSync(process.execPath, ['dist/cli.mjs', 'fit', 'samples/fractions.qmc', '--out', report], { stdio: 'inherit' });

console.log(`
The report on the sample class, for any browser:
  ${report}
The extension, for "Extensions: Install from VSIX..." in VS Code:
  ${vsix}
To try it on the samples without installing it: npm run editor`);
