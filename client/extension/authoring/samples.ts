import { readdirSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { Uri, window, type QuickPickItem } from 'vscode';
import { fileError } from '../../../server/runner/files.js';
import { reveal } from '../active-test.js';
import { homeFolder } from '../cli.js';

const SAMPLES = join(__dirname, '..', 'samples');
const FIRST = 'fractions.qmc';

const copies = (): string => join(homeFolder(), 'qmc-samples');

/** A study is described by its title, and a test by the first sentence of the comment at its head. */
export function samplesIn(folder: string, ending: string): (QuickPickItem & { sample: string })[] {
  const names = readdirSync(join(SAMPLES, folder)).filter((name) => name.endsWith(ending));
  return names
    .toSorted((a, b) => +(b === FIRST) - +(a === FIRST))
    .map((label) => {
      const text = readFileSync(join(SAMPLES, folder, label), 'utf8');
      const detail = /^title: *"?(.*?)"?$/m.exec(text) ?? /^# *(.*?\.)\s/.exec(text);
      return { label, detail: detail?.[1], sample: join(folder, label) };
    });
}

/** The samples link to one another's files, so all are copied. A copy that is there already keeps its changes. */
export async function copyOfSample(sample: string): Promise<Uri> {
  await cp(SAMPLES, copies(), { recursive: true, force: false }).catch((error: unknown) => {
    throw fileError(error, copies());
  });
  return Uri.file(join(copies(), sample));
}

export async function openSample(): Promise<void> {
  const options = { title: 'Which sample?', placeHolder: `You get a copy, in ${copies()}` };
  const chosen = await window.showQuickPick(samplesIn('.', '.qmc'), options);
  if (chosen) await reveal(await copyOfSample(chosen.sample));
}
