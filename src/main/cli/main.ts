// The `reprise` command. Exit status: 0 done, 1 failed or not ready, 2 wrong usage.
import { CommanderError } from 'commander'
import { createProgram, moveLeadingOptions } from './program'
import { closingText, failWithError, failWithUsage, useJsonErrors } from './stderr'

async function main(): Promise<void> {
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

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on('error', () => process.exit())

main()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) failWithError(error)
    else if (error.exitCode !== 0) failWithUsage(usageMessage(error))
  })
  .finally(() =>
    process.stdout.write('', () => process.stderr.write(closingText(), () => process.exit())),
  )
