// What the shims run on Windows, as `shim.cjs cmd PROGRAM ARGS…`, `shim.cjs powershell`, or as
// launch.sh does. The shell then starts the agent itself, since a windowed runtime has no console
// to hand on. With no reply, the shell runs the program as it was typed.
import { dirname, resolve } from 'node:path'
import { findProgram, plainEnvironment, startOf } from '../platform/programs'
import { lineForCmd, pastPackageShims, readBatchFile } from '../platform/windows/batch-files'
import { replyForCmd, replyForPowerShell } from '../platform/windows/shim-replies'
import { replyForSh, requestLaunch } from './launch-request'

const env = plainEnvironment(process.env)
const find = (word: string): string | null => findProgram(word, env, '.')

/** cmd adds the user's arguments itself, exactly as they were typed. */
async function answerCmd([name = '', ...args]: string[]): Promise<string> {
  const file = find(name)
  const attach = file && (await requestLaunch(process.pid, [name.toLowerCase(), ...args]))
  if (!file || !attach) return ''
  const files = { find, read: readBatchFile }
  const start = pastPackageShims({ file, args: attach.args, env: { ...env, ...attach.env } }, files)
  return replyForCmd(lineForCmd(start, files), start.env, env)
}

/** The words come in a variable, since Windows PowerShell drops the quotes in arguments. */
async function answerPowerShell(): Promise<string> {
  const [found = '', name = '', ...args]: string[] = JSON.parse(env.REPRISE_TYPED ?? '[]')
  const file = find(name)
  // Otherwise PowerShell has found a script of the user's own.
  const isSame = file && dirname(file).toLowerCase() === resolve(dirname(found)).toLowerCase()
  const attach = isSame && (await requestLaunch(process.pid, [name.toLowerCase(), ...args]))
  if (!file || !attach) return ''
  const wanted = { file, args: [...attach.args, ...args], env: { ...env, ...attach.env } }
  return replyForPowerShell(startOf(wanted, '.'), env)
}

async function answer([shell, ...argv]: string[]): Promise<string> {
  if (env.REPRISE_LAUNCH || !env.REPRISE_SHELL) return ''
  if (shell === 'cmd') return answerCmd(argv)
  if (shell === 'powershell') return answerPowerShell()
  // Git Bash's pids are not Windows's.
  const attach = await requestLaunch(process.pid, argv)
  return attach ? replyForSh(attach) : ''
}

answer(process.argv.slice(2)).then(
  (reply) => process.stdout.write(reply),
  () => {},
)
