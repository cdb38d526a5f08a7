import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';

/** Parts of the build that only the npm package needs. */
const LIBRARY = ['library.mjs', 'node.mjs', 'types'];

/** Packs a build as an extension, from a copy that holds only what the editor uses. Gives the path of the .vsix. */
export function packageExtension({ dist = 'dist', folder = '.' } = {}) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const packagePath = resolve(folder, `${manifest.name}-${manifest.version}.vsix`);
  const stage = mkdtempSync(join(tmpdir(), 'qmc-vsix-'));
  try {
    cpSync(dist, join(stage, 'dist'), { recursive: true, filter: (path) => !LIBRARY.includes(relative(dist, path)) });
    const others = manifest.files.filter((path) => path !== 'dist' && existsSync(path));
    for (const path of others) cpSync(path, join(stage, path), { recursive: true });
    for (const field of ['bin', 'exports', 'scripts', 'prettier', 'devDependencies']) delete manifest[field];
    writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, files: ['**'] }));
    const vsce = resolve('node_modules', '@vscode', 'vsce', 'vsce');
    // The marketplace needs the README's links as addresses, which vsce can make only from a repository's.
    const links = manifest.repository ? [] : ['--no-rewrite-relative-links'];
    execFileSync(process.execPath, [vsce, 'package', '--out', packagePath, ...links], { cwd: stage, encoding: 'utf8' });
    return packagePath;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
