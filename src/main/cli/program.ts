import { Command } from 'commander'
import { VERSION } from '../machine/host/version'
import { addAdoptVerb } from './adopt-verb'
import { addAskVerb } from './ask-verb'
import { addAttachVerb } from './attach-verb'
import { addCompletionVerbs } from './completion'
import { addDoctorVerb } from './doctor'
import { addEventsVerb } from './events-verb'
import { addExamples } from './examples'
import { addHookVerbs } from './hook-verbs'
import { addHostVerbs } from './host-verbs'
import { addInboxVerb } from './inbox-verb'
import { addMcpVerb } from './mcp/verb'
import { addOpenVerb } from './open-window'
import { addPaneVerbs } from './pane-verbs'
import { addRemoteVerbs } from './remote-verbs'
import { addRestoreVerbs } from './restore-verbs'
import { addSelftestVerb } from './selftest/verb'
import { addSessionVerbs } from './session-verbs'
import { writeUsageText } from './stderr'
import { addTaskVerb } from './task-verbs'
import { addTrackVerb } from './track-verb'

/** The options that every verb takes may also come before it. */
export function moveLeadingOptions(args: string[]): string[] {
  let count = 0
  while (/^--(json|host(=.*)?)$/.test(args[count] ?? '')) count += args[count] === '--host' ? 2 : 1
  const rest = args.slice(count)
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length
  return rest.toSpliced(end, 0, ...args.slice(0, count))
}

export function createProgram(): Command {
  const program = new Command('reprise')
    .description('A workspace for terminal coding agents, where every pane comes back.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .configureOutput({ writeErr: writeUsageText })
    .exitOverride()
  for (const add of [
    addOpenVerb,
    addHostVerbs,
    addPaneVerbs,
    addInboxVerb,
    addEventsVerb,
    addAttachVerb,
    addRestoreVerbs,
    addTaskVerb,
    addSessionVerbs,
    addAskVerb,
    addAdoptVerb,
    addRemoteVerbs,
    addHookVerbs,
    addMcpVerb,
    addTrackVerb,
    addDoctorVerb,
    addSelftestVerb,
    addCompletionVerbs,
    addExamples,
  ]) {
    add(program)
  }
  return program
}
