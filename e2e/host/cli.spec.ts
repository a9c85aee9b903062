// The command's contract: verbs, JSON and exit statuses.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeAtOnce, writeFile } from '../support/files'
import { processTable } from '../support/processes'
import { checkout, expect, test } from '../support/reprise'

test("the package's command runs on the system's Node, and drives a pane", async ({
  machine,
  reprise,
}) => {
  const { bin } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))
  reprise.command = [process.execPath, join(checkout, bin.reprise)]
  Object.assign(reprise.env, { CLAUDECODE: '1', TMUX: '/outer', KEPT: 'yes' })
  const stopped = await reprise.cli('host', 'status', '--json')
  expect(JSON.parse(stopped.stdout)).toEqual({
    running: false,
    pid: null,
    version: null,
    capabilities: [],
  })
  expect(await reprise.cli('pane', 'list')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('reprise host start'),
  })

  const starts = await Promise.all([reprise.start(), reprise.start(), reprise.start()])
  expect(new Set(starts).size).toBe(1)
  expect(await reprise.json('host', 'status')).toMatchObject({
    running: true,
    pid: starts[0],
    capabilities: expect.arrayContaining(
      ['hermes', 'claude', 'codex', 'kiro', 'kimi', 'dsh'].map(
        (agent) => `agent-session.${agent}-resume.v1`,
      ),
    ),
  })

  const pane = await reprise.json('pane', 'new', '--name', 'work')
  expect(pane).toMatchObject({
    id: expect.stringMatching(/^p_\w{13}$/),
    host: 'local',
    cwd: machine.project,
    pid: expect.any(Number),
    agent: null,
    sessionId: null,
    status: 'shell',
    restore: { state: 'live', reason: null },
  })
  await reprise.json(
    'pane',
    'send',
    'work',
    'echo "[$KEPT|$CLAUDECODE|$TMUX|$ELECTRON_RUN_AS_NODE] é漢"',
    '--enter',
  )
  await reprise.json('pane', 'wait', pane.id, '--text', '[yes|||] é漢')
  expect(
    (await reprise.cli('pane', 'read', 'work', '--lines', '1')).stdout.trim().split('\n'),
  ).toHaveLength(1)

  const program = await reprise.json(
    'pane',
    'new',
    '--',
    'sh',
    '-c',
    'seq 3000; echo "$0"',
    '$(last) --json',
  )
  await reprise.json('pane', 'wait', program.id, '--text', '3000\n$(last) --json')
  await reprise.json('pane', 'close', program.id)
  expect((await reprise.json('pane', 'list')).map(({ id }) => id)).toEqual([pane.id])

  // A sweep of /tmp does not put the host out of reach.
  removeAtOnce(reprise.paths.runtime)
  expect(await reprise.start()).toBe(starts[0])
  await reprise.json('host', 'stop')
  expect(await processTable.get(pane.pid)).toBe(null)
})

test('bad input names its cause: status 2 for usage, 1 for failure', async ({ reprise }) => {
  await reprise.start()
  await reprise.open(undefined, { name: 'twin' })
  const pane = await reprise.open()
  const cases: [string[], number, string][] = [
    [['pane', 'explode'], 2, 'unknown command'],
    [['pnae'], 2, 'neither a command nor a folder'],
    [['pane', 'wait', pane], 2, '--text'],
    [['pane', 'wait', pane, '--status', 'bored'], 2, 'working, waiting'],
    [['pane', 'read', pane, '--lines', 'many'], 2, 'whole number'],
    [['host', 'stop', '--timeout', '-1'], 2, 'seconds'],
    [['hooks', 'install', 'clippy'], 2, 'hermes, claude, codex'],
    [['pane', 'read', 'nobody'], 1, 'no pane "nobody"'],
    [['pane', 'new', '--name', 'twin'], 1, 'is taken'],
    [['pane', 'new', '--cwd', '/no/such/place'], 1, '/no/such/place does not exist'],
    [['pane', 'new', '--', 'no-such-program'], 1, '"no-such-program" was not found'],
    [['pane', 'sleep', pane], 1, 'no conversation'],
    [['pane', 'list', '--host', 'mars'], 1, 'no host "mars"'],
    [['pane', 'wait', pane, '--text', 'never', '--timeout', '0.2'], 1, 'did not show "never"'],
    [['./no/such/place'], 1, 'does not exist'],
    [['.'], 1, 'no display'],
  ]
  for (const [args, status, cause] of cases) {
    expect(await reprise.cli(...args), args.join(' ')).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  }
  const underJson: [string[], number, string, string][] = [
    [['pane'], 2, 'usage', 'give a verb'],
    [['pane', 'read', pane, '--lines', 'many'], 2, 'usage', 'whole number'],
    [['pane', 'read', 'nobody'], 1, 'not-found', 'no pane "nobody"'],
    [['pane', 'prompt', pane, 'hello'], 1, 'failed', 'No agent is running'],
    [['pane', 'prompt', pane, '--file', '/dev/zero'], 1, 'invalid', 'past the limit of 100,000'],
  ]
  for (const [args, status, code, cause] of underJson) {
    const { stderr, ...rest } = await reprise.cli(...args, '--json')
    expect({ ...rest, ...JSON.parse(stderr) }, args.join(' ')).toEqual({
      status,
      stdout: '',
      error: { code, message: expect.stringContaining(cause) },
    })
  }
  expect(await reprise.json('pane', 'list')).toHaveLength(2)
})

test('doctor and hooks work with no host, and doctor gives each fix @long', async ({ reprise }) => {
  writeFile(
    reprise.paths.settingsFile,
    '\uFEFF// mine\r\n{"restore": "never", "agents": {"codex": {"command": "sh -c codex"}},}',
  )
  const problems = async () => {
    const { status, stdout } = await reprise.cli('doctor', '--json')
    const found = JSON.parse(stdout).findings.filter(({ level }) => level === 'problem')
    expect(status).toBe(found.length > 0 ? 1 : 0)
    return found.map(({ fix }) => fix)
  }
  expect(await problems()).toEqual(
    [
      'reprise hooks install hermes',
      '"wrappers"',
      'install kimi',
      'install gemini',
      'install letta',
      'install grok',
      '"restore"',
    ].map((fix) => expect.stringContaining(fix)),
  )
  reprise.writeSettings({})
  expect(await reprise.json('hooks', 'install', 'hermes')).toMatchObject([
    { state: 'installed', stores: [{ installed: true }] },
  ])
  await reprise.json('hooks', 'install')
  expect(await problems()).toEqual([])
  await reprise.json('hooks', 'remove')
  const states = (await reprise.json('hooks', 'status')).map(({ state }) => state)
  expect(new Set(states)).toEqual(new Set(['not-installed', 'per-launch']))
})
