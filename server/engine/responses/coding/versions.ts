// Which version each student sat, and so which item each column was for them.
import { groupBy } from '../../lists.js';
import type { Form, Item, Test } from '../../qmatrix/test.js';
import { counted, listed } from '../../wording.js';
import type { Collected, Slot } from '../rows/collect.js';
import { filled, nameOf, type Job } from '../job.js';
import type { Layout } from '../layout/layout.js';
import { Mismatch, undecided, type Place, type Way } from '../refusal.js';
import { fold, numberInId, numberOf, shown } from '../spelling.js';
import type { Roster } from '../rows/roster.js';
import { countsOf } from '../rows/tokens.js';
import { isBlank } from '../table.js';
import { FIRST_VERSION } from '../vocabulary.js';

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

/** A value of the version column, in any spelling. */
interface Version {
  value: string;
  tokens: number[];
  form?: Form;
  /** Where it first stands. */
  place: Place;
}

function versionsIn(job: Job, column: number, roster: Roster, entries: Int32Array): Version[] {
  const { values, cells } = roster.versions;
  const counts = countsOf(roster.versions.cellsOf(entries));
  const named = [...values.keys()].filter(
    (token) => filled(job, [values[token]]).length || formNamed(job.test, values[token]),
  );
  return [...groupBy(named, (token) => versionName(values[token])).values()]
    .filter((tokens) => tokens.some((token) => counts[token]))
    .map((tokens) => ({
      value: values[tokens[0]].trim(),
      tokens,
      form: formNamed(job.test, values[tokens[0]]),
      place: { line: roster.lineOf(entries.find((entry) => tokens.includes(cells[entry]))!), column: column + 1 },
    }));
}

const namesOf = (versions: readonly Version[], conjunction?: 'or'): string =>
  listed(
    versions.map(({ value }) => shown(value)),
    conjunction,
  );

const notVersions = (name: string): Way => ({
  description: 'The column is not about versions',
  clauses: { ignore: [name] },
});

/** The file may call the link's form something else, but not by another form's name or by another letter. */
function refuseOtherThan(form: Form, versions: readonly Version[], name: string): void {
  const isSibling = (value: string): boolean =>
    [/^[a-z]$/, /^\d+$/].some((kind) => kind.test(versionName(value)) && kind.test(versionName(form.name)));
  const other = versions.find((version) =>
    version.form ? version.form !== form : versions.length > 1 || isSibling(version.value),
  );
  if (other)
    throw undecided(
      {
        ...other.place,
        message: `The link says that everybody sat form ${form.name}, but ${shown(name)} has ${namesOf(versions)}.`,
      },
      [
        { description: "Take each student's form from it", clauses: { form: undefined, forms: name } },
        notVersions(name),
      ],
    );
}

/** The written order needs no form if it is a first version and the only one, or if the file's own key bears it out. */
function refuseUndeclared({ test, link }: Job, versions: readonly Version[], name: string, keyed: boolean): void {
  const undeclared = versions.filter(({ form }) => !form);
  const isFirst = ({ value }: Version): boolean => FIRST_VERSION.test(fold(value));
  if (!undeclared.length) return;
  const [first, only] = [isFirst(undeclared[0]), versions.length === 1];
  if (undeclared.length === 1 && (first ? only || keyed : only && keyed && !test.forms.length)) return;
  const example = undeclared.find((version) => !isFirst(version)) ?? undeclared[0];
  throw undecided(
    {
      ...example.place,
      message: `${shown(name)} has the ${only ? 'version' : 'versions'} ${namesOf(versions)}, and the test declares no form ${namesOf(undeclared, 'or')}. Read as the test is written, another version gives confident nonsense. Declare each with its items in printed order, and a shuffled item's options in brackets: ${formHint(test, example.value)}.`,
    },
    link.forms === undefined ? [notVersions(name)] : [],
  );
}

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
  const column = roles.version;
  const versions = column === undefined ? [] : versionsIn(job, column, roster, entries);
  const name = column === undefined ? '' : nameOf(headers, column);
  if (given) {
    refuseOtherThan(given, versions, name);
    notes.decisions.push(`Everybody sat form ${given.name}.`);
    return [{ form: given, entries, keys }];
  }
  if (!versions.length && link.forms === undefined) {
    if (test.forms.length)
      notes[slots.every(({ item }) => item) ? 'decisions' : 'notices'].push(
        'The test has forms, and nothing says which one these students sat. They were read in the order in which the test is written; `form NAME` or `forms COLUMN` says otherwise.',
      );
    return [{ entries, keys }];
  }

  refuseUndeclared(
    job,
    versions,
    name,
    keys.length > 0 || slots.some(({ key, tokens }) => key && filled(job, tokens.values).length),
  );
  if (versions.length === 1 && !versions[0].form && !test.forms.length) {
    notes.decisions.push(`Everybody sat version ${namesOf(versions)}, which was taken to be the test as written.`);
    return [{ entries, keys }];
  }
  const { values, cells } = roster.versions;
  const versionOf = values.map((_, token) => versions.find(({ tokens }) => tokens.includes(token)));
  const answered = (entry: number): boolean =>
    slots.some(({ key, tokens }) => !key && filled(job, [tokens.values[tokens.cells[entry]]]).length);
  const unknown = entries.find((entry) => !versionOf[cells[entry]] && (!versions.length || answered(entry)));
  if (unknown !== undefined)
    throw new Mismatch({
      line: roster.lineOf(unknown),
      column: column! + 1,
      message: `This student has no version in ${shown(name)}, so their answers cannot be placed. Fill it in.`,
    });
  notes.decisions.push(`Each student's form is in ${shown(name)}.`);
  // A student with neither a version nor answers goes with the first version, and so does a key that names none.
  return versions.map((version) => {
    const sat = (entry: number): boolean => (versionOf[cells[entry]] ?? versions[0]) === version;
    const keyed = (entry: number): boolean =>
      isBlank(values[cells[entry]]) ? version === versions[0] : versionOf[cells[entry]] === version;
    return { form: version.form, entries: entries.filter(sat), keys: keys.filter(keyed) };
  });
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
