import { MarkupKind, type Hover } from 'vscode-languageserver';
import { designOf } from '../engine/language/design.js';
import { drawnTo, named } from '../engine/language/phrases.js';
import { itemsInvolving } from '../engine/language/rules/unused-attribute.js';
import { isUsable, itemAt, keyVector, type Analysis, type ItemSource } from '../engine/language/source.js';
import { placeAt, type Place } from '../engine/language/symbols.js';
import { helpOn, STATEMENTS } from '../engine/language/vocabulary.js';
import { codingOf } from '../engine/qmatrix/levels.js';
import { toBits } from '../engine/qmatrix/mask.js';
import { closure, dependants } from '../engine/qmatrix/profiles.js';
import type { Inspection } from '../engine/responses/inspection.js';
import { counted, listed } from '../engine/wording.js';
import type { OpenTest } from './open-test.js';

/** A heading, then paragraphs, all in plain text. */
type Card = (string | false | undefined)[];

const among = (ids: string[]): string => (ids.length ? `${counted(ids.length, 'item')}: ${listed(ids)}` : 'no item');

function optionCard({ test }: Analysis, source: ItemSource, h: number): Card {
  const { attributes, misconceptions } = test;
  const { option, readable } = source.options[h];
  const title = `${source.item.id}, option ${option.label}`;
  const shown = misconceptions.filter(({ name }) => option.shows.includes(name));
  const notes = shown.map(({ name, text }) => `It shows the misconception ${name}${text ? `: ${text}` : '.'}`);
  if (!readable) return [title, 'Its attributes cannot be read yet.', ...notes];
  if (!isUsable(source))
    return [
      title,
      source.item.omit ? 'The item is omitted.' : 'The item needs a coded key and a wrong answer first.',
      ...notes,
    ];
  const coding = codingOf(source.item);
  const level = coding.levels[h];
  const drawn = drawnTo(coding, level, attributes);
  const heading = `${title}: ${option.key ? 'the key, ' : level ? '' : 'uncoded, '}level ${level} of ${coding.top}`;
  if (!drawn) return [heading, 'Nobody is drawn to it: whoever has its attributes can reach the key.', ...notes];
  const missed = keyVector(source.item) & ~option.vector;
  const against = named(missed, attributes, 'or');
  const tells = !level
    ? `Choosing it is evidence for no attribute. It suggests that ${against} is missing.`
    : `Choosing it is evidence for ${named(option.vector, attributes)}${missed ? `, and suggests that ${against} is missing` : ''}.`;
  const who = level ? `It draws someone who ${drawn}.` : `It is a guess by someone who ${drawn}, or a slip by anybody.`;
  return [heading, who, tells, ...notes, level > 0 && `In bits: ${toBits(option.vector, attributes.length)}`];
}

function itemCard({ test: { attributes } }: Analysis, source: ItemSource): Card {
  const { item } = source;
  const head = [`Item ${item.id}${item.omit ? ', omitted' : ''}`, item.text];
  if (!isUsable(source)) return head;
  const needs = named(keyVector(item), attributes);
  if (item.kind === 'scored')
    return [...head, `Someone who has ${needs} is expected to reach the top of ${item.scale.labels.join(' < ')}.`];
  const { coded, top } = codingOf(item);
  const groups = `${coded} of its ${item.options.length} options ${coded === 1 ? 'is' : 'are'} coded, giving ${top + 1} levels of answer.`;
  return [...head, `A right answer needs ${needs}. ${groups}`];
}

function attributeCard(analysis: Analysis, name: string): Card | undefined {
  const { attributes } = analysis.test;
  const k = attributes.findIndex((attribute) => attribute.name === name);
  if (k < 0) return undefined;
  const [before, after] = [closure, dependants].map((reach) => reach(1 << k, attributes) & ~(1 << k));
  return [
    `Attribute ${name}, bit ${k + 1} of ${attributes.length}`,
    attributes[k].text,
    before > 0 && `It requires ${named(before, attributes)}.`,
    after > 0 && `It is required by ${named(after, attributes)}.`,
    `It is involved in ${among(itemsInvolving(designOf(analysis), k))}.`,
  ];
}

