// Hooks come as an extension: a settings file named for one launch counts only if root owns it.
import { join } from 'node:path'
import { standingForward } from '../../platform/programs'
import type { Invocation, ManagedHooks } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { isSwitchedOn } from '../kit/environment'
import { commandHooks, inEveryStore, ownFiles } from '../kit/hook-files'
import { findSetting } from '../kit/settings-files'
import { isOn } from '../kit/yargs-parser'
import { parser } from './arguments'
import { hookEvents } from './events'
import { storeOf } from './store'

const EXTENSION = 'reprise'
const HOOK_TIMEOUT_MS = 5000
const COMMAND = standingForward('powershell')

// Without a name, the whole command shows on screen while it runs.
const hook = { name: EXTENSION, command: COMMAND, timeout: HOOK_TIMEOUT_MS }

export const managedHooks: ManagedHooks = inEveryStore({
  consent:
    'Reprise adds an extension to Gemini CLI, in ~/.gemini/extensions/reprise, that tells it ' +
    'which conversation a pane has. Your settings stay as they are, and outside Reprise it does nothing.',
  storeOf,
  ...ownFiles({
    [`extensions/${EXTENSION}/hooks/hooks.json`]: commandHooks(hookEvents.names, hook),
    [`extensions/${EXTENSION}/gemini-extension.json`]: JSON.stringify({
      name: EXTENSION,
      version: '1.0.0',
    }),
  }),
})

/** The last rule that covers the folder decides. One that starts with `!` disables. */
function isDisabledIn({ cwd, env }: Invocation): boolean {
  const file = join(storeOf({ cwd, env }), 'extensions', 'extension-enablement.json')
  const rules = [findSetting([file], EXTENSION, 'overrides')?.value ?? []].flat().map(String)
  const folder = `/${cwd.replaceAll('\\', '/')}/`.replace(/\/+/g, '/')
  const covers = (rule: string): boolean => {
    const path = rule.replace(/^!|\*$/g, '')
    return rule.endsWith('*') ? folder.startsWith(path) : folder === path
  }
  return rules.findLast(covers)?.startsWith('!') ?? false
}

function isInContainer({ args, env }: Invocation): boolean {
  if (/^(docker|podman|runsc|lxc)$/i.test(env.GEMINI_SANDBOX ?? '')) return true
  const isAsked = env.GEMINI_SANDBOX
    ? isSwitchedOn(env.GEMINI_SANDBOX)
    : isOn(findFlag(parser.parse(args), '--sandbox'))
  return isAsked && process.platform === 'linux'
}

export function hooksSilenced(invocation: Invocation): string | null {
  const chosen = parser
    .parse(invocation.args)
    .flags.filter(({ name }) => name === '--extensions')
    .flatMap(({ values }) => values.flatMap((value) => value.split(',')))
    .map((name) => name.trim().toLowerCase())
  if (chosen.length > 0 && !chosen.includes(EXTENSION))
    return `--extensions leaves out Reprise's hooks. Add --extensions ${EXTENSION}.`
  if (chosen.length === 0 && isDisabledIn(invocation))
    return `Reprise's extension is disabled here. Run "gemini extensions enable ${EXTENSION}".`
  if (isInContainer(invocation))
    return "Hooks cannot reach Reprise from Gemini CLI's container. Start it without the sandbox."
  const files = [join(invocation.cwd, '.gemini'), storeOf(invocation)].map((folder) =>
    join(folder, 'settings.json'),
  )
  const enabled = findSetting(files, 'hooksConfig', 'enabled')
  if (enabled?.value === false)
    return `Gemini CLI's hooks are turned off. Remove hooksConfig.enabled from ${enabled.file}.`
  const disabling = files.find((file) =>
    [findSetting([file], 'hooksConfig', 'disabled')?.value].flat().includes(EXTENSION),
  )
  return disabling
    ? `Reprise's hooks are turned off. Remove "${EXTENSION}" from hooksConfig.disabled in ${disabling}.`
    : null
}
