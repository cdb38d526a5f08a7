import { window, type TextDocument } from 'vscode';
import { repairEdits } from '../../../server/engine/design/edits.js';
import { repairWarnings, type Repair, type RepairStep } from '../../../server/engine/design/repair.js';
import { workableTest } from '../../../server/engine/design/workable.js';
import { InputError } from '../../../server/engine/errors.js';
import { counted, figure, listed } from '../../../server/engine/wording.js';
import { plainText, withProgress } from '../cli.js';
import { runOnText, textOf } from './background.js';
import { analysisOf, apply } from './edits.js';

export const inputOf = (document: TextDocument): string => textOf(workableTest(analysisOf(document)).test);

/** Finds the steps, and applies those that `choose` keeps as one edit. */
export async function repairTest(
  document: TextDocument,
  choose: (repair: Repair) => Promise<RepairStep[] | undefined> = async ({ steps }) => steps,
): Promise<void> {
  const input = inputOf(document);
  const repair = await withProgress('Looking for the fewest changes', ({ signal }) =>
    runOnText<Repair>(['repair'], input, signal),
  );
  const steps = await choose(repair);
  if (!steps?.length) return;
  if (inputOf(document) !== input) throw new InputError('The test has changed meanwhile. Repair it again.');
  const analysis = analysisOf(document);
  await apply(document, repairEdits(analysis, steps));
  const done = `Made ${counted(steps.length, 'change')}. The TODO comments say what is left to write.`;
  void window.showInformationMessage(plainText([done, ...repairWarnings(analysis.test, steps)].join(' ')));
}

export const chooseRepair = (document: TextDocument): Promise<void> =>
  repairTest(document, async ({ profiles, distinct, steps }) => {
    const { leftOut } = workableTest(analysisOf(document));
    const without = leftOut.length ? `, leaving out ${listed(leftOut, 'and', 3)} for errors` : '';
    if (!steps.length) {
      const complete = `The test is complete: it tells apart all its ${counted(profiles, 'profile')}${without}.`;
      return void window.showInformationMessage(plainText(complete));
    }
    const choices = steps.map((step) => ({
      step,
      picked: true,
      label: step.kind === 'add' ? `Add item ${step.item}` : `Code option ${step.option} of ${step.item}`,
      description: `+${figure(step.gain)} → ${figure(step.distinct)} profiles${step.settles.length ? `, settles ${listed(step.settles)}` : ''}`,
      detail: `Write ${step.write}`,
    }));
    const chosen = await window.showQuickPick(choices, {
      title: `Repair: the test tells ${figure(distinct)} of ${figure(profiles)} profiles apart${without}`,
      placeHolder: 'Press Enter to make the ticked changes. One Undo takes them all back.',
      canPickMany: true,
    });
    return chosen && steps.filter((step) => chosen.some((choice) => choice.step === step));
  });
