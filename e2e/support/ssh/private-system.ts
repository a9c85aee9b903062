// What makes a remote a machine of its own: private mount and hostname namespaces, in which its
// user exists. Nothing here changes the real machine's accounts, files or permissions.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { processTable } from '../processes'
import { checkout, node22 } from '../reprise'
import { type Account, quote, runtimeParent } from './account'
import { type RemoteSystem, SYSTEM_ENV } from './system'

interface SystemOptions {
  folder: string
  account: Account
  hostname: string
  hasNode: boolean
  homeBytes?: number
  /** Another machine has the same user, and with it the real runtime folder. */
  sharesAccount: boolean
  /** The user's line in the shadow file has this hash. */
  passwordHash: string
  /** The contents of /etc/pam.d, by name. */
  pam: Record<string, string>
}

const command = (...words: string[]): string => words.map(quote).join(' ')

/** The installs that hold the agents, Node, and the Python that Hermes's environment links to. */
function toolFolders(): string[] {
  const { agentPath } = JSON.parse(readFileSync(join(checkout, 'out/test-tools.json'), 'utf8'))
  const bins: string[] = agentPath.split(':')
  const pythons = bins.map((bin) => join(bin, 'python')).filter((path) => existsSync(path))
  const programs = [node22, ...pythons].map((path) => dirname(realpathSync(path)))
  return [...new Set([...bins, ...programs].map((bin) => dirname(bin)))]
}

/** The highest folder on the way to `path` that other users cannot enter. */
function closedAncestor(path: string): string | null {
  const parent = dirname(path)
  if (parent === path) return null
  return closedAncestor(parent) ?? (statSync(parent).mode & 0o001 ? null : parent)
}

/** Covers each closed folder with one that holds only read-only views of the tools. */
function exposeTools(stage: string): string[] {
  const hidden = toolFolders().filter((folder) => closedAncestor(folder))
  const closed = new Set(hidden.flatMap((folder) => closedAncestor(folder) ?? []))
  return [
    command('mkdir', stage),
    command('mount', '-t', 'tmpfs', '-o', 'mode=755', 'tools', stage),
    ...hidden.flatMap((folder) => [
      command('mkdir', '-p', join(stage, folder)),
      command('mount', '--bind', '-o', 'ro', folder, join(stage, folder)),
    ]),
    ...[...closed].map((folder) => command('mount', '--rbind', join(stage, folder), folder)),
  ]
}

function replaceSystemFiles(options: SystemOptions): string[] {
  const { folder, hostname, passwordHash, pam } = options
  const { name, uid, machine } = options.account
  const machineId = randomBytes(16).toString('hex')
  const files: Record<string, string[]> = {
    '/etc/passwd': [
      'root:x:0:0::/root:/bin/sh',
      'sshd:x:100:65534::/run/sshd:/usr/sbin/nologin',
      'nobody:x:65534:65534::/nonexistent:/usr/sbin/nologin',
      `${name}:x:${uid}:${uid}::${machine.home}:${machine.env.SHELL}`,
    ],
    '/etc/group': ['root:x:0:', 'tty:x:5:', 'nogroup:x:65534:', `${name}:x:${uid}:`],
    '/etc/shadow': ['root:*:20000::::::', `${name}:${passwordHash}:20000::::::`],
    '/etc/hostname': [hostname],
    '/etc/hosts': [`127.0.0.1 localhost ${hostname}`],
    '/etc/machine-id': [machineId],
    '/var/lib/dbus/machine-id': [machineId],
  }
  mkdirSync(join(folder, 'pam.d'))
  for (const [service, rules] of Object.entries(pam)) {
    writeFileSync(join(folder, 'pam.d', service), rules)
  }
  const binds = Object.entries(files)
    .filter(([path]) => existsSync(path))
    .map(([path, lines]) => {
      const copy = join(folder, path.replaceAll('/', '_'))
      writeFileSync(copy, `${lines.join('\n')}\n`)
      return command('mount', '--bind', copy, path)
    })
  return [...binds, command('mount', '--bind', join(folder, 'pam.d'), '/etc/pam.d')]
}

/** The real machine may have a new Node in a system folder. */
function hideNewNodes(): string[] {
  const isNew = (node: string): boolean =>
    Number.parseInt(spawnSync(node, ['-v'], { encoding: 'utf8' }).stdout?.slice(1), 10) >= 22
  const nodes = ['/usr/local/bin/node', '/usr/bin/node']
  return nodes.filter(isNew).map((node) => command('mount', '--bind', '/dev/null', node))
}

function setUpScript(options: SystemOptions): string {
  const { uid, machine } = options.account
  const tmpfs = (path: string, settings: string): string[] => [
    command('mkdir', '-p', path),
    command('mount', '-t', 'tmpfs', '-o', settings, 'tmpfs', path),
  ]
  const usersOwn = `mode=700,uid=${uid},gid=${uid}`
  return [
    command('hostname', options.hostname),
    ...tmpfs('/run', 'mode=755'),
    'mkdir /run/sshd',
    // sshd records logins there.
    ...tmpfs('/var/log', 'mode=755'),
    ...(options.sharesAccount ? tmpfs(runtimeParent(uid), usersOwn) : []),
    ...(options.homeBytes
      ? tmpfs(join(machine.home, '.local'), `${usersOwn},size=${options.homeBytes}`)
      : []),
    ...(options.hasNode ? [] : hideNewNodes()),
    ...replaceSystemFiles(options),
    ...exposeTools(join(options.folder, 'tools')),
    'echo ready',
    // Holds the namespaces until the test closes its input, or dies.
    'exec cat',
  ].join('\n')
}

function hostnameNamespace(pid: number): string | null {
  try {
    return readlinkSync(`/proc/${pid}/ns/uts`)
  } catch {
    return null
  }
}

export async function createPrivateSystem(options: SystemOptions): Promise<RemoteSystem> {
  const { uid } = options.account
  const unshare = ['--mount', '--uts', '--propagation=private']
  const holder = spawn('unshare', [...unshare, 'sh', '-ec', setUpScript(options)], {
    env: SYSTEM_ENV,
    cwd: '/',
  })
  const closed = once(holder, 'close')
  let problem = ''
  holder.stderr.on('data', (text) => {
    problem += text
  })
  await Promise.race([once(holder.stdout, 'data'), closed])
  const namespace = holder.exitCode === null && holder.pid && hostnameNamespace(holder.pid)
  if (!namespace) throw new Error(`The remote machine's namespaces could not be made: ${problem}`)

  const enter = [`--target=${holder.pid}`, '--mount', '--uts']
  const emptyRuntime = ['find', runtimeParent(uid), '-mindepth', '1', '-delete']
  return {
    asSystem: ['nsenter', ...enter],
    asUser: ['nsenter', ...enter, `--setuid=${uid}`, `--setgid=${uid}`],
    processes: async () =>
      (await processTable.list())
        .map(({ pid }) => pid)
        .filter((pid) => pid !== holder.pid && hostnameNamespace(pid) === namespace),
    findRuntimeState: async () => () => {
      if (existsSync(runtimeParent(uid))) {
        execFileSync('nsenter', [...enter, ...emptyRuntime], { env: SYSTEM_ENV })
      }
    },
    async dispose() {
      holder.stdin.end()
      await closed
    },
  }
}
