// Questions that change one clause of a link. Each gives the new link, or undefined if the user declines.
import { window, type QuickPickItem } from 'vscode';
import { CLAUSES, type Link } from '../../../server/engine/qmatrix/link.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';

type Keyword = keyof typeof CLAUSES;

const ROLES = {
  id: 'Student ids',
  name: 'Student names',
  group: 'Classes or groups',
  forms: 'The version that each student sat',
} as const;

/** The link with nothing said of a column. */
function silentOn(link: Link, header: string): Link {
  const rest = Object.fromEntries(Object.entries(link).filter(([word, value]) => !(word in ROLES && value === header)));
  const column = link.column?.filter(([, own]) => own !== header);
  return { ...rest, path: link.path, column, ignore: link.ignore?.filter((own) => own !== header) };
}

export async function askWhatColumnHolds(link: Link, header: string, test: Test): Promise<Link | undefined> {
  const rest = silentOn(link, header);
  const rows: (QuickPickItem & { link: Link })[] = [
    ...Object.entries(ROLES).map(([word, label]) => ({ label, link: { ...rest, [word]: header } })),
    { label: 'Nothing: leave it out', link: { ...rest, ignore: [...(rest.ignore ?? []), header] } },
    { label: 'Let QMC tell', link: rest },
    ...test.items.map(({ id, text }) => ({
      label: `Answers to ${id}`,
      description: text,
      link: {
        ...rest,
        column: [...(rest.column ?? []).filter(([item]) => item !== id), [id, header] as [string, string]],
      },
    })),
  ];
  const options = { title: `What does the column ${header} hold?`, matchOnDescription: true, ignoreFocusOut: true };
  return (await window.showQuickPick(rows, options))?.link;
}

/** An empty answer takes the clause away. */
async function askValue(
  link: Link,
  word: Keyword,
  headers: string[],
  test: Test,
): Promise<string | string[] | undefined> {
  const { takes, value, help } = CLAUSES[word];
  const options = { title: help, ignoreFocusOut: true };
  if (value === 'text') {
    const prompt = takes === 'many' ? 'Put commas between them' : undefined;
    const text = await window.showInputBox({ ...options, prompt, value: [link[word] ?? []].flat().join(', ') });
    return takes === 'many'
      ? text
          ?.split(',')
          .map((part) => part.trim())
          .filter(Boolean)
      : text?.trim();
  }
  const values = typeof value !== 'string' ? value : value === 'form' ? test.forms.map(({ name }) => name) : headers;
  const rows = [...values.map((label) => ({ label, value: label })), { label: 'Let QMC tell', value: '' }];
  return (await window.showQuickPick(rows, options))?.value;
}

export async function askForClause(link: Link, headers: string[], test: Test): Promise<Link | undefined> {
  // The others are set from the column that they name.
  const words = (Object.keys(CLAUSES) as Keyword[]).filter(
    (word) => !(word in ROLES) && word !== 'column' && word !== 'ignore',
  );
  const rows = words.map((label) => ({
    label,
    description: [link[label] ?? []].flat().join(' '),
    detail: CLAUSES[label].help,
  }));
  const word = (await window.showQuickPick(rows, { title: 'Which clause?', matchOnDetail: true, ignoreFocusOut: true }))
    ?.label;
  const value = word && (await askValue(link, word, headers, test));
  return word && value !== undefined ? { ...link, [word]: value.length ? value : undefined } : undefined;
}
