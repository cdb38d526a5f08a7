import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { check } from '../../server/engine/analysis/check.js';
import { STATEMENT_WORDS } from '../../server/engine/language/vocabulary.js';
import { CLAUSES } from '../../server/engine/qmatrix/link.js';
import grammar from '../../syntaxes/qmc.tmLanguage.json';
import snippets from '../../syntaxes/snippets.json';

test('the grammar gives the scopes that scopes.qmc marks', () => {
  const tool = 'node_modules/vscode-tmgrammar-test/dist/unit.js';
  const { status, stdout } = spawnSync(process.execPath, [tool, 'test/syntaxes/scopes.qmc'], { encoding: 'utf8' });
  expect(status, stdout).toBe(0);
  expect(stdout).toContain('scopes.qmc');
});

test('the grammar knows every statement and clause', () => {
  const alternatives = [...JSON.stringify(grammar).matchAll(/\(\?i:([\w|]+)\)/g)].flatMap(([, words]) =>
    words.split('|'),
  );
  expect(alternatives).toEqual(expect.arrayContaining([...STATEMENT_WORDS, ...Object.keys(CLAUSES)]));
});

test.each(Object.entries(snippets))('the snippet %s can be read as it is inserted', (name, { body }) => {
  const defaults: Record<string, string> = {};
  const text = body
    .join('\n')
    .replace(/\$\{(\d+):([^}]*)\}|\$(\d+)/g, (_, stop, value, again) =>
      stop ? (defaults[stop] = value) : (defaults[again] ?? ''),
    );
  const errors = check(text).diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.filter(({ code }) => name === 'Test' || code !== 'unknown-name')).toEqual([]);
});
