import { expect, test } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { LivePane } from '../pane/live-pane'
import { LIVE } from '../pane/state/state'
import { PromptSender } from '../prompts/prompt-sender'
import { newPaneRecord } from '../store/records'
import { Follower } from './follower'

const session = { id: '11111111-1111-4111-8111-111111111111', store: '/store' }

/** An agent with no hooks, which was idle at the last look and has taken a prompt since. */
async function withUnreadPrompt() {
  const ignore = () => {}
  const store = new Proxy({ commit: () => true }, { get: (own, name) => own[name] ?? ignore })
  const sent = Promise.withResolvers()
  const terminal = {
    cover: ignore,
    spawn: () => ({ pid: process.pid, exited: new Promise(ignore) }),
    holdKeys: () => ignore,
    screen() {
      sent.resolve(pane.agent.status)
      return new Promise(ignore)
    },
  }
  const world = { store, createTerminal: () => terminal, show: ignore, keep: ignore, log: ignore }
  const pane = new LivePane(newPaneRecord({ id: 'p', cwd: '/app' }), LIVE, world)
  const launch = { id: 'l', agent: 'claude', cwd: '/app', kind: 'conversation', unhooked: 'Off.' }
  const run = { launch, descriptor: AGENTS.claude, tokenHash: 'run', requested: null }
  const start = { role: 'agent', run: { ...run, invocation: { args: [] } } }
  await pane.run({ kind: 'first-start', start })

  const stored = []
  const gatherEvidence = async (_agent, _running, since) => {
    const prompts = stored.filter(({ at }) => at > since)
    return { session, hadTurn: false, prompts, isIdle: stored.length === 0 }
  }
  const follower = new Follower({ panes: new Map([['p', pane]]), stores: { gatherEvidence } })
  await follower.look(pane, [])
  expect(pane.agent.status).toBe('idle')
  stored.push({ text: 'by hand', at: Date.now() - 1 })
  return { pane, follower, statusBeforePaste: sent.promise }
}

test('two looks at once report a new prompt once', async () => {
  const { pane, follower } = await withUnreadPrompt()
  await Promise.all([follower.look(pane, []), follower.look(pane, [])])
  expect(pane.state.turns.map(({ prompt }) => prompt)).toEqual(['by hand'])
})

test('a turn that only the store has shown is known before a queued prompt is typed', async () => {
  const { pane, follower, statusBeforePaste } = await withUnreadPrompt()
  const prompt = { id: 'q', text: 'queued', notBefore: null }
  pane.dispatch({ kind: 'prompt-queued', prompt })
  new PromptSender({ readNewPrompts: (one) => follower.readNewPrompts(one) }).tend(pane)
  expect(await statusBeforePaste).toBe('working')
})
