// Kimi Code files a session under a key made from its folder, and opens it only in the folder on record.
import { hash } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { writeIfChanged } from '../kit/files'
import { fieldsOf } from '../kit/loose-json'
import { asReminder, moveFiles } from '../kit/refiling'
import { signInLacks } from '../kit/sign-in'
import { realFolder } from '../kit/store-location'
import { appendLineSync } from '../kit/transcript-files'
import type { SessionMoving } from '../moving-contract'
import { folderOf, logsOf, MAIN_AGENT, markChanged, readState } from './store'

const SLUG_LENGTH = 40

function workspaceKey(cwd: string): string {
  const path = cwd.replaceAll('\\', '/').replace(/\/+$/, '')
  const trimmed = (text: string): string => text.replace(/^-+|-+$/g, '')
  const plain = basename(path)
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
  const slug = trimmed(trimmed(plain).slice(0, SLUG_LENGTH))
  return `wd_${/^\.{0,2}$/.test(slug) ? 'workspace' : slug}_${hash('sha256', path).slice(0, 12)}`
}

export const moving: SessionMoving = {
  isFiledByFolder: true,
  lacks: ({ env }, store) =>
    signInLacks(
      'Kimi Code',
      env,
      {
        variables: /^KIMI_(MODEL_)?API_KEY$/,
        settings: [[join(store, 'config.toml'), /providers/]],
      },
      'Use /login in it.',
    ),
  refile(session, chosen, store) {
    const folder = folderOf(session)
    const state = folder && readState(folder)
    if (!folder || !state) throw new Error(`Session ${session.id} has no state.json.`)
    const cwd = realFolder(chosen)
    const moved = join(session.store, 'sessions', workspaceKey(cwd), session.id)
    const inStore = join(store, relative(session.store, moved))
    const agents = Object.entries(fieldsOf(state.agents)).map(([name, agent]) => [
      name,
      { ...fieldsOf(agent), homedir: join(inStore, 'agents', name) },
    ])
    const changed = { cwd, workDir: state.workDir && cwd, agents: Object.fromEntries(agents) }
    writeIfChanged(join(folder, 'state.json'), JSON.stringify({ ...state, ...changed }))
    // Kimi refuses a log whose last binding is to another workspace.
    const binding = {
      type: 'runtime.set_binding',
      workspaceId: workspaceKey(cwd),
      runtimeId: 'local',
    }
    for (const log of logsOf(session)?.all.filter(existsSync) ?? [])
      appendLineSync(log, { ...binding, agentId: basename(dirname(log)), time: Date.now() })
    moveFiles(folder, moved)
    // The emptied folder would pass for the session.
    if (folder !== moved) rmSync(folder, { recursive: true })
  },
  register: markChanged,
  tell(session, note) {
    const log = logsOf(session)?.main
    if (!log) return
    const content = [{ type: 'text', text: asReminder(note) }]
    const origin = { kind: 'injection', variant: 'reprise_move' }
    appendLineSync(log, {
      ...{ type: 'context.append_message', agentId: MAIN_AGENT, time: Date.now() },
      message: { role: 'user', content, toolCalls: [], origin },
    })
  },
}
