// The words by which exports name their columns and rows. All that is special to a vendor or a language is here.
import { fold, wordsOf } from './spelling.js';

const anyOf = (...words: string[]): RegExp => new RegExp(`^(?:${words.join('|')})$`, 'u');

/** A header's words run together, as the patterns below expect. */
export const squashed = (header: string): string => wordsOf(header).join('');

const PERSON =
  '(?:student|stu|pupil|learner|examinee|candidate|participant|person|subject|testtaker|employee|school|university|schüler)s?';
const NUMBER = '(?:id|idnumber|identifier|number|num|no|nr|nummer|code)';
const YOUR = '(?:(?:whatis|please|enter|pleaseenter)?your)?';

/** Best first: the school's number, then any id, then a platform's own. */
export const ID_HEADERS = [
  anyOf(
    `${YOUR}${PERSON}${NUMBER}`,
    `${YOUR}(?:roll|admission|registration|reg|enrol+ment|matric|matriculation|matrikel|index|seat|exam)(?:number|num|no|nr|nummer)`,
    'sis(?:user)?id|idnumber|orgdefinedid|sid|upn|uniqueuserid|external(?:data)?(?:id|ref|reference)',
    'matr[ií]cula|matricule|num[ée]rod?(?:étudiant|identification)|n[úu]merodeid|学号|學號|学籍番号|학번',
  ),
  anyOf(`${YOUR}(?:id|identifier|identifiant)|customid|netid|pid|uid|idstud|caseid|roll`),
  anyOf('user(?:name)?|login(?:id)?'),
  anyOf(`(?:user|respondent|zipgrade|canvas|response|submission|record)${NUMBER}|${PERSON}|respondent`),
];
export const isIdHeader = (header: string): boolean => ID_HEADERS.some((pattern) => pattern.test(squashed(header)));
export const NAME_HEADER = anyOf(
  `${YOUR}(?:${PERSON}|full|display|player|nick)?name|player|nom|(?:nombre|nome)(?:completo)?|naam|姓名|氏名|名前|이름`,
);
export const GIVEN_NAME_HEADER = anyOf(
  `(?:${PERSON}|recipient)?(?:first|given|fore)name|first|vorname|prénom|voornaam|имя|名`,
);
export const FAMILY_NAME_HEADER = anyOf(
  `(?:${PERSON}|recipient)?(?:last|family|sur)name|last|nachname|nomdefamille|apellidos?|sobrenome|cognome|achternaam|фамилия|姓`,
);
export const ADDRESS_HEADER = anyOf(`${YOUR}(?:${PERSON}|recipient)?e?mail(?:address|adresse)?`);
export const VERSION_HEADER = anyOf(
  '(?:key|test|exam|quiz|paper|answerkey)?(?:version|form|booklet|variant)(?:id|code|letter|number|no|name)?',
  'ver|versión|variante|(?:test|exam|paper|question)set',
);
/** Any header with such a word gives a version where it holds lone letters or digits. */
export const VERSION_WORD = anyOf('version|form|forme|forma|fassung|booklet|variant|scramble');
/** These give one only where they hold lone letters. */
export const DOUBTFUL_VERSION_HEADER = anyOf(
  '(?:answer|test|exam|quiz)?key(?:id|name|code|letter)?|set|test|exam|paper|series|master|(?:test|exam|paper)(?:code|type)',
);
/** Columns that order attempts, best first. */
export const ORDER_HEADERS = [
  anyOf('(?:attempt|try|versuch|intento|tentative)(?:number|num|no|nr)?'),
  anyOf(
    '(?:date|time)?(?:attempt)?(?:submitted|submission|submit|completed|completion|finished|finish|ended|end|recorded)(?:at|on|date|time|datetime|timestamp)?(?:utc)?',
    'timestamp|zeitstempel|horodateur|marcatemporal',
  ),
  anyOf(
    '(?:date|time)?(?:attempt)?(?:started|start|created|answered)(?:at|on|date|time)?|(?:test)?date(?:time|taken)?|datum',
  ),
];
export const STATE_HEADER = anyOf(
  '(?:attempt|submission|completion|workflow)?(?:state|status)|responsetype|distributionchannel|estado|état',
);
export const FINISHED_HEADER = anyOf('(?:is)?(?:finished|completed?|submitted)');
export const UNFINISHED = anyOf(
  'in ?progress|started|not (?:yet )?(?:started|submitted|finished|completed?|attempted)|never submitted|overdue',
  'abandoned|incomplete|unfinished|unsubmitted|untaken|draft|missing|(?:survey )?preview|survey test|spam',
  '\\[not completed\\]|in bearbeitung|nie abgegeben|en cours|en curso',
);
export const NO = anyOf('0|false|no|n');
export const NO_DATE = anyOf('-*|n/?a|null');
export const NO_ID = /^(?:|-+|[Aa]nonymous|NA|N\/A|NULL|null)$/;

/** What a column holds of its question. `plain` says nothing, and `unknown` says something that is not known here. */
export type Aspect = 'answer' | 'plain' | 'unknown' | 'score' | 'key' | 'other';

