// What to do with a record, given the facts. Pure: restore, retry and check all decide here.

import { basename } from 'node:path'
import type { BlockedReason } from '../../../shared/protocol/pane'
import { repositoryOfTask } from '../../../shared/protocol/task-folders'
import type {
  AgentDescriptor,
  CommandParts,
  Invocation,
  ResumeRequest,
  SessionLookup,
  SessionRef,
} from '../../agents/descriptor'
import { fingerprint, SECRET_MASK } from '../../base/secrets'
import { cleanTitle } from '../../base/titles'
import type { Repair } from '../agent-stores/copies'
import { applyDifference } from '../environment/variables'
import type { Intent } from '../launch/intent'
import type { Launch, PaneRecord, Session } from '../store/records'
import type { StoredTurn } from '../store/turns'
import { type LostPath, pathRefusal, pathWarnings } from './named-paths'
import { needsRepair, type TurnFacts, turnWarnings } from './turn-facts'

export interface AgentFacts {
  descriptor: AgentDescriptor
  intent: Intent
  programFound: boolean
  /** Null when the record has no session. */
  lookup: SessionLookup | null
  /** The session that a launch would open, unless it is known to be missing. */
  session: SessionRef | null
  /** How the store stands to Reprise's copy and the pane's ledger. Absent when that was not asked. */
  turns?: TurnFacts
  /** Nothing will be started, so warnings say what would happen. */
  isForecast?: boolean
  /** The store was never seen to hold any of the session's turns. */
  isUnsaved?: boolean
  /** What has the session open now, worded to follow "open in". */
  holder: string | null
  keepPermissionBypass: boolean
  /** The agent's own arguments and variables for `resumeRequestOf`. */
  command: CommandParts
  lostPaths?: LostPath[]
}

export interface Facts {
  folderProblem: string | null
  /** Null for a shell, and for an agent that this build does not know. */
  agent: AgentFacts | null
  /** Set when `agent` is null because its entry in the settings is wrong. */
  badDefinition?: string
  /** The user chose "Resume anyway". */
  force: boolean
  /** For a pane with no agent: the plan is for a restore that is still to come. */
  isForecast?: boolean
}

export interface LaunchPlan {
  kind: 'launch'
  descriptor: AgentDescriptor
  invocation: Invocation
  /** The conversation's tip; null when the agent starts anew. */
  session: Session | null
  /** Set when the store first needs something from Reprise's copy. */
  putBack?: Repair
  /** The ledger's turns that the resumed conversation will lack. */
  missing: StoredTurn[]
  warnings: string[]
}

interface BlockedPlan {
  kind: 'blocked'
  reason: BlockedReason
  message: string
  /** What would have been started. */
  argv: string[] | null
}

export type Plan = { kind: 'shell' } | LaunchPlan | BlockedPlan

type Refusal = [BlockedReason, string]

export function argvOf({ container, program, args }: Invocation): string[] {
  return [...(container?.prefix ?? []), ...program, ...args]
}

/** Leaves out masked arguments, with their flags, and says which flags those were. */
function dropMasked(args: string[]): { args: string[]; flags: string[] } {
  const kept: string[] = []
  const flags: string[] = []
  for (const [index, word] of args.entries()) {
    if (!word.includes(SECRET_MASK)) {
      kept.push(word)
    } else if (word.startsWith('-')) {
      flags.push(word.split('=')[0] ?? word)
    } else {
      flags.push(kept.findLast((before) => before.startsWith('-')) ?? 'an argument')
      // A flag with further values stays, or those would be read as a prompt.
      if (kept.at(-1)?.startsWith('-') && (args[index + 1] ?? '-').startsWith('-')) kept.pop()
    }
  }
  return { args: kept, flags }
}

/** The conversation to resume: its tip in the store, or else as recorded. Null starts a new one. */
function sessionToOpen(record: PaneRecord, lookup: SessionLookup | null): Session | null {
  const tip = lookup?.kind === 'found' &&
    record.session && {
      ...record.session,
      ...lookup.session,
      hadTurn: true,
      title: cleanTitle(lookup.title) ?? record.session.title,
    }
  return tip || (record.session?.hadTurn ? record.session : null)
}

