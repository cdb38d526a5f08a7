import {
  DocumentHighlightKind,
  LSPErrorCodes,
  ResponseError,
  type DocumentHighlight,
  type DocumentLink,
  type Location,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { InputError } from '../engine/errors.js';
import { isNamed, occurrencesOf, placeAt, rename, type Occurrence } from '../engine/language/symbols.js';
import { mayRead } from '../runner/files.js';
import { linkedPath } from '../runner/responses.js';
import type { OpenTest } from './open-test.js';

function occurrencesAt({ analysis }: OpenTest, offset: number): Occurrence[] {
  const place = placeAt(analysis, offset);
  return place ? occurrencesOf(analysis, place) : [];
}

const located = (test: OpenTest, { token }: Occurrence): Location => ({
  uri: test.document.uri,
  range: test.range(token),
});

export function definition(test: OpenTest, offset: number): Location | null {
  const declaration = occurrencesAt(test, offset).find(({ declares }) => declares);
  return declaration ? located(test, declaration) : null;
}

/** An attribute is also referred to by each 1 in its place among the bits. */
function bitsNaming({ analysis }: OpenTest, offset: number): { start: number; end: number }[] {
  const token = placeAt(analysis, offset)?.token;
  const k = token?.role === 'attribute' ? analysis.test.attributes.findIndex(({ name }) => name === token.value) : -1;
  if (k < 0) return [];
  return analysis.items
    .flatMap((source) => [source, ...source.options])
    .flatMap(({ statement: { vector }, written }) => {
      if (vector?.notation !== 'bits' || !((written >> k) & 1)) return [];
      const start = vector.tokens.flatMap((bits) => Array.from(bits.value, (_, at) => bits.start + at))[k];
      return { start, end: start + 1 };
    });
}

export const references = (test: OpenTest, offset: number, withDeclaration: boolean): Location[] => [
  ...occurrencesAt(test, offset)
    .filter(({ declares }) => withDeclaration || !declares)
    .map((occurrence) => located(test, occurrence)),
  ...bitsNaming(test, offset).map((span) => ({ uri: test.document.uri, range: test.range(span) })),
];

export const highlights = (test: OpenTest, offset: number): DocumentHighlight[] =>
  references(test, offset, true).map(({ range }) => ({ range, kind: DocumentHighlightKind.Text }));

export function prepareRename(test: OpenTest, offset: number): { range: Range; placeholder: string } | null {
  const token = placeAt(test.analysis, offset)?.token;
  return token && isNamed(token) ? { range: test.range(token), placeholder: token.value } : null;
}

export function renameAt(test: OpenTest, offset: number, name: string): WorkspaceEdit | null {
  const place = placeAt(test.analysis, offset);
  try {
    return place ? test.workspaceEdit(rename(test.analysis, place, name)) : null;
  } catch (error) {
    throw error instanceof InputError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
  }
}

export function documentLinks(test: OpenTest): DocumentLink[] {
  return test.analysis.links.flatMap(({ link, name }) => {
    const file = test.path && link.path && linkedPath(test.path, link);
    if (!file || !mayRead(file, test.options.within)) return [];
    return { range: test.range(name), target: URI.file(file).toString() };
  });
}
