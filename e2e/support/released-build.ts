// This build and the last release, which `scripts/setup/released-build.mjs` builds from its commit.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS, type CoreAgent } from './agent-driver'
import { READY_TEXT } from './machine'
import { processTable } from './processes'
import { test as base, expect } from './remote'
import { checkout, node22, type Reprise } from './reprise'

export interface Build {
  version: string
  /** The words that run its `reprise` command. */
  command: string[]
  digest: string
}

const digestOf = (file: string) => createHash('sha256').update(readFileSync(file)).digest('hex')

function buildIn(bundle: string): Build {
  const program = join(bundle, 'reprise.cjs')
  const { version } = JSON.parse(readFileSync(join(bundle, 'bundle.json'), 'utf8'))
  return { version, command: [node22, program], digest: digestOf(program) }
}

export const test = base.extend<{ builds: { released: Build; current: Build } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  builds: async ({}, use) => {
    const { REPRISE_RELEASED_BUNDLE: bundle, REPRISE_RELEASED_PROBLEM: problem } = process.env
    if (!bundle) throw new Error(problem ?? 'Run this test through "npm run test:long".')
    const [released, current] = [buildIn(bundle), buildIn(join(checkout, 'out/host'))]
    expect(released.version).not.toBe(current.version)
    await use({ released, current })
  },
})

/** Judged by the bytes of the program that the host's process runs, as well as by its word. */
export async function expectServedBy(reprise: Reprise, build: Build, host = 'local') {
  const { pid, version } = await reprise.json('host', 'status', '--host', host)
  const program = (await processTable.get(pid))?.argv.find((word) => word.endsWith('reprise.cjs'))
  expect({ version, digest: digestOf(String(program)) }).toEqual({
    version: build.version,
    digest: build.digest,
  })
}

const WORDS: Record<CoreAgent, string> = {
  hermes: 'walnut',
  claude: 'pelican',
  codex: 'saffron',
}
export const wordsIn = (conversation: string) =>
  conversation.match(/(?<=remember )(walnut|pelican|saffron|heron|otter)/g)

/** One turn through the command alone. @returns the pane afterwards */
async function takeTurn(reprise: Reprise, pane: string, prompt: string, answer: string) {
  const { agent } = await reprise.json('pane', 'wait', pane, '--status', 'idle')
  await reprise.json('pane', 'wait', pane, '--text', READY_TEXT[agent])
  await reprise.json('pane', 'send', pane, prompt, '--enter')
  await reprise.json('pane', 'wait', pane, '--text', answer)
  return reprise.json('pane', 'wait', pane, '--status', 'idle')
}

/** Opens a pane named after each agent, and gives each its word. @returns their sessions' ids */
export async function startAgents(reprise: Reprise, ...flags: string[]) {
  const sessions = {} as Record<CoreAgent, string>
  for (const agent of CORE_AGENTS) {
    await reprise.json('pane', 'new', '--name', agent, '--agent', agent, ...flags)
    const word = WORDS[agent]
    sessions[agent] = (
      await takeTurn(reprise, agent, `remember ${word}`, `noted ${word}`)
    ).sessionId
  }
  // An agent's own write may trail its last hook.
  for (const agent of CORE_AGENTS) {
    const found = () => reprise.json('sessions', 'search', `noted ${WORDS[agent]}`)
    await expect.poll(found).toMatchObject([{ id: sessions[agent], agent }])
  }
  await expect.poll(async () => (await reprise.cli('check')).status).toBe(0)
  return sessions
}

/** Each pane of `startAgents` has its session, and sends the model its own word and `earlier` turns. */
export async function expectResumed(
  reprise: Reprise,
  { model, project }: Reprise['machine'],
  sessions: Record<CoreAgent, string>,
  round: string,
  earlier: string[] = [],
) {
  for (const agent of CORE_AGENTS) {
    const same = { agent, sessionId: sessions[agent], cwd: project }
    expect(await reprise.json('pane', 'wait', agent, '--restore', 'confirmed')).toMatchObject(same)
    const turn = `${round}-${agent}`
    expect(await takeTurn(reprise, agent, `recall ${turn}`, `recalled ${turn}`)).toMatchObject(same)
    const conversation = model.conversationFor(`recall ${turn}`)
    expect(wordsIn(conversation)).toEqual([WORDS[agent]])
    for (const before of earlier) expect(conversation).toContain(`recall ${before}-${agent}`)
  }
}
