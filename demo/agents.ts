// The demo's three agents: what each is asked first, and what the demo adds to its test driver.
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { driver as claude } from '../e2e/drivers/claude'
import { driver as codex } from '../e2e/drivers/codex'
import { driver as hermes } from '../e2e/drivers/hermes'
import type { AgentDriver } from '../e2e/support/agent-driver'
import { writeFile } from '../e2e/support/files'
import type { LineEdit } from './project'

export interface ToolCall {
  tool: string
  input: object
}

export interface DemoAgent {
  id: string
  label: string
  driver: AgentDriver
  /** Runs after the driver's own set-up. */
  configure(home: string): void
  firstTurn: { title: string; prompt: string; answer: string }
  /** The calls of the agent's own tools that make an edit, in order. */
  edit(change: LineEdit): ToolCall[]
}

export const HERMES: DemoAgent = {
  id: 'hermes',
  label: 'Hermes',
  driver: hermes,
  configure(home) {
    // By default Hermes puts approvals to a model, and fetches a language server and a catalogue.
    const off = { enabled: false }
    const config = { approvals: { mode: 'manual' }, lsp: off, model_catalog: off }
    appendFileSync(join(home, '.hermes', 'config.yaml'), stringify(config))
  },
  firstTurn: {
    title: 'A tour of the shop',
    prompt: 'Give me a tour of this project',
    answer: `A small shop, with prices in cents:

- \`src/cart.js\` adds up a cart
- \`src/discount.js\` applies a code
- \`src/receipt.js\` prints the result

It has no dependencies. \`npm test\` runs two tests:

- the cart's passes
- the discount's fails

Receipts have no test yet.`,
  },
  edit: ({ file, before, after }) => [
    {
      tool: 'patch',
      input: { mode: 'replace', path: file, old_string: before, new_string: after },
    },
  ],
}

export const CLAUDE: DemoAgent = {
  id: 'claude',
  label: 'Claude Code',
  driver: claude,
  configure(home) {
    // In its automatic mode, Claude Code asks the model and not the user whether a command may run.
    const settings = {
      permissions: { defaultMode: 'default' },
      env: { CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1' },
    }
    writeFile(join(home, '.claude', 'settings.json'), JSON.stringify(settings))
    const stateFile = join(home, '.claude.json')
    const state = JSON.parse(readFileSync(stateFile, 'utf8'))
    writeFile(stateFile, JSON.stringify({ ...state, hasSeenAutoDefaultNudge: true }))
  },
  firstTurn: {
    title: 'The failing discount test',
    prompt: 'Why does the discount test fail?',
    answer: `\`discounted()\` subtracts the percentage as if it were cents, so WELCOME turns 2000 into 1990, not 1800.

Say "fix the bug" and I will.`,
  },
  edit: ({ file, before, after }) => [
    { tool: 'Read', input: { file_path: file } },
    { tool: 'Edit', input: { file_path: file, old_string: before, new_string: after } },
  ],
}

export const CODEX: DemoAgent = {
  id: 'codex',
  label: 'Codex',
  driver: codex,
  configure: (home) =>
    appendFileSync(join(home, '.codex', 'config.toml'), '[feedback]\nenabled = false\n'),
  firstTurn: {
    title: 'Review the last commit',
    prompt: 'Review the last commit',
    answer: `Two things in \`src/receipt.js\`:

- 450 cents prints as $4.5; use \`toFixed(2)\`
- the discount gets no line of its own

The rest looks good.`,
  },
  edit({ file, before, after }) {
    const patch = `*** Begin Patch\n*** Update File: ${file}\n@@\n-${before}\n+${after}\n*** End Patch`
    return [{ tool: codex.shell.tool, input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } }]
  },
}

export const AGENTS = [HERMES, CLAUDE, CODEX]
