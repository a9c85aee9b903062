// Asks tmux what runs behind one of its clients.
import { runProgram } from '../../agents/kit/run-program'
import { type ProcessInfo, processTable } from '../../platform/processes'

const LIMIT_MS = 2000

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

/** The first process of each tmux pane in the client's session, the one in front first. */
export async function panesBehind(client: ProcessInfo): Promise<number[]> {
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
