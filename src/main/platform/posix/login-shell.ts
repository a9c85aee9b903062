import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import type { Environment } from '../contract/programs'
import { signalGroup } from '../process-group'
import { withoutPtys } from './pty'
import { quoteForSh } from './quote'

const TIME_LIMIT_MS = 15_000

export function readLoginEnvironment(shell: string, env: Environment): Promise<Environment> {
  const mark = randomUUID()
  // The mark is printed in two halves, so that a shell that echoes its input cannot fake it.
  const script = `const m="${mark}"+"!";console.log(m+JSON.stringify(process.env)+m)`
  const command = `env ELECTRON_RUN_AS_NODE=1 ${quoteForSh(process.execPath)} -e ${quoteForSh(script)}`
  // A start-up file that ends by exec-ing another shell drops `-c`, and that shell reads its input
  // instead. The input must be a real pipe: fish refuses the sockets that Node gives its children.
  const pipeline = 'printf "\\n%s\\n" "$1" | "$0" -l -i -c "$1"'
  const child = spawn('/bin/sh', ['-c', pipeline, shell, command], {
    env: { ...env, REPRISE_READING_ENVIRONMENT: '1' },
    cwd: env.HOME,
    // Its own session: an interactive shell would otherwise take over the host's terminal.
    detached: true,
    stdio: withoutPtys(['ignore', 'pipe', 'ignore']),
  })

  return new Promise<Environment>((resolve, reject) => {
    const timer = setTimeout(() => {
      signalGroup(child, 'SIGKILL')
      reject(new Error(`it took more than ${TIME_LIMIT_MS / 1000} seconds`))
    }, TIME_LIMIT_MS)
    timer.unref()
    let output = ''
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output += text
      const [, json, after] = output.split(`${mark}!`)
      if (json === undefined || after === undefined) return
      clearTimeout(timer)
      try {
        resolve(JSON.parse(json))
      } catch {
        reject(new Error('a background job printed into its answer'))
      }
    })
    child.on('error', reject)
    child.on('close', (status) => {
      clearTimeout(timer)
      reject(new Error(`it ended early, with status ${status}`))
    })
  }).finally(() => child.stdout?.destroy())
}
