import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { fixture, put, scratchFolder } from '../../agents/test-support'
import { claudeLines, uuid } from './index/test-support/stores'
import { IndexLink } from './index-link'

test('a store that hangs is named and hides no other, and is read again once it answers', async () => {
  const home = scratchFolder()
  put(join(home, `.claude/projects/app/${uuid(1)}.jsonl`), claudeLines(['in Claude Code', 'yes']))
  const id = '01a2abc0-4eea-7133-bf8f-b47e49cd6642'
  put(
    join(home, `.codex/sessions/2026/12/25/rollout-2026-12-25T05-50-36-${id}.jsonl`),
    fixture('codex', 'transcript.jsonl'),
  )
  const titles = join(home, '.codex/session_index.jsonl')
  execFileSync('mkfifo', [titles])
  const link = new IndexLink(resolve('out/host'), 2000)
  onTestFinished(() => link.stop())
  const sources = {
    indexFile: join(home, 'state/index.db'),
    keptFolder: join(home, 'state/kept'),
    places: { env: { HOME: home }, folders: [], used: [] },
    notes: [],
  }
  const untilListed = (expected) =>
    vi.waitFor(
      async () => {
        const { sessions, problems } = await link.run(sources, 'list', { fresh: true })
        expect({ agents: sessions.map(({ agent }) => agent).sort(), problems }).toEqual(expected)
      },
      { timeout: 40_000, interval: 100 },
    )

  const problem = `Codex's store in ${join(home, '.codex')} cannot be read: it does not answer.`
  await untilListed({ agents: ['claude'], problems: [problem] })
  rmSync(titles)
  await untilListed({ agents: ['claude', 'codex'], problems: [] })
})
