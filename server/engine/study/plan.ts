import { closest, distance } from 'fastest-levenshtein';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Node, type YAMLMap } from 'yaml';
import { resolveSettings } from '../analysis/methods.js';
import { DISTRIBUTIONS, ESTIMATORS, METHODS, type FitSettings, type Method } from '../analysis/settings.js';
import { InputError, UsageError, type Problem } from '../errors.js';
import { LIMITS } from '../limits.js';
import { buildModel } from '../models/build.js';
import { DEFAULT_SEED, randomStream } from '../numeric/random.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import { analysedItems, type Test } from '../qmatrix/test.js';
import { figure, listed } from '../wording.js';
import {
  APPLIES,
  HIT_RATE,
  RANDOM,
  RULES,
  sharesOf,
  whole,
  type Conditions,
  type StudiedMethod,
} from './conditions.js';
import { testFor } from './tests.js';

/** A study file, checked and crossed. Plain data. */
export interface Plan {
  title?: string;
  seed: number;
  replications: number;
  cells: Conditions[];
  methods: StudiedMethod[];
  /** By the path written. */
  tests: Record<string, Test>;
}

const MOST = { cells: 10_000, fits: 1_000_000, replications: 100_000, characters: 100_000 };
const SETTINGS = ['study', 'title', 'seed', 'replications', 'methods', 'cases'];
const DEFAULTS = { test: RANDOM, model: HIT_RATE, profiles: 'uniform' };

/** A value for each of some conditions, with the node that gave it. */
type Choice = Record<string, { value: unknown; node: unknown }>;

