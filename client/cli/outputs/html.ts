import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { contentPolicy } from '../../report/host.js';

/** The bundled page lies beside the CLI. A `</script` or `<!--` in it would end or derail its element. */
const asset = (name: string): string =>
  readFileSync(new URL(name, import.meta.url), 'utf8').replace(/<(?=\/script|!--)/gi, '\\x3c');

const allowed = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The webview's page and a result's JSON in one file, which may load nothing else. The page sets its own title. */
export function* reportHtml(json: Iterable<Uint8Array>): Generator<string> {
  const [script, style] = [asset('report.js'), asset('report.css')];
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy(`${allowed(script)} ${allowed(style)}`)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>QMC report</title>
<style>${style}</style>
</head>
<body>
<noscript>Open this report in a web browser with JavaScript on. It needs no network.</noscript>
<script type="application/json" id="result">`;
  for (const piece of json) yield new TextDecoder().decode(piece).replaceAll('<', '\\u003c');
  yield `</script>\n<script>${script}</script>\n</body>\n</html>\n`;
}
