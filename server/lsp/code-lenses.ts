import type { CodeLens } from 'vscode-languageserver';
import { spanOf } from '../engine/language/source.js';
import type { OpenTest } from './open-test.js';

export function codeLenses(test: OpenTest): CodeLens[] {
  const { statements, links } = test.analysis;
  if (!statements.length) return [];
  const top = spanOf(statements[0]);
  const lenses = [
    [top, 'qmc.showDesign', 'Show Design'],
    [top, 'qmc.linkResponses', 'Link Responses…'],
    [links[0], 'qmc.classify', 'Classify'],
    [links[0], 'qmc.fit', 'Fit Model…'],
    [links[0], 'qmc.review', 'Review Against Responses'],
  ] as const;
  return lenses
    .filter(([, command]) => test.hasCommand(command))
    .map(([at = top, command, title]) => ({
      range: test.range({ start: at.start, end: at.start }),
      command: { title, command, arguments: [test.document.uri] },
    }));
}