const QUESTION = anyOf(
  'q|qn|qu|ques|quest|question|item|it|i|v|x|no|nr|num|number|problem|task|mc|mcq|frage|aufgabe|pregunta|p|题|第',
);
const ANSWER = anyOf(
  'responses?|resp|r|answers?|answered|ans|a|stu|choice|chosen|chose|selected|selection|option|marked|given|value|raw',
  'antwort|réponse|respuesta|resposta|risposta|antwoord|ответ|答案|回答|解答',
);
const KEY = anyOf('keys?|prikey|primary|solution|expected|lösung|正解');
const RIGHT = anyOf('correct|right|richtige|correcta|correcte|bonne|correta|corretta|juiste|правильный');
const SCORE = anyOf('scores?|scored|points?|pts|marks?|grade|result|credit|earned|punkte|puntos');
const OTHER = anyOf(
  'feedback|comments?|weight|possible|max|time|timing|rt|seconds|secs?|ms|duration|latency|click|confidence|type',
  'status|flag|flagged|order|do|id|title|date|count|total|n',
);

export function aspectOf(words: readonly string[]): Aspect {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(OTHER) || (words.includes('text') && !has(ANSWER))) return 'other';
  if (has(KEY) || (has(RIGHT) && has(ANSWER) && !words.includes('is'))) return 'key';
  if (has(SCORE) || has(RIGHT)) return 'score';
  if (has(ANSWER)) return 'answer';
  return words.every((word) => QUESTION.test(word)) ? 'plain' : 'unknown';
}

/** Whether a cell only says what a column holds, such as "Answer" or "2 points". */
export const isAspect = (cell: string): boolean =>
  wordsOf(cell).length < 4 && !['plain', 'unknown'].includes(aspectOf(wordsOf(cell)));

/** The names that R and SPSS give to columns that had none. They count an id's column too. */
export const COLUMN_NUMBER = /^(?:v|x|var|col|column) ?\d+$/i;

const ITEM = '(?:q|question|item|problem|task|variable|frage|aufgabe|pregunta|questão|domanda|vraag|вопрос|問題)';
/** In a file with a row for each answer, the column that says which question. */
export const ITEM_HEADER = anyOf(`${ITEM}(?:id|number|num|no|nr|name|code|label|text|title|stem|position|index)?`);
export const ITEM_TEXT_HEADER = anyOf(`${ITEM}(?:text|title|stem)?`, 'stem|prompt');

/** In a file with a row for each item, a column that is no student's. */
export const ITEM_FACT = anyOf(
  '(?:max|possible)?(?:points|marks|score)|weight|(?:number|n|yet)?(?:incorrect|partiallycorrect|unattempted|ungraded)|(?:number|n)correct',
);
export const TICK_HEADER = anyOf('answermatch|(?:is|was)?(?:selected|checked|chosen|ticked)');
export const TICKED = anyOf('checked|selected|true|yes|1');
export const UNTICKED = /^\s*(?:unchecked|unselected|false|no|0|)\s*$/i;

/** Read as a blank, unless it is exactly an option. */
export const isNoAnswer = (value: string): boolean =>
  !/^[^\W_]$/.test(value) && NO_ANSWER.test(fold(value).replace(/^[(<[](.*)[)>\]]$/, '$1'));
const NO_ANSWER = anyOf(
  '-+|_+|\\.|#?n/?a|nan|null|#null!|blank|empty|omit(?:ted)?|skipped|unanswered|not answered|no (?:answer|response)(?: given)?',
);
export const DOUBLE_MARK = anyOf('\\*+|mult|multi|multiple(?: marks)?');
export const RIGHT_OR_WRONG = anyOf('[01](?:[.,]0*)?|(?:in)?correct|right|wrong');

const SUMMARY =
  '(?:(?:grand|overall|class|group|item|column) )?(?:totals?|sum|averages?|avg|mean|median|std\\.? ?dev\\w*|standard deviation)|(?:%|percent|number|n) correct|points(?: possible)?|possible points|out of|weights?|max(?:imum)? (?:points|score)|difficulty|p-value|summe|mittelwert|moyenne|promedio';
const KEY_ROW_WORDS =
  '(?:answer |master |scoring |teacher |instructor )?key|answer sheet|(?:correct|right|model|key) (?:answer|response|option)s?|correct|answers|solutions?|lösung|corrigé|clave|gabarito|respuestas? correctas?';
/** Could be a student's name too. */
const DOUBTFUL = 'max(?:imum)?|min(?:imum)?|mode|count|sd|n';
const labelled = (words: string): RegExp => new RegExp(`^(?:${words})(?: \\(.*\\))?:?$`, 'iu');
export const SUMMARY_ROW = labelled(`(?:${SUMMARY})(?: scores?| correct)?`);
export const DOUBTFUL_ROW = labelled(DOUBTFUL);
export const KEY_ROW = labelled(`(?:${KEY_ROW_WORDS})(?: \\w)?`);
/** Ids under which scanners and teachers enter the key, but which a student's row might have too. */
export const KEY_LIKE_ID = /^(?:|0{3,}|9{4,}|teacher|instructor|master)$/i;
export const NOTE_ROW =
  /^(?:#\D|```|\* |(?:notes?|source)\b ?:|(?:report )?(?:generated|exported|printed|created):? \S|page \d|end of|\(?\d+ (?:rows|records|students)|(?:\S+ ){7}|\S.* .*: \S)/i;
/** A quick first test: a row whose id and first cell fail it is a student's. */
export const UNUSUAL = new RegExp(
  `^(?:[\\s#*]|(?:${SUMMARY}|${KEY_ROW_WORDS}|${DOUBTFUL})(?![\\p{L}\\d]))|^-|%|scor|correct|averag|result`,
  'iu',
);

/** A version that may be taken for the test as it is written. */
export const FIRST_VERSION = anyOf('(?:(?:version|form|key) ?)?(?:a|0*1)|primary|default|master');
