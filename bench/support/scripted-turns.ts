// Turns that a shell script takes for a stand-in's pane: it writes the transcript and calls the hooks.
import { join } from 'node:path'
import { quote } from 'shell-quote'
import { credentialsOf } from '../../e2e/support/hook-caller'
import { transcriptOf } from '../../e2e/support/past-sessions'
import { checkout, type Reprise, runProgram } from '../../e2e/support/reprise'
import { claudeLines } from './sessions'

export interface TurnScript {
  turns: number
  /** The hook before each turn's records are written, and the hook after. */
  hooks: [string, string]
  pauseSeconds?: number
  /** Gets each payload in place of Reprise's forwarder. */
  command?: string
}

export interface ScriptedPane {
  id: string
  /** @returns the mean milliseconds of the first hook, and of the second */
  run(script: TurnScript): Promise<number[]>
}

export const TURN_HOOKS: TurnScript['hooks'] = ['UserPromptSubmit', 'Stop']

export async function openScriptedPane(reprise: Reprise): Promise<ScriptedPane> {
  const { machine } = reprise
  const id = await reprise.open(['claude'])
  const session_id = await reprise.remember(id, 'walrus')
  const transcript_path = transcriptOf(machine.home, session_id)
  const { pid, url, token } = await credentialsOf(reprise, id)
  const env = { ...machine.env, REPRISE_LAUNCH: token, REPRISE_HOOK_URL: url }
  const forwarder = quote(['sh', join(checkout, 'resources/host/hooks/forward.sh'), String(pid)])

  const run = async ({ turns, hooks, pauseSeconds, command = forwarder }: TurnScript) => {
    const prompt = 'Go on.'
    const [first, second] = hooks.map((hook_event_name, at) => {
      const payload = JSON.stringify({ hook_event_name, session_id, transcript_path, prompt })
      return `from=$EPOCHREALTIME; ${command} <<<'${payload}'
        ((micros[${at}] += \${EPOCHREALTIME/./} - \${from/./}))`
    })
    const turn = { prompt, result: 'word '.repeat(1200), answer: 'Done.', at: Date.now() }
    const script = `for n in {1..${turns}}; do
        ${first}
        printf %s '${claudeLines([turn], machine.project, session_id)}' >>'${transcript_path}'
        ${second}
        ${pauseSeconds ? `sleep ${pauseSeconds}` : ''}
      done
      echo "\${micros[@]}"`
    const { stdout } = await runProgram(['bash', '-c', script], { env })
    return stdout.split(' ').map((micros) => Number(micros) / 1000 / turns)
  }
  await run({ turns: 1, hooks: TURN_HOOKS })
  return { id, run }
}
