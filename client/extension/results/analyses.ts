import { basename, dirname } from 'node:path';
import { window, type Disposable, type ExtensionContext, type QuickPickItem, type TextDocument } from 'vscode';
import { defaultMethod, suitableMethods, type MethodGuide } from '../../../server/engine/analysis/methods.js';
import type { Method } from '../../../server/engine/analysis/settings.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import { pathOf } from '../cli.js';
import { command, testCommand } from '../command.js';
import { askToOpen } from '../files.js';
import { chooseEstimation } from './estimation.js';
import { readyTest } from './readiness.js';
import type { Request } from './request.js';
import { Results } from './results.js';
import { openResult, SAVED } from './saved.js';
import { chooseStudy } from './study.js';

/** Asks what an analysis needs to know. Undefined if the user declines. */
type Question = (test: Test, document: TextDocument) => Promise<Omit<Request, 'source'> | undefined>;

const rowOf = (guide: MethodGuide): MethodGuide & QuickPickItem => ({
  ...guide,
  label: guide.method,
  detail: guide.when,
});

async function askMethod(guides: MethodGuide[], placeHolder: string): Promise<MethodGuide | undefined> {
  return window.showQuickPick(guides.map(rowOf), { title: 'Which method?', placeHolder });
}

const classify: Question = async (test) => {
  const usual = defaultMethod(test);
  const guides = [usual, 'mc-npc'].flatMap((name) => suitableMethods(test).filter(({ method }) => method === name));
  const method: Method | undefined =
    usual === 'mc-npc'
      ? usual
      : (await askMethod(guides, `This test has scales, which ${usual} makes more of`))?.method;
  return method && { command: 'fit', args: ['--method', method], label: method };
};

const fit: Question = async (test) => {
  const guides = suitableMethods(test).toSorted((a, b) => +b.parametric - +a.parametric);
  const chosen = await askMethod(guides, 'The methods that suit this test');
  const how = chosen && (chosen.parametric ? await chooseEstimation([chosen.method]) : { args: [], words: [] });
  return (
    how && {
      command: 'fit',
      args: ['--method', chosen.method, ...how.args],
      label: [chosen.method, ...how.words].join(' '),
    }
  );
};

const compareChosen: Question = async (test) => {
  const rows = suitableMethods(test)
    .filter(({ parametric }) => parametric)
    .map(rowOf);
  const chosen = await window.showQuickPick(rows, { title: 'Which models?', canPickMany: true });
  const methods = chosen?.map(({ method }) => method) ?? [];
  const how = methods.length ? await chooseEstimation(methods) : undefined;
  return (
    how && {
      command: 'compare',
      args: ['--methods', methods.join(','), ...how.args],
      label: ['Comparison', ...how.words].join(' '),
    }
  );
};

const calibrated: Question = async (_, document) => {
  const saved = await askToOpen(
    'The saved fit whose parameters will classify this class',
    SAVED,
    dirname(pathOf(document)),
  );
  return saved ? { command: 'fit', args: ['--calibration', saved], label: `By ${basename(saved)}` } : undefined;
};

export function registerAnalyses(context: ExtensionContext): void {
  const results = new Results(context);
  const analysis = (id: string, ask: Question): Disposable =>
    testCommand(id, async (document) => {
      const test = await readyTest(document);
      const request = test && (await ask(test, document));
      if (request) await results.run(document, request);
    });
  context.subscriptions.push(
    analysis('qmc.classify', classify),
    analysis('qmc.fit', fit),
    analysis('qmc.classifyCalibrated', calibrated),
    analysis('qmc.compare', async () => ({ command: 'compare', args: [], label: 'Comparison' })),
    analysis('qmc.compareChosen', compareChosen),
    analysis('qmc.review', async () => ({ command: 'review', args: [], label: 'Review' })),
    command('qmc.study', async (target) => {
      const source = await chooseStudy(target);
      if (source) await results.run(source, { command: 'study', args: [], label: 'Study' });
    }),
    command('qmc.openResult', (target) => openResult(results, target)),
  );
}
