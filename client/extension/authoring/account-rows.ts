// The account of a response file as the rows of a quick pick.
import { basename } from 'node:path';
import { QuickPickItemKind, type QuickPickItem } from 'vscode';
import { printLink } from '../../../server/engine/language/print.js';
import type { Link } from '../../../server/engine/qmatrix/link.js';
import type { Account } from '../../../server/engine/responses/account.js';
import type { Inspection } from '../../../server/engine/responses/inspection.js';
import { withoutAdvice } from '../../../server/engine/responses/refusal.js';
import { counted } from '../../../server/engine/wording.js';

export type Step = { write: true } | { link: Link } | { column: string } | { clause: true };

/** A row without a step is only there to be read. */
export type Row = QuickPickItem & { step?: Step };

const heading = (label: string): Row => ({ label, kind: QuickPickItemKind.Separator });

const section = (label: string, rows: Row[]): Row[] => (rows.length ? [heading(label), ...rows] : []);

/** A row is one line, so a sentence takes several. */
export const sentence = (icon: string, text: string): Row[] =>
  (text.match(/\S.{0,77}(?=\s|$)|\S{78}/g) ?? []).map((line, i) => ({ label: `$(${i ? 'blank' : icon}) ${line}` }));

const ROLES: Record<Account['columns'][number]['role'], string> = {
  item: 'answers to',
  id: 'student id',
  name: 'student name',
  group: 'class or group',
  form: 'version of the test',
  attempt: 'order of attempts',
  key: 'answer key',
  unused: 'not used',
};

function columnRows({ account, headers }: Inspection): Row[] {
  if (!account) return headers.map((header) => ({ label: header, step: { column: header } }));
  return account.columns.map(({ header, role, item, note }) => ({
    label: header || '(no header)',
    description: [ROLES[role], item, note && `(${note})`].filter(Boolean).join(' '),
    step: headers.includes(header) ? { column: header } : undefined,
  }));
}

const leftOut = ({ values, skipped }: Account): Row[] => [
  ...values.flatMap(({ value, count, reason }) =>
    sentence('circle-slash', `"${value}" in ${counted(count, 'cell')}: ${reason}`),
  ),
  ...skipped.flatMap(({ reason, count, rows }) =>
    sentence(
      'circle-slash',
      `${counted(count, 'row')} (${rows.join(', ')}${count > rows.length ? ', …' : ''}): ${reason}`,
    ),
  ),
];

export function titleOf({ link, account, problems }: Inspection): string {
  if (!account || problems.length) return `${basename(link.path)} cannot be used yet`;
  const items = new Set(account.columns.flatMap(({ item }) => item ?? [])).size;
  const counts = [
    counted(account.students, 'student'),
    ...(items ? [counted(items, 'item')] : []),
    counted(account.blanks, 'blank'),
  ];
  return `${basename(link.path)}: ${counts.join(', ')}`;
}

export function rowsOf(inspection: Inspection): Row[] {
  const { link, account, problems, choices } = inspection;
  const write: Row = {
    label: problems.length ? '$(edit) Link it as it is, to mend by hand' : '$(check) Link this file',
    detail: printLink(link),
    step: { write: true },
  };
  const ways = choices.map(({ description, link: settled }) => ({
    label: `$(lightbulb) ${description}`,
    detail: printLink(settled),
    step: { link: settled },
  }));
  const faults = problems
    .slice(0, 3)
    .flatMap(({ message, path, line }) =>
      sentence(
        'error',
        (line && !path?.endsWith('.qmc') ? `Row ${line}: ` : '') + (ways.length ? withoutAdvice(message) : message),
      ),
    );
  if (problems.length > 3) faults.push({ label: `$(blank) and ${counted(problems.length - 3, 'more problem')}` });
  return [
    ...(problems.length ? faults : [write]),
    ...section('Settle it', ways),
    ...section('', [
      { label: '$(gear) Set missing codes, occasion, sheet, version…', step: { clause: true } },
      ...(problems.length ? [write] : []),
    ]),
    ...section('How it is read', [
      ...(account?.notices ?? []).flatMap((text) => sentence('warning', text)),
      ...(account?.decisions ?? []).flatMap((text) => sentence('info', text)),
    ]),
    ...section('Left out', account ? leftOut(account) : []),
    ...section('Columns: pick one to say what it holds', columnRows(inspection)),
  ];
}
