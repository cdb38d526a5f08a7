import { describeProblem } from '../../errors.js';
import type { Inspection } from '../../responses/inspection.js';
import { setLink } from '../edits/statements.js';
import type { Analysis } from '../source.js';
import { atName, type Finding } from './rule.js';

/** A file, and what came of reading each of its links, where that is known. */
export type Linked = [Analysis, readonly (Inspection | undefined)[]];

export const problemsOfKind =
  (kind: Inspection['problems'][number]['kind']) =>
  ([analysis, inspections]: Linked): Finding[] =>
    analysis.links.flatMap((source, index) => {
      if (source.statement.slip) return [];
      const { problems = [], choices = [] } = inspections[index] ?? {};
      return problems
        .filter((problem) => problem.kind === kind)
        .map((problem) => ({
          ...atName(source),
          message: describeProblem({ ...problem, path: source.link.path }),
          fixes: () =>
            choices.map(({ description, link }) => ({ title: description, edits: setLink(analysis, link, index) })),
        }));
    });
