// Which version each student sat, and so which item each column was for them.
import type { Form, Item, Test } from '../qmatrix/test.js';
import { counted, listed } from '../wording.js';
import type { Collected, Slot } from './collect.js';
import { filled, nameOf, type Job } from './job.js';
import type { Layout } from './layout.js';
import { Mismatch, undecided, type Way } from './refusal.js';
import { fold, groupBy, numberInId, numberOf, shown } from './spelling.js';
import { FIRST_VERSION } from './vocabulary.js';

/** The students who sat one version. Without a form, it is the test as written. */
export interface Sitting {
  form?: Form;
  entries: Int32Array;
  /** Rows that give this version's key. */
  keys: number[];
}

const versionName = (value: string): string => {
  const name = fold(value).replace(/^(?:version|form|key|booklet)[ _-]?(?=.)/, '');
  return String(numberOf(name) ?? name);
};

const formNamed = ({ forms }: Test, value: string): Form | undefined =>
  forms.find(({ name }) => name === value.trim()) ?? forms.find(({ name }) => versionName(name) === versionName(value));

export const formWays = ({ forms }: Test): Way[] =>
  forms.map(({ name }) => ({ description: `Everybody sat form ${name}`, clauses: { form: name } }));

/** A `form` line to start from. */
export const formHint = ({ items }: Test, name: string): string =>
  `\`form ${name} ${items
    .slice(0, 3)
    .map(({ id }) => id)
    .join(' ')}${items.length > 3 ? ' …' : ''}\``;

export function sittingsOf(
  job: Job,
  { roles, headers, notes }: Layout,
  { roster, slots }: Collected,
  entries: Int32Array,
): Sitting[] {
  const { test, link } = job;
  const given = link.form === undefined ? undefined : formNamed(test, link.form);
  if (link.form !== undefined && !given)
    throw new Mismatch({ message: `The test declares no form ${shown(link.form)}.` });
  const keys = [...roster.keys];
  const { values, cells } = roster.versions;
  const firsts = new Map<number, number>();
  if (roles.version !== undefined) {
    const seen = new Uint8Array(256);
    for (const entry of entries) if (!seen[cells[entry]]) (firsts.set(cells[entry], entry), (seen[cells[entry]] = 1));
  }
  const named = [...firsts.keys()].filter(
    (token) => filled(job, [values[token]]).length || formNamed(test, values[token]),
  );
  const versions = [...groupBy(named, (token) => versionName(values[token])).values()].map(([token]) => token);
  if (!versions.length && link.forms === undefined) {
    if (!given && test.forms.length)
      notes[slots.some(({ by }) => by === 'number' || by === 'position') ? 'notices' : 'decisions'].push(
        'The test has forms, and nothing says which one these students sat. They were read in the order in which the test is written; `form NAME` or `forms COLUMN` says otherwise.',
      );
    if (given) notes.decisions.push(`Everybody sat form ${given.name}.`);
    return [{ form: given, entries, keys }];
  }

  const column = roles.version!;
  const title = shown(headers[column]);
  const place = (entry: number): { line: number; column: number } => ({
    line: roster.lineOf(entry),
    column: column + 1,
  });
  const notVersions: Way[] =
    link.forms === undefined
      ? [{ description: 'The column is not about versions', clauses: { ignore: [nameOf(headers, column)] } }]
      : [];
  const all = listed(versions.map((token) => shown(values[token])));
  if (given) {
    const other = versions.find(
      (token, index) => (formNamed(test, values[token]) ?? (index ? undefined : given)) !== given,
    );
    if (other === undefined) return [{ form: given, entries, keys }];
    throw undecided(
      {
        ...place(firsts.get(other)!),
        message: `The link says that everybody sat form ${given.name}, but ${title} has ${all}.`,
      },
      [
        {
          description: "Take each student's form from it",
          clauses: { form: undefined, forms: nameOf(headers, column) },
        },
        ...notVersions,
      ],
    );
  }

  // The written order needs no form when it is the only version, or the first, and the file's own key bears it out.
  const keyed = keys.length > 0 || slots.some(({ key }) => key);
  const isWritten = (value: string): boolean => {
    const first = FIRST_VERSION.test(fold(value));
    if (!test.forms.length) return versions.length === 1 && (first || keyed);
    return (
      first &&
      (keyed || versions.length === 1) &&
      versions.every((token) => values[token] === value || formNamed(test, values[token]))
    );
  };
  const undeclared = versions.filter((token) => !formNamed(test, values[token]) && !isWritten(values[token]));
  if (undeclared.length) {
    const example = undeclared.find((token) => !FIRST_VERSION.test(fold(values[token]))) ?? undeclared[0];
    throw undecided(
      {
        ...place(firsts.get(example)!),
        message: `${title} has the ${versions.length > 1 ? 'versions' : 'version'} ${all}, and the test declares no form ${listed(
          undeclared.map((token) => shown(values[token])),
          'or',
        )}. Read as the test is written, another version gives confident nonsense. Declare each with its items in printed order, and a shuffled item's options in brackets: ${formHint(test, values[example].trim())}.`,
      },
      notVersions,
    );
  }

  const forms = values.map((value, token) => (named.includes(token) ? formNamed(test, value) : undefined));
  const declared = forms.some(Boolean) || !versions.length;
  const answered = (entry: number): boolean =>
    slots.some(({ key, tokens }) => !key && filled(job, [tokens.values[tokens.cells[entry]]]).length);
  const unknown =
    declared && named.length < firsts.size
      ? entries.find((entry) => !named.includes(cells[entry]) && answered(entry))
      : undefined;
  if (unknown !== undefined)
    throw new Mismatch({
      ...place(unknown),
      message: `This student has no version in ${title}, so their answers cannot be placed. Fill it in.`,
    });
  notes.decisions.push(
    declared
      ? `Each student's form is in ${title}.`
      : `Everybody sat version ${all}, which was taken to be the test as written.`,
  );
  // A student with neither a version nor answers goes with the first version.
  const formAt = (entry: number): Form | undefined => forms[named.includes(cells[entry]) ? cells[entry] : versions[0]];
  return [...new Set(versions.length ? versions.map((token) => forms[token]) : [undefined])].map((form) => ({
    form,
    entries: versions.length > 1 ? entries.filter((entry) => formAt(entry) === form) : entries,
    keys: keys.filter(
      (entry) => formAt(entry) === form && (named.includes(cells[entry]) || !values[cells[entry]].trim()),
    ),
  }));
}

