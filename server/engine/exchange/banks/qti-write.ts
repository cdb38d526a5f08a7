import { strToU8, zipSync } from 'fflate';
import { carriedComment } from './carried.js';
import { extensionOf, type Outgoing, type OutgoingQuestion } from './outgoing.js';
import { fromBase64 } from './text.js';
import { escaped } from './tree.js';

const HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n';
const QTI = 'http://www.imsglobal.org/xsd/imsqti_v2p1';
const SCHEMA = `xmlns="${QTI}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="${QTI} http://www.imsglobal.org/xsd/qti/qtiv2p1/imsqti_v2p1.xsd"`;
const TEMPLATES = 'http://www.imsglobal.org/question/qti_v2p1/rptemplates';

/** Platforms know the templates best, but no template shows feedback. */
function processing(keys: number, feedback: boolean): string {
  if (!feedback) return `<responseProcessing template="${TEMPLATES}/${keys > 1 ? 'map_response' : 'match_correct'}"/>`;
  const response = '<variable identifier="RESPONSE"/>';
  const [condition, score] =
    keys > 1
      ? [`<not><isNull>${response}</isNull></not>`, '<mapResponse identifier="RESPONSE"/>']
      : [`<match>${response}<correct identifier="RESPONSE"/></match>`, '<baseValue baseType="float">1</baseValue>'];
  return `<responseProcessing>
    <responseCondition><responseIf>${condition}<setOutcomeValue identifier="SCORE">${score}</setOutcomeValue></responseIf></responseCondition>
    <setOutcomeValue identifier="FEEDBACK">${response}</setOutcomeValue>
  </responseProcessing>`;
}

function item(
  { id, stem, options }: OutgoingQuestion,
  identifier: string,
  xhtml: (text: string | string[]) => string,
): string {
  const choices = options.map((option, index) => ({ ...option, name: `choice-${index + 1}` }));
  const keys = choices.filter(({ key }) => key);
  const entries = keys.map(({ name }) => `<mapEntry mapKey="${name}" mappedValue="1"/>`);
  const body = `${xhtml(stem)}
    <choiceInteraction responseIdentifier="RESPONSE" shuffle="false" maxChoices="1">
${choices.map(({ name, text }) => `      <simpleChoice identifier="${name}">${xhtml(text)}</simpleChoice>\n`).join('')}    </choiceInteraction>`;
  const feedback = choices.flatMap(({ name, why }) =>
    why
      ? [
          `  <modalFeedback outcomeIdentifier="FEEDBACK" identifier="${name}" showHide="show">${xhtml(why)}</modalFeedback>\n`,
        ]
      : [],
  );
  return `${HEAD}<assessmentItem ${SCHEMA} identifier="${identifier}" title="${escaped(id)}" adaptive="false" timeDependent="false">
  <responseDeclaration identifier="RESPONSE" cardinality="single" baseType="identifier">
    <correctResponse><value>${keys[0].name}</value></correctResponse>${keys.length > 1 ? `<mapping defaultValue="0">${entries.join('')}</mapping>` : ''}
  </responseDeclaration>
  <outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
  <outcomeDeclaration identifier="FEEDBACK" cardinality="single" baseType="identifier"/>
  <itemBody>
    ${body}
  </itemBody>
  ${processing(keys.length, feedback.length > 0)}
${feedback.join('')}</assessmentItem>\n`;
}

/** A QTI 2.1 package: a manifest, a test, a file an item, and the figures. */
export function writeQti({ test, questions, html }: Outgoing): Uint8Array {
  const files: Record<string, Uint8Array> = {};
  const figures = new Map<string, string>();
  const items = questions.map((question, index) => {
    const identifier = `item-${index + 1}`;
    const href = `${identifier}.xml`;
    const needed = new Set([href]);
    const figure = (url: string): string => {
      const path = figures.get(url) ?? `figures/figure-${figures.size + 1}.${extensionOf(url)}`;
      figures.set(url, path);
      files[path] ??= fromBase64(url.slice(url.indexOf(',') + 1))!;
      needed.add(path);
      return path;
    };
    files[href] = strToU8(item(question, identifier, (text) => html(text, { figure, mathml: true })));
    const listed = [...needed].map((path) => `<file href="${path}"/>`).join('');
    return {
      reference: `      <assessmentItemRef identifier="${identifier}" href="${href}"/>\n`,
      dependency: `      <dependency identifierref="${identifier}"/>\n`,
      resource: `    <resource identifier="${identifier}" type="imsqti_item_xmlv2p1" href="${href}">${listed}</resource>\n`,
    };
  });
  const all = (part: keyof (typeof items)[number]): string => items.map((entry) => entry[part]).join('');
  const title = escaped(test.title ?? 'Test');
  const assessment = `${HEAD}<assessmentTest ${SCHEMA} identifier="test" title="${title}">
  <testPart identifier="part" navigationMode="nonlinear" submissionMode="simultaneous">
    <assessmentSection identifier="section" title="${title}" visible="true">
${all('reference')}    </assessmentSection>
  </testPart>
${carriedComment(test)}</assessmentTest>\n`;
  const manifest = `${HEAD}<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="package">
  <metadata><schema>QTIv2.1 Package</schema><schemaversion>1.0.0</schemaversion></metadata>
  <organizations/>
  <resources>
    <resource identifier="test" type="imsqti_test_xmlv2p1" href="test.xml">
      <file href="test.xml"/>
${all('dependency')}    </resource>
${all('resource')}  </resources>
</manifest>\n`;
  // A fixed date, so that one test always gives the same bytes.
  return zipSync(
    { 'imsmanifest.xml': strToU8(manifest), 'test.xml': strToU8(assessment), ...files },
    { mtime: new Date(2000, 0) },
  );
}
