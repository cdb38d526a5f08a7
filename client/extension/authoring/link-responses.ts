import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { window, type QuickPickItem, type TextDocument } from 'vscode';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits } from '../../../server/engine/language/edits.js';
import { printTest } from '../../../server/engine/language/print.js';
import { standInFor } from '../../../server/engine/language/stand-in.js';
import type { Link } from '../../../server/engine/qmatrix/link.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import type { Inspection } from '../../../server/engine/responses/inspection.js';
import { mayRead, runOnTest, withProgress } from '../cli.js';
import { askToOpen, placed } from '../files.js';
import { soundTest } from '../results/readiness.js';
import { rowsOf, titleOf, type Row, type Step } from './account-rows.js';
import { askForClause, askWhatColumnHolds } from './clauses.js';
import { linkEdits, linkPath, offerToClassify, RESPONSES, writeLink } from './links.js';

/** The link to begin with, and the one of the test's own that it is to replace. */
async function chooseFile(document: TextDocument, { links }: Test): Promise<{ link: Link; old?: Link } | undefined> {
  const folder = dirname(document.fileName);
  const linkTo = (path: string): Link | undefined =>
    links.find((link) => resolve(folder, link.path) === resolve(folder, path));
  const near = readdirSync(folder).filter(
    (name) => /\.(csv|tsv|xlsx|dat)$/i.test(name) && !/^(\.|~\$)/.test(name) && !linkTo(name),
  );
  const rows: (QuickPickItem & { path?: string; old?: Link })[] = [
    ...links.map((old) => {
      const lost = mayRead(resolve(folder, old.path)) && !existsSync(resolve(folder, old.path));
      const description = lost ? 'linked, but not there: find it' : 'linked: see or change how it is read';
      return {
        label: [old.path, old.sheet].filter(Boolean).join(', '),
        description,
        old,
        path: lost ? undefined : old.path,
      };
    }),
    ...near.map((path) => ({ label: path, path })),
    { label: 'Browse…' },
  ];
  const chosen =
    rows.length > 1 ? await window.showQuickPick(rows, { title: 'Which file holds the responses?' }) : rows[0];
  const path = chosen && (chosen.path ?? (await askToOpen('Link responses', RESPONSES, folder)));
  if (!path) return undefined;
  const old = chosen.old ?? linkTo(path);
  return { link: { ...old, path: chosen.path ?? linkPath(document, path) }, old };
}

function askStep(inspection: Inspection): Promise<Step | undefined> {
  const picker = window.createQuickPick<Row>();
  const items = rowsOf(inspection);
  Object.assign(picker, { items, title: titleOf(inspection), matchOnDescription: true, ignoreFocusOut: true });
  picker.activeItems = items.filter(({ step }) => step).slice(0, 1);
  return new Promise<Step | undefined>((done) => {
    picker.onDidAccept(() => picker.selectedItems[0]?.step && done(picker.selectedItems[0].step));
    picker.onDidHide(() => done(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

async function inspect(document: TextDocument, link: Link, old?: Link): Promise<Inspection> {
  // The file is read as it will be once the statement is written, beside the other links.
  const linked = applyEdits(document.getText(), linkEdits(document, link, old));
  const input = printTest(standInFor(analyse(linked)).test);
  const args = ['--json', '--link', JSON.stringify(link)];
  const json = await withProgress(`Reading ${basename(link.path)}`, (options) =>
    runOnTest('link', document, args, { ...options, input }),
  );
  return (JSON.parse(json) as Inspection[])[0];
}

/** Previews how a file is read, lets the writer settle what is open, and writes the statement. */
export async function linkResponses(given: TextDocument): Promise<void> {
  // Responses can be linked before the options are coded.
  const { test: uncoded, whole } = standInFor(analyse(given.getText()));
  const test = whole ? uncoded : await soundTest(given);
  const document = test && (await placed(given));
  const start = document && (await chooseFile(document, test));
  if (!start) return;
  let inspection = await inspect(document, start.link, start.old);
  for (let step: Step | undefined; (step = await askStep(inspection));) {
    const { link, headers, problems } = inspection;
    if ('write' in step) {
      await writeLink(document, link, start.old);
      if (!problems.length) void offerToClassify(document, `Linked ${titleOf(inspection)}.`);
      return;
    }
    const changed =
      'link' in step
        ? step.link
        : await ('column' in step ? askWhatColumnHolds(link, step.column, test) : askForClause(link, headers, test));
    if (changed) inspection = await inspect(document, changed, start.old);
  }
}
