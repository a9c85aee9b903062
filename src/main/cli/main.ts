// The `reprise` command. Exit status: 0 done, 1 failed or not ready, 2 wrong usage.
import { CommanderError } from 'commander'
import { messageOf } from '../../shared/protocol/messages'
import { createProgram, moveLeadingOptions } from './program'
import { warn } from './support'

async function main(): Promise<void> {
  // SQLite's binary would crash there, with no message.
  if (Number(process.versions.napi) < 10) {
    throw new Error(`This bundle needs Node 22.14 or newer, not ${process.versions.node}.`)
  }
  await createProgram().parseAsync(moveLeadingOptions(process.argv.slice(2)), { from: 'user' })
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
