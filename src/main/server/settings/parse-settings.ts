// From the text of a settings file to settings. A mistake costs only the entry that it is in.
import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import type * as z from 'zod'
import { AGENT_IDS, isAgentId } from '../../../shared/protocol/agents'
import { DEFAULT_SETTINGS, SETTINGS_VERSION, type Settings, settingsSchema } from './settings'

type Name = keyof typeof settingsSchema.shape
type Entries = Record<string, unknown>

/** The maps whose entries say how an agent is started. A bad one is never stood in for. */
const LAUNCH_MAPS = ['agents', 'launchers', 'customAgents'] as const
const MAPS: Name[] = [...LAUNCH_MAPS, 'wrappers', 'shortcuts']
const LISTS: Name[] = ['runAgain', 'historyFolders']

/** What is remembered of the file as it last read well. */
export interface LastGood {
  /** Without commands and variables, since they may hold secrets. */
  settings: Settings
  /** The paths of the entries in `LAUNCH_MAPS`, such as `agents.claude`. */
  launchEntries: string[]
}

export const NOTHING_REMEMBERED: LastGood = { settings: DEFAULT_SETTINGS, launchEntries: [] }

export interface SettingsReading {
  settings: Settings
  problems: string[]
}

function launchEntriesOf(settings: Settings): string[] {
  return LAUNCH_MAPS.flatMap((name) => Object.keys(settings[name]).map((key) => `${name}.${key}`))
}

export function lastGoodOf({ unusable = {}, ...settings }: Settings): LastGood {
  return {
    settings: { ...settings, agents: {}, launchers: {}, customAgents: {}, runAgain: [] },
    launchEntries: [...launchEntriesOf(settings), ...Object.keys(unusable)],
  }
}

export function syntaxProblem(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length
  const what = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&')
  return `line ${line}: ${what.toLowerCase()}`
}

export function givenTwice(path: string): string {
  return `"${path}" is given twice, and only the later one counts`
}

/** For a file of which nothing can be read. */
export function unreadableSettings(problem: string, last: LastGood): SettingsReading {
  return new Reader([], problem, last).finish()
}

class Reader {
  private readonly settings: Settings
  private readonly problems: string[]
  private readonly unusable = new Map<string, string>()

  /** @param damage what is wrong with the file as a whole. A setting may then only seem absent. */
  constructor(
    private readonly errors: ParseError[],
    private readonly damage: string | null,
    private readonly last: LastGood,
  ) {
    this.problems = damage ? [damage] : []
    this.settings = { ...(damage ? last.settings : DEFAULT_SETTINGS) }
  }

  readFile(root: Node): void {
    for (const [key, node] of this.propertiesOf(root, '')) {
      if (!Object.hasOwn(settingsSchema.shape, key)) {
        if (key !== '$schema') this.problems.push(`"${key}" is not a setting`)
        continue
      }
      Object.assign(this.settings, { [key]: this.readSetting(key as Name, node) })
    }
  }

  finish(): SettingsReading {
    const { settings, problems, unusable, damage } = this
    if (damage) this.markMissing('', damage)
    for (const agent of Object.keys(settings.agents)) {
      if (!isAgentId(agent))
        problems.push(`"agents.${agent}" is not one of ${AGENT_IDS.join(', ')}`)
    }
    for (const [name, { agent }] of Object.entries(settings.launchers)) {
      const isDescribed =
        Object.hasOwn(settings.customAgents, agent) || unusable.has(`customAgents.${agent}`)
      if (!isAgentId(agent) && !isDescribed)
        problems.push(
          `"launchers.${name}.agent": "${agent}" is not one of ${AGENT_IDS.join(', ')}, or in "customAgents"`,
        )
    }
    if (settings.version > SETTINGS_VERSION)
      problems.push('it is from a newer Reprise, so some settings may not apply')
    if (unusable.size > 0) settings.unusable = Object.fromEntries(unusable)
    return { settings, problems }
  }

  private readSetting(name: Name, node: Node): unknown {
    if (MAPS.includes(name) && node.type === 'object') return this.readMap(name, node)
    if (LISTS.includes(name) && node.type === 'array') {
      return (node.children ?? []).flatMap((item, index) => {
        const read = this.check(name, item, [getNodeValue(item)], index)
        return 'value' in read ? read.value : []
      })
    }
    const read = this.check(name, node, getNodeValue(node))
    if ('value' in read) return read.value
    this.markMissing(`${name}.`, read.problem)
    return this.last.settings[name]
  }

  private readMap(name: Name, map: Node): Entries {
    const before = this.last.settings[name] as Entries
    const entries: Entries = this.damage ? { ...before } : {}
    for (const [key, node] of this.propertiesOf(map, `${name}.`)) {
      const read = this.check(name, node, { [key]: getNodeValue(node) })
      if ('value' in read) Object.assign(entries, read.value)
      else if (LAUNCH_MAPS.some((one) => one === name))
        this.unusable.set(`${name}.${key}`, read.problem)
      else if (Object.hasOwn(before, key)) entries[key] = before[key]
    }
    return entries
  }

  /**
   * Checks a setting, or a map or list that holds only the entry in `node`.
   * @param index the entry's place in its list
   */
  private check(
    name: Name,
    node: Node,
    value: unknown,
    index?: number,
  ): { value: unknown } | { problem: string } {
    // The parser makes a value even of text that is cut short, such as half a command.
    const isBroken = this.errors.some(
      ({ offset }) => offset >= node.offset && offset <= node.offset + node.length,
    )
    if (isBroken && this.damage) return { problem: this.damage }
    const parsed: z.ZodSafeParseResult<unknown> = settingsSchema.shape[name].safeParse(value)
    if (parsed.success) return { value: parsed.data }
    const { path = [], message } = parsed.error.issues[0] ?? {}
    const within = index === undefined ? path : [index, ...path.slice(1)]
    const problem = `"${[name, ...within].join('.')}": ${message}`
    this.problems.push(problem)
    return { problem }
  }

  /** Of two with the same name, the later one counts, as it does in JSON. */
  private propertiesOf(object: Node, prefix: string): Map<string, Node> {
    const properties = new Map<string, Node>()
    for (const { children: [key, value] = [] } of object.children ?? []) {
      if (!key || !value) continue
      if (properties.has(key.value)) this.problems.push(givenTwice(prefix + key.value))
      properties.set(key.value, value)
    }
    return properties
  }

  /** Entries under `prefix` that the file had before, and that could not be read now. */
  private markMissing(prefix: string, problem: string): void {
    const present = launchEntriesOf(this.settings)
    for (const path of this.last.launchEntries) {
      const isMissing = !present.includes(path) && !this.unusable.has(path)
      if (isMissing && path.startsWith(prefix)) this.unusable.set(path, problem)
    }
  }
}

/** A bad entry keeps its last good value. One that starts an agent goes into `unusable` instead. */
export function parseSettings(text: string, last = NOTHING_REMEMBERED): SettingsReading {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const damage = errors[0] ? syntaxProblem(text, errors[0]) : null
  if (root && root.type !== 'object')
    return unreadableSettings('it must hold one object: { … }', last)
  const reader = new Reader(errors, damage, last)
  if (root) reader.readFile(root)
  return reader.finish()
}