function nameCard(analysis: Analysis, { token: { role, value } }: Place): Card | undefined {
  const { test, names } = analysis;
  if (role === 'attribute') return attributeCard(analysis, value);
  const source = role === 'item' && names.item.get(value);
  if (source) return itemCard(analysis, source);
  if (role === 'form') {
    const form = test.forms.find(({ name }) => name === value);
    const shuffled = form?.items.filter(({ order }) => order).length;
    return (
      form && [`Form ${value}`, `It prints ${among(form.items.map(({ id }) => id))}. Shuffled options: ${shuffled}.`]
    );
  }
  if (role !== 'misconception' && role !== 'testlet' && role !== 'scale') return undefined;
  const statement = names[role].get(value)?.statement;
  if (!statement) return undefined;
  const users = test.items.filter((item) => {
    if (role === 'testlet') return item.testlet === value;
    if (item.kind === 'scored') return role === 'scale' && item.scale.name === value;
    return role === 'misconception' && item.options.some(({ shows }) => shows.includes(value));
  });
  const about = statement.text?.value ?? statement.names?.map((label) => label.value).join(' < ');
  return [
    `${role[0].toUpperCase()}${role.slice(1)} ${value}`,
    about,
    `It is used in ${among(users.map(({ id }) => id))}.`,
  ];
}

function linkCard({ link, account, problems }: Inspection): Card {
  if (!account) return [link.path, ...problems.map(({ message }) => message)];
  const items = new Set(account.columns.flatMap(({ item }) => item ?? [])).size;
  const unused = account.columns.filter(({ role }) => role === 'unused').map(({ header }) => header);
  return [
    link.path,
    `${counted(account.students, 'student')}, ${items ? `${counted(items, 'item')}, ` : ''}${counted(account.blanks, 'blank')}.`,
    unused.length > 0 && `Columns not used: ${listed(unused)}.`,
    ...account.decisions,
    ...account.notices,
  ];
}

function keywordCard({ statement: { kind, line }, token }: Place): Card | undefined {
  if (kind !== 'option' && token === line.tokens[0]) return [STATEMENTS[kind].usage, STATEMENTS[kind].help];
  const help = helpOn(token.value.toLowerCase(), kind);
  return help ? [token.value.toLowerCase(), help] : undefined;
}

function cardsAt(
  analysis: Analysis,
  place: Place,
  inspections: readonly (Inspection | undefined)[],
): (Card | undefined)[] {
  const { statement, token } = place;
  const own = token.role === 'keyword' ? keywordCard(place) : nameCard(analysis, place);
  const source = itemAt(analysis, token.start);
  const h = source?.options.findIndex((option) => option.statement === statement) ?? -1;
  if (source && h >= 0) return [optionCard(analysis, source, h), own];
  if (source?.statement === statement && token.role === 'bits') return [itemCard(analysis, source)];
  const printed = statement.parts?.find(({ values }) => token.role === 'label' && values.includes(token));
  const shuffled = printed && analysis.names.item.get(printed.head.value);
  const labelled = shuffled?.options.findIndex(({ option }) => option.label === token.value) ?? -1;
  if (shuffled && labelled >= 0) return [optionCard(analysis, shuffled, labelled)];
  const inspection =
    token.role === 'path' && inspections[analysis.links.findIndex((link) => link.statement === statement)];
  return [inspection ? linkCard(inspection) : own];
}

/** The writer's text stays text: no link, image or emphasis comes of it. */
const escaped = (text: string): string =>
  (text.length > 600 ? `${text.slice(0, 600)}…` : text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>#|~&$!]|:(?=\/)|^[-+=]|(?<=^\d+|www)[.)]/g, '\\$&');

export function hover(test: OpenTest, offset: number, inspections: readonly (Inspection | undefined)[]): Hover | null {
  const place = placeAt(test.analysis, offset);
  const cards = place ? cardsAt(test.analysis, place, inspections).filter((card) => card !== undefined) : [];
  if (!place || !cards.length) return null;
  const value = cards
    .map((card) => card.flatMap((part, at) => (!part ? [] : at ? escaped(part) : `**${escaped(part)}**`)).join('\n\n'))
    .join('\n\n---\n\n');
  return { contents: { kind: MarkupKind.Markdown, value }, range: test.range(place.token) };
}
