// A user's machine in a scratch folder: the real agents, past their first run, on a mock model.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DRIVERS, type StoreMakers } from './agent-driver'
import { type MockModel, type Script, startMockModel } from './mock-model'
import { createPowerDisk, type PowerDisk } from './power-disk'

export const READY_TEXT: Record<string, string> = Object.fromEntries(
  Object.entries(DRIVERS).map(([agent, { readyText }]) => [agent, readyText]),
)

export interface Machine extends StoreMakers {
  root: string
  home: string
  /** A git repository with one commit. The agents trust it and its subfolders. */
  project: string
  /** Holds nothing of the real user's environment. */
  env: Record<string, string>
  model: MockModel
  /** The disk that holds `root`, on a machine that can lose power. */
  disk: PowerDisk | null
  /** Makes another trusted folder. Call it before starting the agents that will use it. */
  folder(name: string): string
  dispose(): Promise<void>
}

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin'

function agentPath(): string {
  const tools = new URL('../../out/test-tools.json', import.meta.url)
  return JSON.parse(readFileSync(tools, 'utf8')).agentPath
}

function makeFolder(...parts: string[]): string {
  const path = join(...parts)
  mkdirSync(path, { recursive: true })
  return path
}

function makeRepository(folder: string, env: Record<string, string>): void {
  const git = (...args: string[]): void => {
    execFileSync('git', args, { cwd: folder, env, stdio: 'pipe' })
  }
  git('config', '--global', 'user.name', 'Test User')
  git('config', '--global', 'user.email', 'user@example.com')
  git('init', '--initial-branch=main')
  writeFileSync(join(folder, 'README.md'), '# Project\n')
  git('add', '.')
  git('commit', '--message=Start the project')
}

/**
 * Not every call home has a switch, and not every machine can give the tests a network of their own.
 * So HTTPS is sent to the mock as a proxy, and the mock refuses it.
 */
function closedProxy(modelUrl: string): Record<string, string> {
  return { https_proxy: modelUrl, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1,localhost' }
}

/** Debian's /etc/profile resets PATH in login shells, so do what a user's own profile would. */
function writeProfile(home: string, env: Record<string, string>): void {
  const ofAgents = Object.values(DRIVERS).flatMap(({ profileVariables = [] }) => profileVariables)
  const variables = ['PATH', ...ofAgents].map((name) => `${name}='${env[name]}'`).join(' ')
  writeFileSync(join(home, '.profile'), `export ${variables}\n[ ! -f ~/.bashrc ] || . ~/.bashrc\n`)
}

interface MachineOptions {
  /** Needs a `@privileged` test. */
  canLosePower?: boolean
  /** Takes the place of the mock model's usual answers. */
  ownAnswer?: Script
}

export async function createMachine({
  canLosePower,
  ownAnswer,
}: MachineOptions = {}): Promise<Machine> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-')))
  const disk = canLosePower ? await createPowerDisk(root, join(root, 'home')) : null
  const home = makeFolder(root, 'home')
  const model = await startMockModel(ownAnswer)
  const env: Record<string, string> = {
    HOME: home,
    PATH: `${agentPath()}:${SYSTEM_PATH}`,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    ...closedProxy(model.url),
  }

  const trusted: string[] = []
  const trustInStores: ((folder: string) => void)[] = []
  const forEachTrusted = (trust: (folder: string) => void): void => {
    for (const folder of trusted) trust(folder)
    trustInStores.push(trust)
  }
  const folder = (name: string): string => {
    const made = makeFolder(home, name)
    if (trusted.includes(made)) return made
    trusted.push(made)
    for (const trust of trustInStores) trust(made)
    return made
  }

  const place = { home, modelUrl: model.url, forEachTrusted }
  const storeMakers = {} as StoreMakers
  for (const driver of Object.values(DRIVERS)) {
    Object.assign(env, driver.setUp(place))
    Object.assign(storeMakers, driver.storeMakers?.(place))
    forEachTrusted((made) => driver.trust?.(home, made))
  }
  writeProfile(home, env)
  const project = folder('project')
  makeRepository(project, env)
  await disk?.flush()

  return {
    ...storeMakers,
    root,
    home,
    project,
    env,
    model,
    disk,
    folder,
    async dispose() {
      await model.stop()
      await disk?.dispose()
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
