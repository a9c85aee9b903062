// A server in a scratch folder: a real sshd on loopback, and the real agents.
import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { sendSignal } from '../../../src/main/platform/posix/signals'
import type { Machine } from '../machine'
import { processTable } from '../processes'
import { type CliResult, runProgram } from '../run-program'
import { type Account, borrowAccount, createAccount, quote, type Shell } from './account'
import { Link } from './link'
import { createPrivateSystem } from './private-system'
import { createSharedSystem } from './shared-system'
import {
  currentCode,
  makeKey,
  PASSPHRASE,
  PASSWORD,
  pamRules,
  passwordHash,
  type SignIn,
  type Sshd,
  startSshd,
  writeClientConfig,
  writeServerConfig,
} from './sshd'
import type { RemoteSystem } from './system'

/** `homeBytes`, `home`, `hostname` and a sign-in by password need a `@privileged` test. */
export interface RemoteOptions {
  /** The remote's name in the client's ssh config. */
  alias?: string
  shell?: Shell
  /** What sshd shows before sign-in. */
  banner?: string
  signIn?: SignIn
  /** False makes ssh ask about the host's key. */
  knownHost?: boolean
  /** False leaves no Node 22 or newer on the user's PATH, nor in a private system's folders. */
  node?: boolean
  /** Makes `~/.local` a file system of this size, seen only from the machine itself. */
  homeBytes?: number
  /** Another remote's `machine.home`, to share along with its user, shell and model. */
  home?: string
  hostname?: string
}

export interface RemoteMachine {
  machine: Machine
  user: string
  uid: number
  /** An alias in `clientConfig`. With that file, `user` at 127.0.0.1 and `port` works too. */
  destination: string
  sshArgs: string[]
  clientConfig: string
  knownHostsFile: string
  /** Of the link, and the same after a reboot. */
  port: number
  link: Pick<Link, 'cut' | 'freeze' | 'delay' | 'holdUploadsAfter' | 'restore' | 'bytesUp'>
  password: string
  code: string
  passphrase: string
  system: RemoteSystem
  /** Runs `sh` in the user's home, as the user, whatever the state of the link and sshd. */
  run(script: string): Promise<CliResult>
  /** Gives the user files that the test wrote into the home. `run` and `machine.folder` do so too. */
  own(): void
  /** What sshd has logged since it last started. */
  sshdLog(): string
  powerOff(): Promise<void>
  powerOn(): Promise<void>
  /** Connections that are already open stay open. */
  changeHostKey(): Promise<void>
  dispose(): Promise<void>
}

const accountsByHome = new Map<string, Account>()

function refusePrivateOptions(options: RemoteOptions): void {
  const needsPrivateSystem = {
    signIn: options.signIn === 'password-and-code',
    homeBytes: options.homeBytes !== undefined,
    home: options.home !== undefined,
    hostname: options.hostname !== undefined,
  }
  const refused = Object.entries(needsPrivateSystem).flatMap(([name, needs]) => (needs ? name : []))
  if (refused.length > 0) {
    throw new Error(`Tag this test @privileged: its remote sets ${refused.join(' and ')}.`)
  }
}

/** A power cut: all are frozen before any dies, so none can react to another's death. */
async function killTrees(findRoots: () => Promise<number[]>): Promise<void> {
  const find = async (): Promise<Set<number>> => {
    const roots = await findRoots()
    const all = await processTable.list()
    const found = new Set(all.map(({ pid }) => pid).filter((pid) => roots.includes(pid)))
    for (const pid of found) for (const entry of all) if (entry.parent === pid) found.add(entry.pid)
    return found
  }
  for (let running = await find(); running.size > 0; running = await find()) {
    for (const pid of running) sendSignal(pid, 'SIGSTOP')
    for (const pid of new Set([...running, ...(await find())])) sendSignal(pid, 'SIGKILL')
  }
}

function runAs(
  system: RemoteSystem,
  { name, machine }: Account,
  script: string,
): Promise<CliResult> {
  const inHome = `cd ${quote(machine.home)} || exit\n${script}`
  const env = { ...machine.env, USER: name, LOGNAME: name }
  return runProgram([...system.asUser, '/bin/sh', '-c', inHome], { env })
}

/** @param isPrivate gives the remote a user, a hostname and mounts of its own */
export async function createRemoteMachine(
  options: RemoteOptions,
  isPrivate: boolean,
): Promise<RemoteMachine> {
  if (!isPrivate) refusePrivateOptions(options)
  const { shell = 'bash', signIn = 'key', knownHost = true, node: hasNode = true } = options
  const shared = options.home === undefined ? undefined : accountsByHome.get(options.home)
  if (options.home && !shared) throw new Error(`${options.home} is no remote machine's home.`)
  const account = shared ?? (await (isPrivate ? createAccount : borrowAccount)(shell, hasNode))
  accountsByHome.set(account.machine.home, account)

  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-sshd-')))
  // sshd reads the authorized key as the user.
  chmodSync(folder, 0o755)
  const link = new Link()
  let system = createSharedSystem(folder, account)
  let sshd: Sshd | null = null

  const powerOn = async (): Promise<void> => {
    sshd ??= await startSshd(folder, system.asSystem)
    await link.leadTo(sshd.port)
  }
  const powerOff = async (): Promise<void> => {
    const daemon = sshd ? [sshd.pid] : []
    sshd = null
    await link.leadTo(null)
    const removeRuntimeState = await system.findRuntimeState()
    await killTrees(async () => [...daemon, ...(await system.processes())])
    removeRuntimeState()
  }
  const dispose = async (): Promise<void> => {
    await link.cut()
    await powerOff()
    await system.dispose()
    rmSync(folder, { recursive: true, force: true })
    if (shared) return
    accountsByHome.delete(account.machine.home)
    await account.dispose()
  }

  try {
    makeKey(folder, 'host-key')
    makeKey(folder, 'identity', signIn === 'passphrase' ? PASSPHRASE : '')
    writeServerConfig(folder, account, signIn, options.banner)
    if (isPrivate) {
      system = await createPrivateSystem({
        folder,
        account,
        hostname: options.hostname ?? (shared ? 'otherbox' : 'devbox'),
        hasNode,
        homeBytes: options.homeBytes,
        sharesAccount: Boolean(shared),
        passwordHash: passwordHash(),
        pam: { sshd: pamRules(folder) },
      })
    }
    await powerOn()
  } catch (error) {
    await dispose()
    throw error
  }

  const { port } = link
  const alias = options.alias ?? options.hostname ?? `devbox-${port}`
  const clientConfig = writeClientConfig(folder, { alias, user: account.name, port, knownHost })
  let disposal: Promise<void> | undefined
  return {
    machine: account.machine,
    user: account.name,
    uid: account.uid,
    destination: alias,
    sshArgs: ['-F', clientConfig],
    clientConfig,
    knownHostsFile: join(folder, 'known_hosts'),
    port,
    link,
    password: PASSWORD,
    code: currentCode(),
    passphrase: PASSPHRASE,
    system,
    run(script) {
      account.own()
      return runAs(system, account, script)
    },
    own: account.own,
    sshdLog: () => sshd?.log() ?? '',
    powerOff,
    powerOn,
    // sshd loads its key afresh for each connection.
    changeHostKey: async () => makeKey(folder, 'host-key'),
    dispose() {
      disposal ??= dispose()
      return disposal
    },
  }
}
