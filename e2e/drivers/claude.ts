import { randomUUID } from 'node:crypto'
import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC, UP } from '../support/keys'

declare module '../support/agent-driver' {
  interface StoreMakers {
    /** A second account's folder, for `CLAUDE_CONFIG_DIR`. */
    claudeConfigDir(name: string): string
  }
}

const API_KEY = 'sk-mock-0123456789abcdefghij'

/** The file is beside the default store, but inside a custom store. */
const settingsIn = (folder: string): string => join(folder, '.claude.json')

function configure(settingsFolder: string): void {
  const settings = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)] },
    projects: {},
  }
  writeFile(settingsIn(settingsFolder), JSON.stringify(settings))
}

function trust(settingsFolder: string, folder: string): void {
  const settings = JSON.parse(readFileSync(settingsIn(settingsFolder), 'utf8'))
  settings.projects[folder] = { ...settings.projects[folder], hasTrustDialogAccepted: true }
  writeFile(settingsIn(settingsFolder), JSON.stringify(settings))
}

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    configure(home)
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // Claude Code would clone its plugins over ssh, which reads the real user's keys.
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    }
  },
  profileVariables: ['ANTHROPIC_API_KEY'],
  trust,
  storeMakers: ({ home, forEachTrusted }) => ({
    claudeConfigDir(name) {
      const store = join(home, name)
      configure(store)
      forEachTrusted((folder) => trust(store, folder))
      return store
    },
  }),
  transcriptFolder: '.claude',
  menuLabel: 'Claude Code',
  configFiles: ['.claude/settings.json'],
  readyText: '❯',
  oneTurn: ['claude', '--output-format', 'json', '-p'],
  otherModel: { args: ['--model', 'claude-sonnet-4-5'], name: 'claude-sonnet-4-5' },
  shell: {
    tool: 'Bash',
    input: (command) => ({ command }),
    args: ['--permission-mode', 'manual'],
    approval: { text: 'Do you want to proceed?', keys: '\r' },
  },
  startOver: { command: '/clear' },
  // Before any answer has come, Esc puts the prompt back into the input.
  interrupt: [
    { keys: ESC },
    { untilGone: 'esc to interrupt' },
    { keys: CTRL_U },
    { until: '? for shortcuts' },
  ],
  rewind: (prompt) => [
    { command: '/rewind' },
    { until: '❯ (current)' },
    { keys: UP },
    { untilGone: '❯ (current)' },
    { keys: ENTER },
    { until: `│ ${prompt}` },
    { keys: ENTER },
    { untilGone: 'Restore conversation' },
    { until: new RegExp(`─\n❯\\s${prompt}`) },
    { keys: CTRL_U },
    { until: '? for shortcuts' },
  ],
  savesRewind: 'with-next-turn',
  compact: [{ command: '/compact' }, { until: 'Compacted' }],
  // Claude Code tries again, each time without some optional part of the request.
  triesAfterRefusal: 4,
  quitCommand: '/exit',
}

/** Pads a transcript with side chains, which Claude Code loads but does not send to the model. */
export function growTranscript(file: string, bytes: number, lastWords = ''): void {
  const lines = readFileSync(file, 'utf8').trim().split('\n')
  const prompt = lines.map((line) => JSON.parse(line)).find(({ type }) => type === 'user')
  const append = (content: string) => {
    const line = {
      ...prompt,
      uuid: randomUUID(),
      isSidechain: true,
      message: { role: 'user', content },
    }
    appendFileSync(file, `${JSON.stringify(line)}\n`)
  }
  while (statSync(file).size < bytes) append('padding '.repeat(32_000))
  if (lastWords) append(lastWords)
}
