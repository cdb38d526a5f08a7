import { LIMITS } from '../limits.js';
import { fromBits, type Mask } from '../qmatrix/mask.js';
import { closure, dependants } from '../qmatrix/profiles.js';
import type { ChoiceItem, Item, Option, Scale } from '../qmatrix/test.js';
import { counted, figure, listed } from '../wording.js';
import { isKeyword } from './cursor.js';
import { declare, report, reportDuplicate, resolves } from './scope.js';
import { keyVector, spanOf, type Analysis, type ItemSource } from './source.js';
import { cited, nearest, quote } from './spelling.js';
import { looksCoded, type Statement } from './syntax.js';
import type { Token } from './tokens.js';

const NO_ITEM = 'It is no statement, and no item stands just above it.';

/** Whether a line that was read as an option may be meant to begin an item, as `Question 2` or `itme 10` is. */
function mayBeginItem({ line: { tokens }, slip }: Statement): boolean {
  const [first] = tokens;
  if (slip && first.kind === 'word' && first.value.length > 3 && !isKeyword(first, 'stem')) return true;
  return !!nearest(first.value, ['item']) || isKeyword(tokens[1], 'item');
}

/** Makes it an item without an ID, whose options belong to nothing. */
function breakItem(statement: Statement): void {
  const slip = { ...spanOf(statement), message: 'This line seems to begin an item. Write: item ID ["TEXT"]' };
  const unread = { name: undefined, star: undefined, vector: undefined, names: undefined };
  Object.assign(statement, { kind: 'item', slip, ...unread });
  for (const token of statement.line.tokens) token.role = undefined;
}

/** Turns the `item` and option lines into items, once every other name is declared. */
export function bindItems(analysis: Analysis): void {
  const binder = new ItemBinder(analysis);
  let open: { head: Statement; options: Statement[] } | undefined;
  let unattached = NO_ITEM;
  const close = (): void => {
    if (open) binder.bind(open.head, open.options);
    open = undefined;
  };
  analysis.statements.forEach((statement, at) => {
    const next: Statement | undefined = analysis.statements[at + 1];
    const labelsBeginAnew =
      !open || open.head.scored || (!!next?.name && next.name.value === open.options[0]?.name?.value);
    if (statement.kind === 'option' && next?.kind === 'option' && labelsBeginAnew && mayBeginItem(statement))
      breakItem(statement);
    if (statement.kind === 'option' && open) open.options.push(statement);
    else if (statement.kind === 'option') binder.stray(statement, unattached);
    // A half-typed line among the options does not cut off those below it.
    else if (statement.kind === 'item' || !statement.slip) {
      unattached =
        open && statement.kind !== 'form'
          ? `The “${statement.kind}” line above it ends the options of the item: move that line elsewhere.`
          : NO_ITEM;
      close();
    } else if (open) open.options.push(statement);
    if (statement.kind === 'item') open = { head: statement, options: [] };
  });
  close();
}

class ItemBinder {
  private readonly bits: Map<string, Mask>;
  private readonly scales: Map<string, Scale>;
  private readonly required: Mask[];
  private readonly requiring: Mask[];
  private readonly attributeLines: number;
  private count = 0;

  constructor(private readonly analysis: Analysis) {
    const { attributes, scales } = analysis.test;
    this.bits = new Map(attributes.map(({ name }, k) => [name, 1 << k]));
    this.scales = new Map(scales.map((scale) => [scale.name, scale]));
    this.required = attributes.map((_, k) => closure(1 << k, attributes));
    this.requiring = attributes.map((_, k) => dependants(1 << k, attributes));
    this.attributeLines = analysis.statements.filter(({ kind }) => kind === 'attribute').length;
  }

  stray(statement: Statement, reason: string): void {
    statement.slip = { ...spanOf(statement), message: `This line cannot be an option. ${reason}` };
  }

