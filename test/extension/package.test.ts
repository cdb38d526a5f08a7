import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { packageExtension } from '../../.setup/package.mjs';
import { dist, folderWith } from '../support.js';

test('the .vsix holds every file and command that its manifest names, and nothing of the sources', () => {
  const zip = unzipSync(readFileSync(packageExtension({ dist, folder: folderWith() })));
  const files = Object.keys(zip).map((path) => path.replace(/^extension\//, ''));
  const manifest = strFromU8(zip['extension/package.json']);

  const named = [...manifest.matchAll(/"(?:\.\/)?((?:dist|syntaxes|client)\/[^"]+)"/g)].map(([, path]) => path);
  expect(named.length).toBeGreaterThan(8);
  expect(files).toEqual(expect.arrayContaining([...named, 'LICENSE.txt', 'dist/licenses.txt', 'docs/diagnostics.md']));
  expect(files.filter((path) => /\.(tsx?|map)$|node_modules|library\.mjs/.test(path))).toEqual([]);

  const declared = JSON.parse(manifest).contributes.commands.map(({ command }) => command);
  const used = [...manifest.matchAll(/command(?:":\s*"|:)(qmc\.\w+)/gi)].map(([, id]) => id);
  expect(declared).toEqual(expect.arrayContaining(used));
  const code = strFromU8(zip['extension/dist/extension.cjs']);
  expect(declared.filter((id) => !code.includes(`"${id}"`))).toEqual([]);
});
