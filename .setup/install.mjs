// Installs the packages of package-lock.json, unless they are there already.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const json = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
const lacking = Object.entries(json('package-lock.json').packages).some(
  ([path, { version, optional }]) => path && !optional && json(`${path}/package.json`).version !== version,
);

// No package needs its install script, and the build follows anyway.
if (lacking)
  execSync('npm install --include=dev --no-save --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
