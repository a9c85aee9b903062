// Installing the host over a real sshd.
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { extract } from 'tar'
import { PLATFORMS, readBundle } from '../../src/main/remote/install/bundle'
import { filesUnder, writeFile, writeScript } from '../support/files'
import { type Connected, test } from '../support/link-client'
import { BOTH_REMOTES, expect } from '../support/remote'
import { checkout, node22, runProgram } from '../support/reprise'
import { quote } from '../support/ssh/account'
import { NODE_FOLDER, NODE_LIBRARIES, startNodeMirror } from '../support/ssh/node-mirror'
import type { RemoteMachine } from '../support/ssh/remote-machine'

const { unfitNode } = JSON.parse(readFileSync(join(checkout, 'out/test-tools.json'), 'utf8'))

const ROOT = '.local/share/reprise'
const BUNDLES = `bundles/${process.platform}-${process.arch}`
const PART_OF_A_BUNDLE = 500_000

async function list(remote: RemoteMachine, folder: string): Promise<string[]> {
  return (await remote.run(`ls -A ${ROOT}/${folder}`)).stdout.split('\n').filter(Boolean)
}

function addLine(remote: RemoteMachine, file: string, line: string): void {
  appendFileSync(join(remote.machine.home, file), `${line}\n`)
  remote.own()
}

/** A copy, since another user may not be able to read the tests' own. */
function putUnfitNodeFirst(remote: RemoteMachine): void {
  cpSync(realpathSync(unfitNode), join(remote.machine.home, 'unfit/node'))
  addLine(remote, '.bashrc', 'PATH=~/unfit:$PATH')
}

async function stopHost(remote: RemoteMachine, { link }: Connected): Promise<void> {
  const libraries = `LD_LIBRARY_PATH=${quote(NODE_LIBRARIES)}`
  expect(await remote.run(`${libraries} ${ROOT}/reprise host stop`)).toMatchObject({ status: 0 })
  await link.ended
}

const programOf = ({ pid }: Connected) => readlinkSync(`/proc/${pid}/exe`)

