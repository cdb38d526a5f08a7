import { execFileSync } from 'node:child_process';

const LIST =
  process.platform === 'win32'
    ? ['powershell', ['-Command', 'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.CommandLine)" }']]
    : ['ps', ['-A', '-ww', '-o', 'pid=,args=']];

/** The ids of the processes in which this editor runs a command of the CLI, such as `fit`. */
export const processesOf = ({ profile }, command) =>
  execFileSync(...LIST, { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(profile) && new RegExp(`cli\\.mjs"? ${command}\\b`).test(line))
    .map((line) => parseInt(line));
