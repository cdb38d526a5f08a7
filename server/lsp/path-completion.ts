import { readdir } from 'node:fs/promises';
import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver';
import { quote } from '../engine/language/spelling.js';
import type { Token } from '../engine/language/tokens.js';
import { mayRead } from '../runner/files.js';
import { linkedPath } from '../runner/responses.js';
import type { OpenTest } from './open-test.js';

const RESPONSES = /\.(?:csv|tsv|tab|txt|dat|xlsx)$/i;

/** The folders and response files beside what has been typed of a path. */
export async function pathCompletions(
  test: OpenTest,
  offset: number,
  token: Token | undefined,
): Promise<CompletionItem[]> {
  const { path, options, analysis } = test;
  if (!path) return [];
  const quoted = token?.kind === 'quoted';
  const from = token ? token.start + Number(quoted) : offset;
  const folder = /^.*[/\\]/.exec(analysis.text.slice(from, offset))?.[0] ?? '';
  const listed = linkedPath(path, { path: folder || '.' });
  if (!mayRead(listed, options.within)) return [];

  const end = !token || token.unclosed ? offset : token.end - Number(quoted);
  const range = test.range({ start: quoted ? from + folder.length : from, end });
  const entries = await readdir(listed, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => !/^[.~]/.test(entry.name) && (entry.isDirectory() || RESPONSES.test(entry.name)))
    .map((entry) => {
      const isFolder = entry.isDirectory();
      const label = entry.name + (isFolder ? '/' : '');
      const inQuotes = quote(label).slice(1, token?.unclosed && !isFolder ? undefined : -1);
      return {
        label,
        kind: isFolder ? CompletionItemKind.Folder : CompletionItemKind.File,
        sortText: `${Number(isFolder)}${label}`,
        filterText: quoted ? label : folder + label,
        textEdit: { range, newText: quoted ? inQuotes : quote(folder + label) },
      };
    });
}
