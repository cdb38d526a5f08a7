import { window, workspace } from 'vscode';

const TEMPLATE = `qmc 1
title "My test"

# The skills that the test should tell apart. To rename one everywhere, press F2 on it.
attribute add   "Add two digits"
attribute carry "Carry a ten"    requires add

# After each option come the skills of a student who picks it.
# A star marks the right answer, and a dash a wrong answer that points to no skill.
item Q1 "4 + 3 = ?"
  A -   "1"
 *B add "7"
  C -   "12"

item Q2 "27 + 15 = ?"
  A add       "32" why "The ten from 7 + 5 was not carried."
 *B add carry "42"
  C -         "12"

item Q3 "48 + 6 = ?"
 *A add carry "54"
  B -         "42"
  C add       "44"

item Q4 "35 + 29 = ?"
  A -         "14"
  B add       "514"
 *C add carry "64"
`;

export async function newTest(): Promise<void> {
  await window.showTextDocument(await workspace.openTextDocument({ language: 'qmc', content: TEMPLATE }));
}
