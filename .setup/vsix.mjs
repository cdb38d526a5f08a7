import { packageExtension } from './package.mjs';

await packageExtension();
