import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { requireWorkable, type Request } from '../../../server/engine/analysis/estimate.js';
import { fitResponses } from '../../../server/engine/analysis/fit.js';
import { METHODS, type FitSettings } from '../../../server/engine/analysis/settings.js';
import { InputError, UsageError } from '../../../server/engine/errors.js';
import { guardOutput, writeWhole } from '../../../server/runner/output.js';
import { loadTest } from '../../../server/runner/test-file.js';
import { pipedText } from '../door.js';
import { fitsModels, formatOf, inputPaths, prepare, readsResponses, type DataOptions } from '../inputs.js';
import { RESULT_FORMATS } from '../outputs/index.js';
import { deliver, loadSaved } from '../results.js';
import { fitText } from '../texts/fit.js';

interface Options extends DataOptions, FitSettings {
  calibration?: string;
  draws?: string;
}

export function define(command: Command): void {
  command.addOption(
    new Option('--method <method>', 'default: mc-npc; with scales of three or more labels, ordm').choices(METHODS),
  );
  fitsModels(readsResponses(command))
    .option('--calibration <saved.json>', "classify with a saved result's parameters")
    .option('--draws <file.csv>', "mcmc: write the draws, as R's posterior reads them")
    .option('--out <file>', 'write the result as .csv, .xlsx, .json or .html')
    .action(run);
}

async function run(file: string, options: Options): Promise<void> {
  const { responses: paths, within, stdin, threads: _, json, out, draws, calibration, ...settings } = options;
  if (draws !== undefined) formatOf(draws, ['csv'], '--draws');
  if (draws && (settings.estimator !== 'mcmc' || calibration))
    throw new UsageError('--draws goes only with a fit by --estimator mcmc.');

  const start = performance.now();
  const { test, source } = loadTest(file, pipedText({ stdin }));
  const loaded = calibration === undefined ? undefined : loadSaved(calibration);
  const saved = loaded?.saved;
  if (saved && 'kind' in saved)
    throw new InputError({ path: calibration, message: `This is a ${saved.kind}, not the result of a fit.` });
  const request: Request = { ...settings, calibration: saved };
  requireWorkable(test, request);
  if (out && calibration) guardOutput(out, [calibration]);
  if (draws) guardOutput(draws, inputPaths(file, test, paths));
  if (draws && out && resolve(draws) === resolve(out)) throw new UsageError('--draws and --out name the same file.');

  const { responses, context } = await prepare(file, test, options, RESULT_FORMATS);
  const figures =
    test.text === 'markdown' ? (await import('../../../server/runner/images.js')).embedImages(test, file, within) : {};
  const provenance = {
    test: source,
    calibration: loaded?.source,
    ...figures,
    secondsReading: (performance.now() - start) / 1000,
  };
  const { result, fit } = fitResponses(test, responses, request, provenance, context);
  if (draws) await writeWhole(draws, fit!.mcmc!.draws());
  await deliver(result, { out, json }, () => fitText(result, !out));
}
