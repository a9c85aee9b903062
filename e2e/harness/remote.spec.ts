// What the other tests take a remote to be.
import { userInfo } from 'node:os'
import { expect, test } from '../support/remote'
import { runProgram } from '../support/run-program'
import type { RemoteMachine } from '../support/ssh/remote-machine'

async function linesOverSsh(remote: RemoteMachine, script: string): Promise<string[]> {
  const words = ['ssh', ...remote.sshArgs, remote.destination, script]
  const { status, stdout, stderr } = await runProgram(words, { env: { PATH: '/usr/bin:/bin' } })
  expect(status, stderr).toBe(0)
  return stdout.trim().split('\n')
}

test("a session has the scratch home and the chosen shell, whatever the real account's are", async ({
  makeRemote,
}) => {
  const remote = await makeRemote({ shell: 'zsh' })
  const { home } = remote.machine
  expect(await linesOverSsh(remote, 'id -u; pwd; echo $HOME; echo $ZSH_NAME')).toEqual([
    `${userInfo().uid}`,
    home,
    home,
    'zsh',
  ])
})

test("a private remote is another machine, whose user cannot read this one's files @privileged", async ({
  machine,
  remote,
}) => {
  const script = `id -u; hostname; ls ${machine.home} 2>&1; echo done`
  expect(await linesOverSsh(remote, script)).toEqual([
    `${remote.uid}`,
    'devbox',
    expect.stringContaining('Permission denied'),
    'done',
  ])
  expect(remote.uid).not.toBe(userInfo().uid)
})
