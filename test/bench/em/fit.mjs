// Usage: node fit.mjs TEST RESPONSES METHOD ESTIMATOR. One whole fit, printed without its examinees.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readFileSync } from 'node:fs';
import { dist, library } from '../measure.mjs';

const { fitLazily, parseTest } = await library();
const { loadResponses, workerThreads } = await import(pathToFileURL(join(dist, 'node.mjs')).href);
const [path, responses, method, estimator] = process.argv.slice(2);
const test = parseTest(readFileSync(path, 'utf8'));
const coded = await loadResponses(test, path, { paths: [responses] });
const { seconds, fit } = fitLazily(test, coded, { method, estimator }, { threads: workerThreads() });
if (!fit.converged) throw new Error(`${method} did not converge.`);
console.log(JSON.stringify({ seconds: seconds.fit, deviance: fit.deviance }));
