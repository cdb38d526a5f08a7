import type { Command } from 'commander';
import type { Contribution } from '../../../server/engine/design/contributions.js';
import { forecast, type Forecast, type ForecastSettings } from '../../../server/engine/design/forecast.js';
import { counted, figure, listed } from '../../../server/engine/wording.js';
import { loadTest } from '../../../server/runner/test-file.js';
import { points } from '../../report/design/points.js';
import { decimal as fixed, percent } from '../../report/words.js';
import {
  aligned,
  contextOf,
  notice,
  pipedText,
  print,
  printable,
  printJson,
  readsTest,
  threadsOption,
  type TestOptions,
} from '../door.js';
import { decimal, seedOption } from '../inputs.js';

interface Options extends TestOptions, ForecastSettings {
  threads?: number;
  json?: boolean;
}

export function define(command: Command): void {
  readsTest(command)
    .option(
      '--hit-rate <p>',
      'how often a student picks the option that their profile points to (default: 0.82)',
      decimal,
    )
    .addOption(seedOption())
    .addOption(threadsOption())
    .option('--json', 'print the forecast as JSON')
    .action(run);
}

async function run(file: string, options: Options): Promise<void> {
  const { test } = loadTest(file, pipedText(options));
  const result = forecast(test, options, contextOf(options.threads));
  if (options.json) return printJson(result);
  const parts = [accuracy, nextItems, confusions, contributions];
  await print(printable(parts.map((part) => part(result)).join('\n')));
  result.warnings.forEach(notice);
}

function accuracy({ hitRate, examinees, profiles, accuracy: whole, attributes, se }: Forecast): string {
  const row = (name: string, ...shares: number[]): string[] => [name, ...shares.map((share) => percent(share, 1))];
  return (
    `Hit rate ${hitRate}, ${counted(profiles, 'equally common profile')}, ${figure(examinees)} simulated students ` +
    `(error at most ${fixed(100 * se, 1)} points).\n\n` +
    aligned([
      ['Students classified right', 'mc-npc', 'right/wrong', 'best possible'],
      row('Whole profile', whole['mc-npc'], whole.npc, whole.best),
      ...attributes.map(({ name, accuracy: share, npc, best }) => row(`  ${name}`, share, npc, best)),
    ])
  );
}

function nextItems({ next }: Forecast): string {
  if (!next.length) return 'No one further item would measurably help.\n';
  const lines = next.flatMap(({ gain, write, distractors }) => [
    `  ${points(gain)} points: ${write}\n`,
    ...distractors.map((distractor) => `      with ${distractor.write}\n`),
  ]);
  return `The next item to write, best first\n${lines.join('')}`;
}

function confusions({ confusions: pairs }: Forecast): string {
  if (!pairs.length) return 'No two profiles are likely to be confused.\n';
  const lines = pairs.slice(0, 6).map(({ profiles, attribute, shared, rate, items }) => {
    const rest = shared.length ? `only ${listed(shared, 'and', Infinity)} besides` : 'nothing else';
    const told = items ? counted(items, 'item tells', 'items tell') : 'no item tells';
    return `  ${percent(rate, 1).padStart(5)}  ${profiles.join(' and ')}: with and without ${attribute}, and ${rest} (${told} them apart)\n`;
  });
  return `Most easily confused\n${lines.join('')}`;
}

function contributions({ items }: Forecast): string {
  const worths = items.flatMap(({ id, distractors, ...item }): [string, Contribution][] => [
    [id, item],
    ...distractors.map((distractor): [string, Contribution] => [`  option ${distractor.label}`, distractor]),
  ]);
  const width = worths.reduce((most, [name]) => Math.max(most, name.length), 0);
  const lines = worths.map(
    ([name, { gain, addsNothing }]) =>
      `  ${name.padEnd(width)} ${points(gain).padStart(5)}${addsNothing ? `  adds nothing. ${addsNothing}` : ''}\n`,
  );
  return `What each item and coded distractor adds under mc-npc, in points\n${lines.join('')}`;
}