/** Finds a slot's item in one version. With `byNumber`, a header such as Q3 is the third question and not the item Q3. */
export function placer(
  { test, link }: Job,
  slots: readonly Slot[],
  form: Form | undefined,
  byNumber: boolean,
  line?: number,
): (slot: Slot) => Item | undefined {
  const byId = new Map(test.items.map((item) => [item.id, item]));
  const printed = form ? form.items.map(({ id }) => byId.get(id)) : test.items;
  const numbers = groupBy(
    test.items.filter(({ id }) => numberInId(id) !== undefined),
    ({ id }) => numberInId(id),
  );
  const idsCount = [...numbers.values()].every(({ length }) => length === 1);
  const [atPosition, withId] = [
    ({ number }: Slot): Item | undefined => printed[number! - 1],
    ({ number }: Slot): Item | undefined => (idsCount ? numbers.get(number)?.[0] : undefined),
  ];
  const numbered = slots.filter(({ by, key }) => by === 'number' && !key);
  const useIds = link.match === 'ids' || (!form && numbered.length > 0 && !numbered.some(atPosition));
  const torn =
    form || link.match || useIds
      ? undefined
      : numbered.find((slot) => withId(slot) && withId(slot) !== atPosition(slot));
  if (torn)
    throw undecided(
      {
        line,
        column: torn.column + 1,
        message: `${shown(torn.header)} could be item ${withId(torn)!.id}, or question ${torn.number} of the ${counted(printed.length, 'item')} as they are written${atPosition(torn) ? `, which is ${atPosition(torn)!.id}` : ''}. Give the printed order in a form, as in ${formHint(test, 'A')}, and link the file with \`form A\`.`,
      },
      [
        ...formWays(test),
        { description: 'The test was printed as it is written', clauses: { match: 'numbers' } },
        { description: "The numbers are those in the items' ids", clauses: { match: 'ids' } },
      ],
    );
  return (slot) => {
    if (slot.item) return byNumber && slot.by === 'id' && slot.number !== undefined ? atPosition(slot) : slot.item;
    return useIds && slot.by === 'number' ? withId(slot) : atPosition(slot);
  };
}
