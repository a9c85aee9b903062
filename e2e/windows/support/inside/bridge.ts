// Runs on Windows. Joins the host's pipe, reached as any client reaches it, to the test's port.
import { connect } from 'node:net'
import { statePaths } from '../../../../src/main/platform/paths'
import { system } from '../../../../src/main/platform/this-system'

void system.socket.connect(statePaths(process.env)).then((pipe) => {
  if (!pipe) throw new Error('No host is running.')
  const test = connect({ host: '127.0.0.1', port: Number(process.argv[2]), noDelay: true })
  pipe.pipe(test).pipe(pipe)
  for (const end of [pipe, test]) end.on('error', () => process.exit())
})
