import { readFileSync } from 'node:fs';
import { format as pretty } from 'prettier';
import { expect, test } from 'vitest';
import { check } from '../../../server/engine/analysis/check.js';
import { RULES } from '../../../server/engine/language/diagnose.js';
import { STATEMENT_WORDS } from '../../../server/engine/language/vocabulary.js';
import { CLAUSES } from '../../../server/engine/qmatrix/link.js';

const HEAD = `<!-- Generated from server/engine/language/rules. To update: npm test -- reference --update -->

# Diagnostics

The editor shows these as you type, and \`qmc check\` prints them. Codes are stable. A test with an error is not classified.
Warnings fail \`qmc check\` only under \`--strict\`.

\`# qmc-ignore CODE\` at the end of a line silences a warning or an information there. It takes several codes, and on an \`item\` line it covers the options too.
Errors cannot be silenced.

\`qmc check --fix\` applies only the fixes named below, which have one possible meaning. Those that recode an option change students' results, so only the editor offers them.
While a line is in error, nothing is said of how well the attributes on it are measured.
`;

function entry({ code, severity, when, why, remedy, example }: (typeof RULES)[number]) {
  const found = example && check(example).diagnostics.find((diagnostic) => diagnostic.code === code);
  // Only a rule on linked files needs more than the text.
  if (example && !code.startsWith('responses-')) expect(found, code).toMatchObject({ severity });
  const shown = [example && `\`\`\`qmc\n${example}\n\`\`\``, found && `> ${found.message.replaceAll('*', '\\*')}`];
  return [`## ${code}`, `${when} ${why}`, ...shown, remedy].filter(Boolean).join('\n\n');
}

test('the reference is current, and each example breaks its rule', async () => {
  const rows = RULES.map(({ code, severity }) => `| [${code}](#${code}) | ${severity} |`);
  const page = [HEAD, ['| Code | Severity |', '| --- | --- |', ...rows].join('\n'), ...RULES.map(entry)].join('\n\n');
  await expect(await pretty(page, { parser: 'markdown', printWidth: 120 })).toMatchFileSnapshot(
    '../../../docs/diagnostics.md',
  );
});

test('the manual has every statement and clause, and its examples have no errors', () => {
  const page = readFileSync('docs/language.md', 'utf8');
  for (const word of [...STATEMENT_WORDS, ...Object.keys(CLAUSES)]) expect(page).toContain(`\`${word} `);
  const examples = [...page.matchAll(/```qmc\n([^]*?)```/g)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, example] of examples)
    expect(check(example).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
});
