import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { ENTER, ESC } from '../support/keys'

const PROVIDERS = '.letta/lc-local-backend/providers/auth.json'

export const driver: AgentDriver = {
  // Writes what `letta backend local` and `letta connect anthropic` write. Letta would choose
  // this provider anyway, for the key in Claude Code's variable, and ignores ANTHROPIC_BASE_URL.
  setUp({ home, modelUrl }) {
    const name = 'anthropic'
    const provider = {
      id: `local-provider-${name}`,
      name,
      provider_type: name,
      provider_category: 'byok',
      auth: { type: 'api', key: 'sk-mock' },
      base_url: modelUrl,
    }
    writeFile(
      join(home, PROVIDERS),
      JSON.stringify({ version: 1, providers: { [name]: provider } }),
    )
    writeFile(join(home, '.letta/settings.json'), JSON.stringify({ preferredBackendMode: 'local' }))
    // Where this file is missing, Letta downloads the program, and not through the proxy.
    writeFile(join(home, '.letta/bin/fd'), '')
    return { DISABLE_AUTOUPDATER: '1', LETTA_CODE_TELEM: '0' }
  },
  // Letta itself writes to its settings.json.
  configFiles: [PROVIDERS, '.letta/mods/reprise.mjs'],
  readyText: 'Tutor · ',
  oneTurn: ['letta', '--new', '--prompt'],
  otherModel: { args: ['--model', 'anthropic/claude-haiku-4-5'], name: 'haiku' },
  shell: {
    tool: 'Bash',
    // By default, a command goes to the background after ten seconds.
    input: (command) => ({ command, description: 'A command', foregroundYieldMs: 120_000 }),
    args: ['--permission-mode', 'standard'],
    approval: { text: 'Enter to select', keys: ENTER },
  },
  startOver: { command: '/new' },
  interrupt: [{ keys: ESC }, { until: 'Interrupted' }],
  rewind: null,
  compact: [{ command: '/compact all' }, { until: /Summary: summary-of-\w+\s+─/ }],
  quitCommand: '/exit',
  asksAgainOnResume: true,
  ignoresSigterm: true,
}
