// Usage: node esbuild.mjs [folder]. The default folder, dist, also gets the library's declarations.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { writeLicenses } from './.setup/licenses.mjs';

const outdir = process.argv[2] ?? 'dist';
const shared = { bundle: true, minify: true, outdir, logLevel: 'warning', legalComments: 'none', metafile: true };
const views = readdirSync('client/report/pages').map((file) => join('client/report/pages', file));

if (outdir === 'dist') rmSync(outdir, { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      cli: 'client/cli/main.ts',
      worker: 'server/runner/worker.ts',
      library: 'server/engine/index.ts',
      node: 'server/runner/index.ts',
    },
    platform: 'node',
    target: 'node20',
    format: 'esm',
    // Each command loads only its own code. Chunks stay beside the entries, which they find by import.meta.url.
    splitting: true,
    outExtension: { '.js': '.mjs' },
    mainFields: ['module', 'main'],
    banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
  }),
  build({
    ...shared,
    entryPoints: { extension: 'client/extension/main.ts' },
    platform: 'node',
    target: 'node20',
    outExtension: { '.js': '.cjs' },
    mainFields: ['module', 'main'],
    external: ['vscode'],
  }),
  build({ ...shared, entryPoints: views, target: 'es2022' }),
]);
writeLicenses(builds, outdir);

if (outdir === 'dist') {
  const tsc = join('node_modules', 'typescript', 'bin', 'tsc');
  execFileSync(process.execPath, [tsc, '-p', 'server/tsconfig.json'], { stdio: 'inherit' });
}