/** Throws an InputError with every fault and its place. `loadTest` gets a path as the file has it. */
export function planStudy(text: string, loadTest: (path: string) => Test, path?: string): Plan {
  if (text.length > MOST.characters)
    throw new InputError({
      path,
      message: `This is past the limit of ${figure(MOST.characters)} characters for a study file.`,
    });
  const lines = new LineCounter();
  // YAML takes neither a lone carriage return for a line end, nor the no-break spaces of pasted text for spaces.
  const plain = text.replace(/\r(?!\n)/g, '\n').replace(/(?<=^|[-:,\s])\u00A0/g, ' ');
  const document = parseDocument(plain, { lineCounter: lines, prettyErrors: false });
  const problems = new Map<string, Problem>();
  function fault(where: unknown, message: string): void {
    const offset = typeof where === 'number' ? where : isNode(where) ? (where.range?.[0] ?? 0) : 0;
    const { line, col } = lines.linePos(offset);
    problems.set(`${offset} ${message}`, { path, line, column: col, message });
  }
  function stopAtFaults(): void {
    if (problems.size) throw new InputError([...problems.values()].sort((a, b) => a.line! - b.line!));
  }

  for (const { pos, message } of document.errors) fault(pos[0], message);
  if (!isMap(document.contents)) fault(0, 'A study file is YAML with a setting a line, starting with "study: 1".');
  stopAtFaults();
  const root = document.contents as YAMLMap;
  const listOf = (node: unknown): unknown[] => (isSeq(node) ? node.items : [node]);

  function setting(name: string, rule: ReturnType<typeof whole>, usual: number): number {
    const node = root.get(name, true);
    const must = node && rule(valueOf(node));
    if (must) fault(node, `${name} must be ${must}.`);
    return node ? (valueOf(node) as number) : usual;
  }

  /** Every combination of a map's lists. Each entry of `cases` is crossed on its own, then with the rest. */
  function cross(map: YAMLMap, known: string[]): Choice[] {
    let choices: Choice[] = [{}];
    for (const { key, value } of map.items) {
      const name = String(valueOf(key));
      let own: Choice[];
      if (!known.includes(name)) {
        const near = closest(name.toLowerCase(), known);
        fault(
          key,
          `There is no "${name}" here. ${distance(near, name.toLowerCase()) <= 3 ? `Did you mean ${near}?` : `Use ${listed(known, 'or', Infinity)}.`}`,
        );
        continue;
      } else if (name === 'cases') {
        if (!listOf(value).every(isMap))
          fault(value, 'cases must be a list of conditions that go together, such as [{ attributes: 3, items: 20 }].');
        own = [];
        for (const entry of listOf(value).filter(isMap)) {
          for (const pair of entry.items)
            if (String(valueOf(pair.key)) in RULES && map.has(valueOf(pair.key)))
              fault(pair.key, `${String(valueOf(pair.key))} is also given outside cases. Give it in one place.`);
          if (own.length <= MOST.cells) own.push(...cross(entry, Object.keys(RULES)));
        }
      } else if (name in RULES)
        own = listOf(value).map((node) => {
          const must = RULES[name as keyof Conditions](valueOf(node));
          if (must) fault(node ?? key, `${name} must be ${must}.${hintFor(valueOf(node))}`);
          return { [name]: { value: valueOf(node), node } };
        });
      else continue;
      // YAML reads 1,000 in a list as 1 and 0, and 1,500 as 1 and 500.
      for (const node of listOf(value))
        if (
          name === 'examinees' &&
          isScalar(node) &&
          /^,\d{3}\b/.test(text.slice(node.range![1], node.range![1] + 5)) &&
          /, /.test(text.slice(...(value as Node).range!.slice(0, 2)))
        )
          fault(node, 'Write no comma in a number, and a space after each comma of a list.');
      if (!listOf(value).length) fault(value, `${name} needs at least one value.`);
      if (choices.length * own.length > MOST.cells)
        fault(value, `The study crosses more than ${figure(MOST.cells)} conditions, which is the limit.`);
      else if (own.length) choices = choices.flatMap((choice) => own.map((added) => ({ ...choice, ...added })));
    }
    return choices;
  }

  const version = valueOf(root.get('study', true));
  if (version !== undefined && version !== 1)
    fault(root.get('study', true), 'This release of QMC knows only "study: 1".');
  const title = root.get('title', true);
  if (title && !isScalar(title)) fault(title, 'title must be a line of text. Put it in quotes.');
  const choices = cross(root, [...SETTINGS, ...Object.keys(RULES)]);
  const seed = setting('seed', whole(0, 2 ** 31 - 1), DEFAULT_SEED);
  const replications = setting('replications', whole(1, MOST.replications), 100);
  const methodNodes = root.has('methods') ? listOf(root.get('methods', true)) : [];
  const methods = methodNodes.map((node) => methodOf(String(valueOf(node)), (message) => fault(node, message)));
  if (!methods.length) fault(0, 'Name the methods to study, such as: methods: [mc-npc, mc-dina]');
  methods.forEach(
    ({ label }, m) =>
      methods.findIndex((other) => other.label === label) < m && fault(methodNodes[m], `${label} is listed twice.`),
  );
  if (choices.some((choice) => !choice.examinees))
    fault(0, 'Give the numbers of students, such as: examinees: [30, 100]');
  stopAtFaults();

  const tests: Plan['tests'] = Object.create(null);
  const cells = new Map<string, Conditions>();
  const chosen: [Conditions, Choice][] = [];
  const used = new Set<unknown>();
  function attempt(node: unknown, action: () => unknown): boolean {
    try {
      action();
      return true;
    } catch (error) {
      if (!(error instanceof InputError || error instanceof UsageError)) throw error;
      fault(node, error.message);
      return false;
    }
  }
  for (const choice of choices) {
    const cell = Object.fromEntries(
      Object.entries(choice).map(([name, { value }]) => [name, value]),
    ) as unknown as Conditions;
    Object.assign(cell, { ...DEFAULTS, ...cell });
    for (const name of Object.keys(choice) as (keyof Conditions)[])
      if (APPLIES[name]?.[1](cell) === false) delete cell[name];
      else used.add(choice[name].node);
    cells.set(JSON.stringify(cell), cell);
    chosen.push([cell, choice]);
  }
  if (cells.size * replications * methods.length > MOST.fits)
    fault(root.get('replications', true), `The study is past the limit of ${figure(MOST.fits)} fits.`);

  // Thousands of cells share a few tests, and a random one is slow to draw.
  const drawn = new Map<string, Test>();
  function exampleFor(cell: Conditions): Test {
    const shape = JSON.stringify(cell, ['test', 'attributes', 'items', 'options', 'testlets']);
    return drawn.get(shape) ?? drawn.set(shape, testFor(cell, tests, randomStream(seed))).get(shape)!;
  }
  const tried = new Map<Test, Set<unknown>>();
  /** Only building a model shows whether an item is past its limits. */
  function tryMethod(node: unknown, test: Test, asked: FitSettings, build: boolean): void {
    const nodes = tried.get(test) ?? new Set();
    if (nodes.has(node)) return;
    tried.set(test, nodes.add(node));
    attempt(node, () => {
      const settings = resolveSettings(test, asked);
      if (build && 'estimator' in settings) buildModel(test, settings);
    });
  }
  for (const [cell, choice] of chosen) {
    const at = (name: string): unknown => choice[name]?.node;
    if (cell.test !== RANDOM && !attempt(at('test'), () => (tests[cell.test] ??= loadTest(cell.test)))) continue;
    const test = exampleFor(cell);
    const most = cell.test === RANDOM ? LIMITS.items : analysedItems(tests[cell.test]).length;
    const items = test.items.length;
    if (items > most) fault(at('items'), `${cell.test} has only ${most} items.`);
    if (cell.test === RANDOM && items < test.attributes.length)
      fault(at('items'), 'A random test needs an item for each attribute.');
    if ((cell.testlets ?? 0) > items) fault(at('testlets'), 'There are more testlets than items.');
    if (cell.examinees * items > LIMITS.cells)
      fault(at('examinees'), `This is past the limit of ${figure(LIMITS.cells)} responses.`);
    const fittable = attempt(at('shares') ?? at('profiles') ?? at('test'), () => {
      const { length } = fittableProfiles(test.attributes);
      if (cell.profiles === 'given' && sharesOf(cell.shares ?? '').length !== length)
        throw new InputError(
          `profiles: given needs shares for the ${length} permitted profiles, in the order of their bits.`,
        );
    });
    if (cell.model !== HIT_RATE) tryMethod(at('model'), test, { method: cell.model as Method }, fittable);
    // Another random test may be within a method's limits, so there each fit that is not counts as failed.
    const build = fittable && cell.test !== RANDOM;
    methods.forEach(({ settings }, m) => settings && tryMethod(methodNodes[m], test, settings, build));
  }
  for (const choice of choices)
    for (const [name, { node }] of Object.entries(choice))
      if (!used.has(node)) fault(node, `${name} has no effect: it goes with ${APPLIES[name as keyof Conditions]![0]}.`);
  stopAtFaults();

  return {
    title: (valueOf(title) as string | number | null)?.toString(),
    seed,
    replications,
    cells: [...cells.values()],
    methods,
    tests,
  };
}

