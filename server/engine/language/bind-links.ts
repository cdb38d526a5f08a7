import { CLAUSES, type Link } from '../qmatrix/link.js';
import { labelsOf, type Form } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import { distinct, report, reportDuplicate, reportUnknown, resolves } from './scope.js';
import { declarationOf, type Analysis, type ItemSource } from './source.js';
import { cited } from './spelling.js';
import type { Statement } from './syntax.js';
import type { Token } from './tokens.js';

function printedOrder(
  analysis: Analysis,
  statement: Statement,
  source: ItemSource,
  head: Token,
  values: Token[],
): string[] {
  const labels = labelsOf(source.item);
  const order = distinct(analysis, statement, values, 'label').map((token) => token.value);
  if (source.broken || statement.slip) return order;
  const unknown = values.filter((token) => !labels.includes(token.value));
  for (const token of unknown) {
    const fault = `Item ${head.value} has no option ${cited(token.value)}.`;
    reportUnknown(analysis, statement, token, labels, fault, ` It has ${listed(labels, 'and', 26)}.`);
  }
  const absent = labels.filter((label) => !order.includes(label));
  if (absent.length && !unknown.length && order.length === values.length) {
    const message = `The order of ${head.value} leaves out ${listed(absent)}. List every option, as printed from first to last.`;
    report(analysis, 'syntax', head, message, { statement });
  }
  return order;
}

/** Forms refer to items, so they come after them. */
export function bindForms(analysis: Analysis): void {
  const forms = new Map<string, { form: Form; placed: Map<string, Token> }>();
  for (const statement of analysis.statements) {
    const { kind, name, parts = [] } = statement;
    if (kind !== 'form' || !name) continue;
    let entry = forms.get(name.value);
    if (!entry) {
      forms.set(name.value, (entry = { form: { name: name.value, items: [] }, placed: new Map() }));
      analysis.names.form.set(name.value, declarationOf(statement, name));
      analysis.test.forms.push(entry.form);
    }
    for (const { head, values } of parts) {
      const source = resolves(analysis, statement, head) && analysis.names.item.get(head.value);
      const first = entry.placed.get(head.value);
      if (first) reportDuplicate(analysis, statement, head, `The place of ${head.value} in form ${name.value}`, first);
      if (!source || first) continue;
      entry.placed.set(head.value, head);
      const order = values.length ? { order: printedOrder(analysis, statement, source, head, values) } : {};
      entry.form.items.push({ id: head.value, ...order });
    }
  }
}

/** Links refer to forms and items, so they come last. */
export function bindLinks(analysis: Analysis): void {
  for (const statement of analysis.statements) {
    const { kind, name, parts = [] } = statement;
    if (kind !== 'responses' || !name) continue;
    const clauses: Record<string, string | (string | string[])[]> = {};
    const heads = new Map<string, Token>();
    for (const { head, values } of parts) {
      const word = head.value.toLowerCase() as keyof typeof CLAUSES;
      const { takes } = CLAUSES[word];
      for (const token of values)
        if (token.role === 'form' || token.role === 'item') resolves(analysis, statement, token);
      const texts = values.map(({ role, value }) => (role === 'keyword' ? value.toLowerCase() : value));
      const first = heads.get(word);
      heads.set(word, first ?? head);
      if (texts.length < (takes === 'pair' ? 2 : 1)) continue;
      if (takes !== 'one') {
        const collected = (clauses[word] ??= []) as (string | string[])[];
        for (const entry of takes === 'pair' ? [texts] : texts) collected.push(entry);
      } else if (first) reportDuplicate(analysis, statement, head, `The clause ${cited(word)}`, first);
      else clauses[word] = texts[0];
    }
    const forms = heads.has('form') && heads.get('forms');
    if (forms && !statement.slip) {
      const message =
        'Give either “form”, the version that everybody sat, or “forms”, the column that holds each version.';
      report(analysis, 'syntax', forms, message, { statement });
    }
    const link: Link = { path: name.value, ...clauses };
    analysis.links.push({ ...declarationOf(statement, name), link });
    analysis.test.links.push(link);
  }
}
