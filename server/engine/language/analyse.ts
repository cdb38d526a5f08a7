import { InputError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { testOf } from '../qmatrix/test.js';
import { figure } from '../wording.js';
import { bindItems } from './bind-items.js';
import { bindForms, bindLinks } from './bind-links.js';
import { parse, reparse, type Parsed } from './parse.js';
import { declare, distinct, report, reportDuplicate, resolves } from './scope.js';
import { declarationOf, type Analysis, type Declaration, type Fault } from './source.js';
import { cited } from './spelling.js';
import type { Statement } from './syntax.js';
import { locator } from './tokens.js';

function utf8Length(text: string): number {
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit > 0x7f) bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}

/** Why a text is not read at all. */
function refusal(text: string): Fault | undefined {
  const { testBytes } = LIMITS;
  const at = { start: 0, end: 0 };
  if (text.length > testBytes || (3 * text.length > testBytes && utf8Length(text) > testBytes))
    return { code: 'too-large', ...at, message: `A test holds at most ${figure(testBytes / 1e6)} MB. Split this one.` };
  if (text.includes('\0')) return { code: 'syntax', ...at, message: 'This is not plain text. Save the test as UTF-8.' };
  return undefined;
}

function analysisOf(parsed: Parsed, faults: Fault[]): Analysis {
  const names = {
    attribute: new Map(),
    misconception: new Map(),
    scale: new Map(),
    testlet: new Map(),
    item: new Map(),
    form: new Map(),
  };
  const parts = { attributes: [], items: [], links: [], names, faults };
  return { ...parsed, test: testOf({}), ...parts, locate: locator(parsed.text) };
}

const unread = (text: string, fault: Fault): Analysis => analysisOf({ ...parse(''), text, lines: [] }, [fault]);

const GIVEN_ONCE = new Set(['qmc', 'title', 'text', 'nesting', 'blanks']);

function bindSettings(analysis: Analysis): void {
  const seen = new Map<string, Statement>();
  for (const statement of analysis.statements) {
    const { kind, name, text, line } = statement;
    if (!GIVEN_ONCE.has(kind)) continue;
    const value = kind === 'title' ? text?.value : name?.value.toLowerCase();
    if (value === undefined) continue;
    const first = seen.get(kind);
    if (first) reportDuplicate(analysis, statement, line.tokens[0], cited(kind), first.line);
    else if (kind !== 'qmc') Object.assign(analysis.test, { [kind]: value });
    seen.set(kind, first ?? statement);
  }
}

const described = ({ name, statement: { text } }: Declaration): { name: string; text?: string } =>
  text ? { name: name.value, text: text.value } : { name: name.value };

function bindDeclarations(analysis: Analysis): void {
  const { test, names } = analysis;
  for (const statement of analysis.statements) {
    const { kind, name } = statement;
    if (name && (kind === 'attribute' || kind === 'misconception' || kind === 'testlet' || kind === 'scale'))
      declare(analysis, names[kind], declarationOf(statement, name));
  }
  test.misconceptions = [...names.misconception.values()].map(described);
  test.testlets = [...names.testlet.values()].map(described);
  test.scales = [...names.scale.values()].map(({ name, statement }) => {
    const labels = distinct(analysis, statement, statement.names ?? [], 'label').map((token) => token.value);
    if (labels.length > LIMITS.options)
      report(analysis, 'too-large', name, `A scale has at most ${LIMITS.options} labels, and ${name.value} has more.`);
    return { name: name.value, labels: labels.slice(0, LIMITS.options) };
  });

  const attributes = [...names.attribute.values()];
  if (attributes.length > LIMITS.attributes) {
    const message = `A test has at most ${LIMITS.attributes} attributes, and this one has ${figure(attributes.length)}. Merge some, or split the test.`;
    report(analysis, 'too-large', attributes[LIMITS.attributes].name, message);
  }
  analysis.attributes = attributes.slice(0, LIMITS.attributes);
  test.attributes = analysis.attributes.map((attribute) => {
    const required = attribute.statement.names?.filter((token) => resolves(analysis, attribute.statement, token)) ?? [];
    const requires = analysis.attributes.reduce(
      (mask, { name }, k) => (required.some((token) => token.value === name.value) ? mask | (1 << k) : mask),
      0,
    );
    return { ...described(attribute), requires };
  });
}

/**
 * Reads any text as far as it can. Never throws: a broken line costs that line.
 * Given the analysis of an earlier version it is quicker, and that analysis must not be used again.
 */
export function analyse(text: string, earlier?: Analysis): Analysis {
  const refused = refusal(text);
  if (refused) return unread(text, refused);
  let analysis: Analysis;
  try {
    analysis = analysisOf(earlier ? reparse(earlier, text) : parse(text), []);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return unread(text, { code: 'too-large', start: 0, end: 0, message: error.message });
  }
  // What a later version's lines mean is unknown, so none of them is judged.
  const later = analysis.statements.find(({ kind, name }) => kind === 'qmc' && Number(name?.value) > 1)?.slip;
  if (later) return unread(text, { code: 'syntax', ...later });
  bindSettings(analysis);
  bindDeclarations(analysis);
  bindItems(analysis);
  bindForms(analysis);
  bindLinks(analysis);
  for (const statement of analysis.statements) {
    const { slip } = statement;
    if (slip) report(analysis, 'syntax', slip, slip.message, { instead: slip.instead, statement });
  }
  return analysis;
}