/** A number in quotes is that number. */
function valueOf(node: unknown): unknown {
  const value = isScalar(node) ? node.value : undefined;
  return typeof value === 'string' && /^-?\d*\.?\d+$/.test(value) ? +value : value;
}

/** YAML reads a list without its brackets, or a number with a comma, as one text. */
const hintFor = (value: unknown): string =>
  typeof value === 'string' && /[,;]/.test(value)
    ? ' Put a list in brackets, as in [30, 100], and write no comma in a number.'
    : '';

const WORDS: Record<string, FitSettings> = {
  ...Object.fromEntries(ESTIMATORS.map((estimator) => [estimator, { estimator }])),
  ...Object.fromEntries(DISTRIBUTIONS.map((profiles) => [profiles, { profiles }])),
  published: { priors: 'published' },
  'dina-core': { core: 'dina' },
};

/** A method, then words for its settings: "mc-dina ml uniform". */
function methodOf(text: string, fault: (message: string) => void): StudiedMethod {
  const [method, ...words] = text.trim().toLowerCase().split(/\s+/);
  const label = [method, ...words].join(' ');
  if (label === 'truth') return { label };
  const settings: FitSettings = { method: method as Method };
  if (!METHODS.includes(method as Method))
    fault(`A method must be ${listed([...METHODS, 'truth'], 'or', Infinity)}.${hintFor(text)}`);
  else
    for (const word of words)
      if (!Object.hasOwn(WORDS, word))
        fault(`After a method come ${listed(Object.keys(WORDS), 'or', Infinity)}, not ${word}.`);
      else if (Object.keys(WORDS[word])[0] in settings) fault(`${word} does not go with the word before it.`);
      else Object.assign(settings, WORDS[word]);
  return { label, settings };
}
