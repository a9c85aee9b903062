// The `reprise` command. Exit status: 0 done, 1 failed or not ready, 2 wrong usage.
import { Command, CommanderError } from 'commander'
import { messageOf } from '../../shared/protocol'
import { VERSION } from '../host/version'
import { addAdoptVerb } from './adopt-verb'
import { addAskVerb } from './ask-verb'
import { addDoctorVerb } from './doctor'
import { addHookVerbs } from './hook-verbs'
import { addHostVerbs } from './host-verbs'
import { addOpenVerb } from './open-window'
import { addPaneVerbs } from './pane-verbs'
import { addRemoteVerbs } from './remote-verbs'
import { addRestoreVerbs } from './restore-verbs'
import { addSessionVerbs } from './session-verbs'
import { warn } from './support'
import { addTaskVerb } from './task-verbs'
import { addTrackVerb } from './track-verb'

/** The options that every verb takes may also come before it. */
function moveLeadingOptions(args: string[]): string[] {
  let count = 0
  while (/^--(json|host(=.*)?)$/.test(args[count] ?? '')) count += args[count] === '--host' ? 2 : 1
  const rest = args.slice(count)
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length
  return rest.toSpliced(end, 0, ...args.slice(0, count))
}

async function main(): Promise<void> {
  // SQLite's binary would crash there, with no message.
  if (Number.parseInt(process.versions.node, 10) < 22) {
    throw new Error(`This bundle needs Node 22 or newer, not ${process.versions.node}.`)
  }
  const program = new Command('reprise')
    .description('A workspace for terminal coding agents, where every pane comes back.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .exitOverride()
  for (const add of [
    addOpenVerb,
    addHostVerbs,
    addPaneVerbs,
    addRestoreVerbs,
    addTaskVerb,
    addSessionVerbs,
    addAskVerb,
    addAdoptVerb,
    addRemoteVerbs,
    addHookVerbs,
    addTrackVerb,
    addDoctorVerb,
  ]) {
    add(program)
  }
  await program.parseAsync(moveLeadingOptions(process.argv.slice(2)), { from: 'user' })
}

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on('error', () => process.exit())

main()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2
    } else {
      warn(messageOf(error))
      process.exitCode = 1
    }
  })
  .finally(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())))
