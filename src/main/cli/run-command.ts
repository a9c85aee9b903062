// Runs the `reprise` command. Exit status: 0 done, 1 failed or not ready, 2 wrong usage.
import { Command, CommanderError } from 'commander'
import { addExamples } from './examples'
import { moveLeadingOptions } from './leading-options'
import { closingText, failWithError, failWithUsage, useJsonErrors, writeUsageText } from './stderr'

export function programWith(verbs: ((program: Command) => void)[]): Command {
  const program = new Command('reprise')
    .description('A workspace for terminal coding agents, where every pane comes back.')
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .configureOutput({ writeErr: writeUsageText })
    .exitOverride()
  for (const add of verbs) add(program)
  addExamples(program)
  return program
}

async function parseAndRun(createProgram: () => Command): Promise<void> {
  const args = process.argv.slice(2)
  // A mistake in the arguments can stop Commander before it has come to `--json`.
  useJsonErrors(args.find((word) => word === '--json' || word === '--') === '--json')
  // SQLite's binary would crash there, with no message.
  if (Number(process.versions.napi) < 10) {
    throw new Error(`This bundle needs Node 22.14 or newer, not ${process.versions.node}.`)
  }
  await createProgram()
    .hook('preAction', (_program, verb) => useJsonErrors(Boolean(verb.opts().json)))
    .parseAsync(moveLeadingOptions(args), { from: 'user' })
}

function usageMessage({ code, message }: CommanderError): string {
  // Every verb takes `--json`, so only a group of verbs refuses it.
  const lacksVerb = code === 'commander.help' || message.includes("unknown option '--json'")
  const cause = lacksVerb ? 'give a verb, before its options' : message.replace(/^error: /, '')
  return `${cause}\nAdd --help for usage.`
}

export function runCommand(createProgram: () => Command): void {
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', () => process.exit())
  parseAndRun(createProgram)
    .catch((error: unknown) => {
      if (!(error instanceof CommanderError)) failWithError(error)
      else if (error.exitCode !== 0) failWithUsage(usageMessage(error))
    })
    .finally(() =>
      process.stdout.write('', () => process.stderr.write(closingText(), () => process.exit())),
    )
}
