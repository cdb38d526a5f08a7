import { packageExtension } from './package.mjs';

console.log(`Wrote ${packageExtension()}`);
