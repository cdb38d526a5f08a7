// Minimal edits that keep comments and the writer's notation. Each takes an analysis, so errors elsewhere do no harm.
export { addAttribute, moveAttribute, removeAttribute, setPrerequisite } from './edits/attributes.js';
export { appendItem, setLink, setOmitted } from './edits/statements.js';
export { addComment, applyEdits, type TextEdit } from './edits/text.js';
export { convertNotation, moveKey, recodeItem, setVector, swapKey } from './edits/vectors.js';