/** What the agent is asked to turn into `AgentFacts.command`. */
export function resumeRequestOf(
  record: PaneRecord,
  facts: Omit<AgentFacts, 'command'>,
): ResumeRequest {
  const { intent, lookup, keepPermissionBypass } = facts
  const isStricter = record.session?.bypassesPermissions === false
  const keepBypass = keepPermissionBypass && !intent.bypassWithdrawn && !isStricter
  return { ...intent.invocation, session: sessionToOpen(record, lookup), keepBypass }
}

function rewrite(
  record: PaneRecord,
  launch: Launch,
  facts: AgentFacts,
): { invocation: Invocation; warnings: string[]; maskedFlags: string[] } {
  const { descriptor, intent, command } = facts
  const { invocation } = intent
  const { keepBypass } = resumeRequestOf(record, facts)
  const isStricter = record.session?.bypassesPermissions === false
  const parts: CommandParts =
    launch.kind === 'service' ? { args: invocation.args, env: {} } : command
  const { args, flags } = dropMasked(parts.args)
  const unset = Object.fromEntries((parts.unset ?? []).map((name) => [name, null]))
  const env = applyDifference(invocation.env, { ...unset, ...parts.env })

  const warnings = (parts.dropped ?? []).map(
    (flag) => `${flag} is left out: Reprise cannot tell its value from a prompt.`,
  )
  warnings.push(...(parts.warnings ?? []))
  const bypass = !keepBypass && descriptor.bypassFlag(invocation.args)
  if (bypass) {
    const why = isStricter ? 'you last chose a stricter mode' : 'your settings have turned it off'
    warnings.push(`${bypass} is left out: ${why}.`)
  }
  return { invocation: { ...invocation, args, env }, warnings, maskedFlags: flags }
}

/** The names of the secrets that the launch had and this environment lacks, or has another of. */
function missingSecrets(launch: Launch, env: Invocation['env']): string[] {
  return launch.secrets.flatMap(({ name, fingerprint: expected }) => {
    const value = env[name]
    return value && (!expected || fingerprint(launch.id, value) === expected) ? [] : name
  })
}

function folderRefusal(folder: string, problem: string): string {
  const repository = repositoryOfTask(folder)
  const wayOn = repository
    ? ` It was a task's worktree. You can go on in its repository, ${repository}.`
    : ''
  return `${folder} ${problem}.${wayOn}`
}

function sessionRefusal(record: PaneRecord, launch: Launch, facts: AgentFacts): Refusal | null {
  const { descriptor, lookup, holder } = facts
  const which = `${descriptor.name} session ${record.session?.id}`
  if (!record.session && launch.unhooked) {
    return ['not-resumable', `No session was recorded for this pane. ${launch.unhooked}`]
  }
  if (lookup?.kind === 'unreadable') {
    return ['session-missing', `${which} could not be looked up: ${lookup.cause}`]
  }
  if (lookup?.kind === 'missing' && record.session?.hadTurn) {
    const fix = facts.isUnsaved
      ? 'It had only just begun, and may never have been saved. Start fresh, and send its prompt again.'
      : 'Put it back and retry. If you deleted it in Reprise, "reprise sessions undelete" does that.'
    return ['session-missing', `${which} is not in ${lookup.searched}. ${fix}`]
  }
  return holder ? ['in-use', `${which} is open in ${holder}. Quit it there and retry.`] : null
}

