import { InvalidArgumentError, Option, type Command } from 'commander';
import { describeProblem } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { printLink } from '../../../server/engine/language/print.js';
import { standInFor } from '../../../server/engine/language/stand-in.js';
import type { Link } from '../../../server/engine/qmatrix/link.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import type { Account } from '../../../server/engine/responses/account.js';
import type { Inspection } from '../../../server/engine/responses/inspection.js';
import { shown } from '../../../server/engine/responses/spelling.js';
import { counted, listed } from '../../../server/engine/wording.js';
import { inspectLinks } from '../../../server/runner/responses.js';
import { readTestText } from '../../../server/runner/test-file.js';
import { collect, contextOf, pipedText, print, printable, printJson, readsTest, type TestOptions } from '../door.js';

interface Options extends TestOptions {
  responses?: string[];
  link?: Link;
  json?: boolean;
}

function candidateOf(json: string): Link {
  try {
    const link = JSON.parse(json) as Link;
    printLink(link);
    return link;
  } catch {
    throw new InvalidArgumentError('It must be a link in JSON, such as {"path":"class.csv","missing":["8"]}.');
  }
}

/** Responses can be linked before the options are coded. Any other error in the test is refused. */
function testIn(text: string, file: string): Test {
  const { test, whole } = standInFor(analyse(text));
  return whole ? test : parseTest(text, file);
}

function accountLines({ students, blanks, columns, values, skipped, decisions, notices }: Account): string[] {
  return [
    `${counted(students, 'student')}, ${counted(blanks, 'blank')}.`,
    ...decisions,
    ...columns.map(
      ({ header, role, item, note }) =>
        `  ${shown(header)}: ${[role, item].filter(Boolean).join(' ')}${note ? ` (${note})` : ''}`,
    ),
    ...values.map(({ value, count, reason }) => `${shown(value)} is ${reason}, in ${counted(count, 'cell')}.`),
    ...skipped.map(
      ({ reason, count, rows }) =>
        `Left out ${counted(count, 'row')} (${rows.join(', ')}${count > rows.length ? ', …' : ''}): ${reason}.`,
    ),
    ...notices.map((notice) => `note: ${notice}`),
  ];
}

function describe({ link, headers, account, problems, choices }: Inspection): string {
  const lines = [
    ...(account ? accountLines(account) : headers.length ? [`Columns: ${listed(headers.map(shown), 'and', 40)}.`] : []),
    ...problems.map((problem) => `error: ${describeProblem(problem)}`),
    ...choices.map((choice) => `${choice.description}:\n    ${printLink(choice.link)}`),
  ];
  return printable(`${printLink(link)}\n${lines.map((line) => `  ${line}\n`).join('')}`);
}

export function define(command: Command): void {
  readsTest(command)
    .option('--responses <path>', 'a response file in place of the linked ones (repeatable)', collect)
    .addOption(
      new Option('--link <json>', 'preview a link that is not written yet, beside the others')
        .argParser(candidateOf)
        .conflicts('responses'),
    )
    .option('--json', 'print the result as JSON')
    .action(async (file: string, options: Options) => {
      const { responses: paths, within, link: candidate, json } = options;
      const test = testIn(pipedText(options) ?? readTestText(file), file);
      let { links } = test;
      if (candidate) {
        const same = ({ path, sheet }: Link): boolean =>
          path === candidate.path && (sheet === undefined || sheet === candidate.sheet);
        const at = links.findIndex(same);
        links = at < 0 ? [...links, candidate] : links.with(at, candidate);
      }
      const all = await inspectLinks({ ...test, links }, file, { paths, within, progress: contextOf(1).progress });
      const inspections = candidate ? all.filter(({ link }) => link === candidate) : all;
      if (json) return printJson(inspections);
      return print(
        inspections.map(describe).join('\n') || 'The test links no responses. Try a file with --responses.\n',
      );
    });
}