test("a Node that only a login finds is used before Node 22.13, and an older client's build replaces nothing", async ({
  client,
  makeRemote,
}) => {
  const remote = await makeRemote({ node: false })
  putUnfitNodeFirst(remote)
  addLine(remote, '.profile', `PATH=${quote(dirname(node22))}:$PATH`)
  const runningVersion = ({ pid }: Connected) =>
    /\/([\d.]+)-[^/]+\/reprise\.cjs/.exec(readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.[1]

  const first = await client.connect(remote, { bundleDir: client.otherBuild('0.10.0') })
  expect(client.progress.map(({ label }) => label).join()).toMatch(
    /^(Signing in,)+Checking the remote,(Uploading Reprise,){2,}Starting the host$/,
  )
  expect(programOf(first)).toBe(realpathSync(node22))
  await stopHost(remote, first)

  const older = await client.connect(remote, { bundleDir: client.otherBuild('0.9.0') })
  expect(client.uploads).toEqual([])
  expect(runningVersion(older)).toBe('0.10.0')

  const newer = await client.connect(remote, { bundleDir: client.otherBuild('0.11.0') })
  expect(client.uploads).toEqual(['Uploading Reprise'])
  expect(newer.pid).toBe(older.pid)
})

for (const where of BOTH_REMOTES) {
  test(`a remote with only Node 22.13 gets the build from the mirror, unless its checksum is wrong${where}`, async ({
    client,
    makeRemote,
  }) => {
    const remote = await makeRemote({ node: false })
    putUnfitNodeFirst(remote)
    addLine(remote, '.bashrc', `export LD_LIBRARY_PATH=${quote(NODE_LIBRARIES)}`)
    const mirror = await startNodeMirror(client.folder)

    expect(await client.fail(remote, { nodeMirror: `${mirror.url}/empty` })).toMatch(
      /^lasting: .*SHASUMS256.txt could not be fetched: status 404\. Check the nodeMirror setting/,
    )
    expect(await client.fail(remote, { nodeMirror: `${mirror.url}/tampered` })).toMatch(
      /^lasting: .* does not match its checksum/,
    )
    expect(client.uploads).toEqual([])
    expect(readdirSync(client.folder)).not.toContain('cache')

    const first = await client.connect(remote, { nodeMirror: `${mirror.url}/good/` })
    expect(client.progress).toContainEqual({ label: 'Downloading Node', fraction: 1 })
    expect(client.uploads).toEqual(['Uploading Node', 'Uploading Reprise'])
    expect(programOf(first)).toBe(join(remote.machine.home, ROOT, 'node', NODE_FOLDER, 'bin/node'))

    mirror.close()
    await client.connect(remote)
    expect(client.uploads).toEqual([])

    await stopHost(remote, first)
    await remote.run(`rm -r ${ROOT}/node`)
    await client.connect(remote)
    expect(client.uploads).toEqual(['Uploading Node'])
    expect(client.progress.map(({ label }) => label)).not.toContain('Downloading Node')
  })
}

test('an install that loses its link or its power leaves nothing, and two at once make one host @long', async ({
  client,
  remote,
}) => {
  const startInstall = async () => {
    let showsProgress = false
    const outcome = client
      .connect(remote, {
        progress({ fraction }) {
          showsProgress ||= fraction !== null && fraction > 0 && fraction < 1
        },
      })
      .catch((error) => error)
    await expect.poll(() => showsProgress, { intervals: [50] }).toBe(true)
    return { outcome }
  }

  remote.link.holdUploadsAfter(PART_OF_A_BUNDLE)
  const cut = await startInstall()
  await remote.link.cut()
  expect(await cut.outcome).toMatchObject({ kind: 'passing' })
  await expect.poll(() => list(remote, 'staging')).toEqual([])
  await remote.link.restore()

  remote.link.holdUploadsAfter(PART_OF_A_BUNDLE)
  const unplugged = await startInstall()
  await remote.powerOff()
  await remote.link.cut()
  expect(await unplugged.outcome).toMatchObject({ kind: 'passing' })
  const [leftover, ...more] = await list(remote, 'staging')
  expect(more).toEqual([])
  // A real power cut leaves no zombie of the installer, which would pass for one at work.
  await expect.poll(() => existsSync(`/proc/${leftover.split('.').at(-1)}`)).toBe(false)
  expect(await list(remote, BUNDLES)).toEqual([])
  await remote.powerOn()
  await remote.link.restore()

  remote.link.holdUploadsAfter(PART_OF_A_BUNDLE)
  const both = await Promise.all([startInstall(), startInstall()])
  await remote.link.restore()
  const [one, other] = await Promise.all(both.map(({ outcome }) => outcome))
  expect(one).toMatchObject({ pid: expect.any(Number) })
  expect(other).toMatchObject({ pid: one.pid })
  expect(await list(remote, BUNDLES)).toHaveLength(1)
  expect(await list(remote, 'staging')).toEqual([])
})

test('an unsupported system is named, and nothing is written there', async ({ client, remote }) => {
  writeScript(join(remote.machine.home, 'fake/uname'), 'echo FreeBSD amd64')
  addLine(remote, '.bashrc', 'PATH=~/fake:$PATH')
  expect(await client.fail(remote)).toMatch(
    /^lasting: The remote is FreeBSD amd64, which is not supported\./,
  )
  expect(await remote.run(`test -e ${ROOT}`)).toMatchObject({ status: 1 })
})

for (const [program, script, refusal] of [
  ['getconf', 'echo glibc 2.31', 'has glibc 2.31, and the host needs 2.34 or newer. Ubuntu 22.04'],
  ['ldconfig', 'echo "libstdc++.so.6 (libc6) => $0"', 'has no libstdc++ with GLIBCXX_3.4.29'],
  ['ldd', 'echo musl libc >&2; exit 1', 'with musl, which is not supported'],
]) {
  test(`a remote whose ${program} shows unfit libraries is refused before any upload`, async ({
    client,
    makeRemote,
  }) => {
    const remote = await makeRemote({ node: false })
    writeScript(join(remote.machine.home, 'fake', program), script)
    addLine(remote, '.bashrc', 'PATH=~/fake:$PATH')
    const failure = await client.fail(remote)
    expect(failure).toMatch(/^lasting: The remote /)
    expect(failure).toContain(refusal)
    expect(client.uploads).toEqual([])
    expect(await remote.run(`test -e ${ROOT}`)).toMatchObject({ status: 1 })
  })
}

test("the installer asks for exactly the libraries that the bundle's modules need", () => {
  const script = readFileSync(join(checkout, 'resources/host/remote/machine.sh'), 'utf8')
  const modules = filesUnder(join(checkout, 'out/host/node_modules'))
    .filter((path) => /prebuilds\/linux-(x64|arm64)/.test(path))
    .map((path) => readFileSync(path, 'latin1'))
  const newest = (version: RegExp) =>
    Math.max(...modules.flatMap((text) => [...text.matchAll(version)].map(([, n]) => Number(n))))
  expect(modules).toHaveLength(4)
  expect(script).toContain(`rp_glibc_minor=${newest(/\0GLIBC_2\.(\d+)/g)}\n`)
  expect(script).toContain(`rp_libstdcxx=GLIBCXX_3.4.${newest(/\0GLIBCXX_3\.4\.(\d+)/g)}\n`)
})

test('the command, started by Node 22.13, runs its host on another runtime', async ({
  reprise,
}) => {
  const { stdout } = await runProgram([unfitNode, '--version'], {})
  expect(stdout).toBe('v22.13.1\n')
  reprise.command = [unfitNode, join(checkout, 'bin/reprise.mjs')]
  const pid = await reprise.start()
  expect(readlinkSync(`/proc/${pid}/exe`)).not.toBe(realpathSync(unfitNode))
  await reprise.open()
  expect(await reprise.json('check')).toMatchObject({ ready: true })
})

test('a full disk is named, and keeps nobody from a running host @privileged', async ({
  client,
  makeRemote,
}) => {
  const remote = await makeRemote({ homeBytes: 32 * 2 ** 20 })
  const leaveFree = (kibibytes: number) =>
    remote.run(`cat /dev/zero >.local/filler; truncate -s -${kibibytes}K .local/filler`)
  // Too little for the upload, and then too little to unpack it.
  for (const kibibytes of [100, 8000]) {
    await leaveFree(kibibytes)
    expect(await client.fail(remote)).toMatch(/^lasting: .* its disk is full\. Free some space/)
    await expect.poll(() => list(remote, 'staging')).toEqual([])
    expect(await list(remote, BUNDLES)).toEqual([])
  }

  await remote.run('rm .local/filler')
  const first = await client.connect(remote)
  await first.close()
  await leaveFree(0)
  expect((await client.connect(remote)).pid).toBe(first.pid)
})

test('machines that share a home share the bundle, and have their own hosts and panes @privileged', async ({
  client,
  remote,
  makeRemote,
}) => {
  const neighbour = await makeRemote({ home: remote.machine.home })
  const panesOf = async ({ host }: Connected) =>
    Object.keys((await host.call('state.get', {})).panes)

  const here = await client.connect(remote)
  const { id } = await here.host.call('pane.create', { id: 'p_here', cwd: remote.machine.project })
  const there = await client.connect(neighbour)

  expect(client.uploads).toEqual([])
  expect(there.pid).not.toBe(here.pid)
  expect([await panesOf(here), await panesOf(there)]).toEqual([[id], []])
  expect(readdirSync(join(remote.machine.home, '.local/state/reprise/machines'))).toEqual([
    expect.stringMatching(/^devbox-/),
    expect.stringMatching(/^otherbox-/),
  ])
})

/** By its header, whatever its name says. Null for a file that is no program. */
function builtFor(bytes: Buffer): string | null {
  const magic = bytes.toString('hex', 0, 4)
  if (magic === '7f454c46') return `linux-${{ 62: 'x64', 183: 'arm64' }[bytes[18]]}`
  if (magic === 'cffaedfe') return `darwin-${{ 7: 'x64', 12: 'arm64' }[bytes[4]]}`
  return magic.startsWith('4d5a') ? 'win32' : null
}

test("each platform's bundle has its own native programs, and no others @long", async ({
  client,
}) => {
  for (const platform of PLATFORMS) {
    const { pack } = await readBundle(join(checkout, 'out/host'), platform)
    const file = writeFile(join(client.folder, platform, 'bundle.tgz'), await pack())
    const folder = dirname(file)
    await extract({ file, cwd: folder })
    const programs = filesUnder(folder)
      .map((path) => [relative(folder, path), builtFor(readFileSync(path))])
      .filter(([, target]) => target)
    const pty = `node_modules/node-pty/prebuilds/${platform}`
    expect(Object.fromEntries(programs)).toEqual({
      [`node_modules/better-sqlite3/prebuilds/${platform}.node`]: platform,
      [`${pty}/pty.node`]: platform,
      [`node_modules/koffi/build/koffi/${platform.replace('-', '_')}/koffi.node`]: platform,
      ...(platform.startsWith('darwin') && { [`${pty}/spawn-helper`]: platform }),
    })
  }
})
