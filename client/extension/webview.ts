import { Uri, type Webview } from 'vscode';
import { contentPolicy } from '../report/host.js';

/** Loads a page of client/report/pages into a webview that may run nothing else, and may reach no network. */
export function loadPage(webview: Webview, page: string): void {
  const dist = Uri.file(__dirname);
  const address = (extension: string): string => webview.asWebviewUri(Uri.joinPath(dist, page + extension)).toString();
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy(webview.cspSource)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>QMC</title>
<link rel="stylesheet" href="${address('.css')}">
</head>
<body><script src="${address('.js')}"></script></body>
</html>`;
}
