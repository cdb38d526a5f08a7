import {
  CodeActionKind,
  createConnection,
  TextDocuments,
  TextDocumentSyncKind,
  type Position,
  type ServerCapabilities,
  type TextDocumentIdentifier,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { formatEdits } from '../engine/language/format.js';
import { VERSION } from '../engine/version.js';
import { codeActions, FIX_ALL, resolveAction, type Deferred } from './code-actions.js';
import { codeLenses } from './code-lenses.js';
import { complete } from './completion.js';
import { Publisher } from './diagnostics.js';
import { hover } from './hover.js';
import { inlayHints } from './inlay-hints.js';
import { definition, documentLinks, highlights, prepareRename, references, renameAt } from './navigation.js';
import { OpenTest } from './open-test.js';
import { foldingRanges, outline } from './outline.js';
import type { InitializationOptions } from './protocol.js';
import { LEGEND, semanticTokens } from './semantic-tokens.js';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  completionProvider: { triggerCharacters: ['"', '/', '('] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  foldingRangeProvider: true,
  semanticTokensProvider: { legend: LEGEND, full: true, range: true },
  documentLinkProvider: {},
  documentFormattingProvider: true,
  documentRangeFormattingProvider: true,
  inlayHintProvider: true,
  codeLensProvider: {},
  codeActionProvider: {
    codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL],
    resolveProvider: true,
  },
};

/**
 * Serves the transport that the process's arguments name, until the editor ends it.
 * `cli` is the script that reads linked files; `defaults` stand in for options that the editor leaves out.
 */
export function serve(cli: string, defaults: InitializationOptions): void {
  const connection = createConnection();
  const documents = new TextDocuments(TextDocument);
  const open = new Map<string, Publisher>();
  let options = defaults;
  let defersEdits = false;

  connection.onInitialize(({ initializationOptions, capabilities }) => {
    options = { ...defaults, ...(initializationOptions as InitializationOptions | undefined) };
    options.snippets ??= !options.commands && capabilities.textDocument?.completion?.completionItem?.snippetSupport;
    defersEdits = capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit') ?? false;
    return { capabilities: CAPABILITIES, serverInfo: { name: 'qmc', version: VERSION } };
  });
  documents.onDidOpen(({ document }) => {
    open.get(document.uri)?.dispose();
    open.set(document.uri, new Publisher(connection, new OpenTest(document, options), cli));
  });
  documents.onDidChangeContent(({ document }) => open.get(document.uri)?.changed());
  documents.onDidClose(({ document: { uri } }) => {
    open.get(uri)?.dispose();
    open.delete(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
  });
  // No child outlives the server.
  process.on('exit', () => open.forEach((publisher) => publisher.dispose()));

  const on =
    <Params extends { textDocument: TextDocumentIdentifier }, Result>(
      answer: (test: OpenTest, params: Params, publisher: Publisher) => Result,
    ) =>
    (params: Params): Result | null => {
      const publisher = open.get(params.textDocument.uri);
      return publisher ? answer(publisher.test, params, publisher) : null;
    };
  const at = (test: OpenTest, { position }: { position: Position }): number => test.document.offsetAt(position);

  connection.onCompletion(
    on((test, params, { files }) => complete(test, at(test, params), (link) => files.headersOf(link))),
  );
  connection.onHover(on((test, params, { files }) => hover(test, at(test, params), files.inspections)));
  connection.onDefinition(on((test, params) => definition(test, at(test, params))));
  connection.onReferences(on((test, params) => references(test, at(test, params), params.context.includeDeclaration)));
  connection.onDocumentHighlight(on((test, params) => highlights(test, at(test, params))));
  connection.onPrepareRename(on((test, params) => prepareRename(test, at(test, params))));
  connection.onRenameRequest(on((test, params) => renameAt(test, at(test, params), params.newName)));
  connection.onDocumentSymbol(on(outline));
  connection.onFoldingRanges(on(foldingRanges));
  connection.onDocumentLinks(on(documentLinks));
  connection.onCodeLens(on(codeLenses));
  connection.onDocumentFormatting(on((test) => test.edits(formatEdits(test.analysis))));
  connection.onDocumentRangeFormatting(
    on((test, { range }) => {
      const { start, end } = test.span(range);
      return test.edits(formatEdits(test.analysis).filter((edit) => edit.start < end && edit.end > start));
    }),
  );
  connection.onCodeAction(
    on((test, { range, context }) => codeActions(test, test.span(range), context.only, defersEdits)),
  );
  connection.onCodeActionResolve((action) =>
    action.data ? resolveAction(open.get((action.data as Deferred).uri)?.test, action) : action,
  );
  connection.languages.inlayHint.on(on((test, { range }) => inlayHints(test, test.span(range))));
  connection.languages.semanticTokens.on(on((test) => semanticTokens(test)));
  connection.languages.semanticTokens.onRange(on((test, { range }) => semanticTokens(test, test.span(range))));

  documents.listen(connection);
  connection.listen();
}
