// Asks tmux what runs behind one of its clients.
import { runProgram } from '../../agents/kit/run-program'
import { type ProcessInfo, processTable } from '../../platform/processes'

const LIMIT_MS = 2000
/** A pane is scanned several times a second while the user types in it. */
const ANSWER_HOLDS_MS = 1000

/** By the client's pid. */
const recentAnswers = new Map<number, Promise<number[]>>()

/** The client's flags that choose its server. */
function serverFlags(args: string[]): string[] {
  const command = args.findIndex(
    (word, at) => !word.startsWith('-') && !/^-\w*[LSfcT]$/.test(args[at - 1] ?? ''),
  )
  const flags = command < 0 ? args : args.slice(0, command)
  return flags.flatMap((word, at) => {
    const [, name, joined] = /^-[2CDluvN]*([LS])(.*)$/s.exec(word) ?? []
    return name ? [`-${name}`, joined || (flags[at + 1] ?? '')] : []
  })
}

async function askTmux(client: ProcessInfo): Promise<number[]> {
  const [program = '', ...args] = client.argv
  const names = ['PATH', 'TMUX_TMPDIR']
  const values = await Promise.all(names.map((name) => processTable.variable(client.pid, name)))
  const env = Object.fromEntries(
    names.flatMap((name, at) => (values[at] ? [[name, values[at]]] : [])),
  )
  const cwd = (await processTable.cwd(client.pid)) ?? '/'
  const format = '#{client_pid} #{pane_pid} #{W:#{P:#{pane_pid} }}'
  const command = [...serverFlags(args), 'list-clients', '-F', format]
  const output = await runProgram(
    { program: [program], args: command, cwd, env },
    { signal: AbortSignal.timeout(LIMIT_MS) },
  ).catch(() => null)
  const rows = output?.stdout.split('\n').map((row) => row.trim().split(/ +/).map(Number)) ?? []
  return [...new Set(rows.find(([pid]) => pid === client.pid)?.slice(1))]
}

/** The first process of each tmux pane in the client's session, the one in front first. */
export function panesBehind(client: ProcessInfo): Promise<number[]> {
  const recent = recentAnswers.get(client.pid)
  if (recent) return recent
  const answer = askTmux(client)
  recentAnswers.set(client.pid, answer)
  setTimeout(() => recentAnswers.delete(client.pid), ANSWER_HOLDS_MS).unref()
  return answer
}