  bind(head: Statement, lines: Statement[]): void {
    const { analysis } = this;
    const { name, testlet, scale } = head;
    if (!name) return;
    if (++this.count > LIMITS.items) {
      const message = `A test holds at most ${figure(LIMITS.items)} items, and this is one more. Split the test.`;
      if (this.count === LIMITS.items + 1) report(analysis, 'too-large', name, message);
      return;
    }
    const [id, omit, { line }] = [name.value, !!head.omit, analysis.locate(name.start)];
    const written = this.written(head);
    const item: Item = head.scored
      ? {
          kind: 'scored',
          id,
          omit,
          line,
          scale: (scale && resolves(analysis, head, scale) && this.scales.get(scale.value)) || { name: '', labels: [] },
          needs: spread(written ?? 0, this.required),
        }
      : { kind: 'choice', id, omit, line, options: [] };
    if (testlet && resolves(analysis, head, testlet)) item.testlet = testlet.value;
    if (head.text) item.text = head.text.value;
    const readable = written !== undefined;
    const broken = !!head.slip || (item.kind === 'scored' && !(readable && item.scale.name));
    const { start, end } = spanOf(head);
    const source: ItemSource = {
      statement: head,
      name,
      start,
      end,
      written: written ?? 0,
      readable,
      item,
      options: [],
      broken,
    };
    if (item.kind === 'choice') this.bindOptions(source, item, lines);
    else if (!head.slip)
      for (const line of lines)
        if (line.kind === 'option') this.stray(line, `Item ${item.id} is scored on a scale, and so has no options.`);
    declare(analysis, analysis.names.item, source);
    analysis.items.push(source);
    analysis.test.items.push(item);
  }

  private bindOptions(source: ItemSource, item: ChoiceItem, lines: Statement[]): void {
    const { analysis } = this;
    for (const statement of lines) {
      const { name, text, why } = statement;
      if (statement.kind !== 'option') {
        const [first] = statement.line.tokens;
        const mayBeOption = looksCoded(statement.line, analysis.declared);
        if (mayBeOption && statement.slip && statement.kind !== 'attribute')
          statement.slip = {
            ...statement.slip,
            message: `${statement.slip.message} (If this is an option, put its label in quotes: ${quote(first.value)}.)`,
          };
        source.broken ||= mayBeOption || !isKeyword(first, statement.kind);
        continue;
      }
      const { start, end } = spanOf(statement);
      source.end = end;
      const written = this.written(statement);
      const readable = written !== undefined;
      source.broken ||= !readable || !!statement.slip;
      if (!name) continue;
      if (item.options.length === LIMITS.options) {
        report(analysis, 'too-large', name, `An item has at most ${LIMITS.options} options, and ${item.id} has more.`);
        source.broken = true;
        break;
      }
      const twin = source.options.find(({ option, statement }) => option.label === name.value && !statement.slip);
      if (twin) reportDuplicate(analysis, statement, name, `Option ${cited(name.value)} of ${item.id}`, twin);
      const vector = spread(written ?? 0, this.required);
      const option: Option = { label: name.value, key: !!statement.star, vector, shows: this.shown(statement) };
      if (text) option.text = text.value;
      if (why) option.why = why.value;
      item.options.push(option);
      source.options.push({ statement, name, start, end, written: written ?? 0, readable, option });
    }
    const key = keyVector(item);
    for (const { statement, option, written, readable } of source.options)
      if (readable && !option.key && statement.vector?.notation === 'lacks')
        option.vector = key & ~spread(written, this.requiring);
  }

  private shown(statement: Statement): string[] {
    const known = statement.names?.filter((token) => resolves(this.analysis, statement, token));
    return known ? [...new Set(known.map((token) => token.value))] : [];
  }

  /** The attributes that a line's vector names, if it can be understood. */
  private written(statement: Statement): Mask | undefined {
    const { vector } = statement;
    if (!vector || (vector.notation === 'lacks' && statement.star)) return undefined;
    if (vector.notation === 'uncoded') return 0;
    if (vector.notation === 'bits') return this.fromBits(statement, vector.tokens);
    let mask: Mask = 0;
    let whole = true;
    for (const token of vector.tokens) {
      const bit = this.bits.get(token.value);
      if (bit) mask |= bit;
      else {
        resolves(this.analysis, statement, token);
        whole = false;
      }
    }
    return whole ? mask : undefined;
  }

  private fromBits(statement: Statement, tokens: Token[]): Mask | undefined {
    const bits = tokens.length === 1 ? tokens[0].value : tokens.map((token) => token.value).join('');
    if (bits.length === this.bits.size) return /[2-9]/.test(bits) ? undefined : fromBits(bits);
    // Where an attribute's own line is at fault, the bits are not.
    if (statement.slip || bits.length === this.attributeLines) return undefined;
    const order = this.bits.size
      ? ` Write one for each of ${listed([...this.bits.keys()], 'and', 20)}, in that order.`
      : '';
    const message = `This has ${counted(bits.length, 'bit')}, but the test has ${counted(this.bits.size, 'attribute')}.${order}`;
    report(this.analysis, 'vector-length', { start: tokens[0].start, end: tokens[tokens.length - 1].end }, message, {
      statement,
    });
    return undefined;
  }
}

function spread(mask: Mask, each: Mask[]): Mask {
  let union = 0;
  for (let k = 0; mask >> k; k++) if ((mask >> k) & 1) union |= each[k];
  return union;
}