function planAgent(record: PaneRecord, launch: Launch, facts: Facts, agent: AgentFacts): Plan {
  const { descriptor, intent, lookup } = agent
  const { name, id } = descriptor
  const session = sessionToOpen(record, lookup)
  const { invocation, warnings, maskedFlags } = rewrite(record, launch, agent)
  const blocked = (reason: BlockedReason, message: string): BlockedPlan => ({
    kind: 'blocked',
    reason,
    message,
    argv: argvOf(invocation),
  })

  // Start fresh clears `launch.unhooked`, which skips this refusal.
  if (descriptor.notResumable && launch.unhooked)
    return { ...blocked('not-resumable', descriptor.notResumable), argv: null }
  if (record.movedTo && !facts.force) {
    const message = `This conversation is on ${record.movedTo} now, and may have gone on there. To resume this copy starts a second line of it.`
    return blocked('in-use', message)
  }
  if (facts.folderProblem)
    return blocked('cwd-missing', folderRefusal(launch.cwd, facts.folderProblem))
  if (intent.settingsProblem) return blocked('settings-invalid', intent.settingsProblem)
  if (intent.unknownWrapper) {
    const wrapper = basename(intent.unknownWrapper)
    const message =
      `${name} was started through ${wrapper}, which Reprise cannot run again on a guess. If it ` +
      `passes its arguments on, add "wrappers": {"${wrapper}": "${id}"} to the settings.`
    if (!facts.force) return blocked('unknown-wrapper', message)
    if (launch.wrapper) warnings.push(`${wrapper} could not be kept: ${name} runs without it.`)
  }
  if (!agent.programFound) {
    const fix = `Install it, or set "agents.${id}.command" in the settings.`
    return blocked('agent-missing', `"${argvOf(invocation)[0]}" was not found. ${fix}`)
  }
  const refusal = sessionRefusal(record, launch, agent)
  if (refusal) return blocked(...refusal)

  const variables = missingSecrets(launch, invocation.env)
  const credentials = [
    ...variables.filter((variable) => descriptor.variables.credentials.includes(variable)),
    ...(launch.credentialInArguments ? maskedFlags : []),
  ]
  if (credentials.length > 0 && !facts.force && !intent.wrapped) {
    const message =
      `${name} ran with a secret that a new login lacks (${credentials.join(', ')}), so it could ` +
      "start under another account. Set it in your shell's profile or the folder's .envrc."
    return blocked('secret-missing', message)
  }
  const { lostPaths = [] } = agent
  const lacksPath = !facts.force && pathRefusal(name, lostPaths)
  if (lacksPath) return blocked('path-missing', lacksPath)
  warnings.push(...pathWarnings(name, lostPaths))
  for (const secret of [...variables, ...maskedFlags]) {
    warnings.push(`${secret} looked secret, so it was not stored, and a new login lacks it.`)
  }
  const lost = record.untracked?.name
  if (lost)
    warnings.push(
      `${lost} also had another conversation here, which Reprise could not follow. Look for it in History.`,
    )
  if (session && lookup?.kind === 'unchecked')
    warnings.push(`Reprise cannot look into ${name}'s store to see that the session is there.`)
  if (lookup?.kind === 'found' && lookup.doubt) warnings.push(lookup.doubt)
  if (session && launch.unhooked)
    warnings.push(
      `${name} last ran without hooks, so a later conversation may have been missed. Look in History.`,
    )
  const { turns } = agent
  if (turns) warnings.push(...turnWarnings(name, turns, agent.isForecast))
  const putBack = turns && needsRepair(turns) ? { ...turns.key, isGone: turns.isGone } : undefined
  const missing = turns?.missing ?? []
  return { kind: 'launch', descriptor, invocation, session, putBack, missing, warnings }
}

export function plan(record: PaneRecord, facts: Facts): Plan {
  const { launch, untracked } = record
  if (launch && facts.agent) return planAgent(record, launch, facts, facts.agent)
  const blocked = (...[reason, message]: Refusal): Plan => ({
    kind: 'blocked',
    reason,
    message,
    argv: null,
  })
  if (facts.badDefinition) return blocked('settings-invalid', facts.badDefinition)
  if (launch) {
    return blocked(
      'not-resumable',
      `Reprise does not know "${launch.agent}". Update it, or describe that agent under "customAgents" in the settings.`,
    )
  }
  if (untracked) {
    const { name, reason, fix } = untracked
    const lost = `${name} ran here, and Reprise could not follow it. History may have the conversation.`
    return blocked(reason, facts.isForecast ? fix : `${lost} The warning was: ${fix}`)
  }
  if (facts.folderProblem)
    return blocked('cwd-missing', folderRefusal(record.cwd, facts.folderProblem))
  return { kind: 'shell' }
}
