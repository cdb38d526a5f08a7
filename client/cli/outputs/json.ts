import type { Examinee, LazyResult, Rows } from '../../../server/engine/analysis/result.js';
import { CUT } from '../../report/host.js';
import { PIECE } from './csv.js';
import { byOutcome, numberWriter } from './students.js';

export type Indexed = Omit<LazyResult, 'examinees'> & { examinees: Pick<Rows<Examinee>, 'length' | 'at'> };

const json = JSON.stringify;

/** The saved result, in pieces. The examinees come last, one to a line, so that a page can take the first `limit` characters' worth. */
export function* resultJson({ examinees, ...head }: Indexed, limit = Infinity): Generator<string> {
  const outcome = byOutcome(({ profile, mastery, verdicts, tied }) =>
    json({ profile, mastery, verdicts, tied }).slice(1, -1),
  );
  const distanceField = numberWriter((value) => (value === undefined ? '' : `,"distance":${json(value)}`));
  const fitField = numberWriter((value) => (value === undefined ? '' : `,"personFit":${json(value)}`));
  function row(student: Examinee): string {
    if (!student.tied) return json(student);
    const { id, name, group, occasion, answered, answers, distance, personFit, flags } = student;
    let text = `{"id":${json(id)}`;
    if (name !== undefined) text += `,"name":${json(name)}`;
    if (group !== undefined) text += `,"group":${json(group)}`;
    if (occasion !== undefined) text += `,"occasion":${json(occasion)}`;
    text += `,"answered":${answered},"answers":"${answers}",${outcome(student)}`;
    text += distanceField(distance) + fitField(personFit);
    return flags ? `${text},"flags":${json(flags)}}` : `${text}}`;
  }

  let piece = `${json(head).slice(0, -1)},"examinees":[`;
  let written = 0;
  let index = 0;
  for (; index < examinees.length && written + piece.length < limit; index++) {
    piece += (index ? ',\n' : '\n') + row(examinees.at(index)!);
    if (piece.length < PIECE) continue;
    yield piece;
    written += piece.length;
    piece = '';
  }
  yield `${piece}\n${index < examinees.length ? CUT : ']}'}\n`;
}
