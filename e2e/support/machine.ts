// A user's machine in a scratch folder: the real agents, past their first run, on a mock model.
import { execFileSync } from 'node:child_process'
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { DRIVERS } from './agent-driver'
import { type MockModel, startMockModel } from './mock-model'

export const READY_TEXT: Record<string, string> = Object.fromEntries(
  Object.entries(DRIVERS).map(([agent, { readyText }]) => [agent, readyText]),
)

export interface Machine {
  root: string
  home: string
  /** A git repository with one commit. The agents trust it and its subfolders. */
  project: string
  /** Holds nothing of the real user's environment. */
  env: Record<string, string>
  model: MockModel
  /** Makes another trusted folder. Call it before starting the agents that will use it. */
  folder(name: string): string
  /** Each of these sets up a store and returns its folder. `default` is `~/.hermes` itself. */
  hermesProfile(name: string, extraConfig?: object): string
  hermesHome(name: string, extraConfig?: object): string
  claudeConfigDir(name: string): string
  codexHome(name: string): string
  dispose(): Promise<void>
}

const ANTHROPIC_KEY = 'sk-mock-0123456789abcdefghij'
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

function configureHermes(store: string, modelUrl: string, extraConfig: object = {}): string {
  const config = {
    model: {
      provider: 'custom',
      default: 'mock-model',
      api_key: 'sk-mock',
      base_url: `${modelUrl}/v1`,
      context_length: 128_000,
    },
    // Hermes would download a scanner, and try pip for optional tools at every start.
    security: { tirith_enabled: false, allow_lazy_installs: false },
    ...extraConfig,
  }
  writeFileSync(join(store, 'config.yaml'), stringify(config))
  return store
}

function configureCodex(store: string, modelUrl: string): void {
  const lines = [
    'model = "mock-model"',
    'model_provider = "mock"',
    'check_for_update_on_startup = false',
    '[model_providers.mock]',
    'name = "mock"',
    `base_url = "${modelUrl}/v1"`,
    'env_key = "MOCK_API_KEY"',
  ]
  writeFileSync(join(store, 'config.toml'), `${lines.join('\n')}\n`)
}

function trustInCodex(store: string, folder: string): void {
  const table = `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`
  appendFileSync(join(store, 'config.toml'), table)
}

/** The settings file is beside the default store, but inside a custom one. */
function configureClaude(settingsFolder: string): void {
  const settings = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [ANTHROPIC_KEY.slice(-20)] },
    projects: {},
  }
  writeFileSync(join(settingsFolder, '.claude.json'), JSON.stringify(settings))
}

function trustInClaude(settingsFolder: string, folder: string): void {
  const file = join(settingsFolder, '.claude.json')
  const settings = JSON.parse(readFileSync(file, 'utf8'))
  settings.projects[folder] = { ...settings.projects[folder], hasTrustDialogAccepted: true }
  writeFileSync(file, JSON.stringify(settings))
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

export async function createMachine(): Promise<Machine> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-')))
  const home = makeFolder(root, 'home')
  const model = await startMockModel()
  const path = `${agentPath()}:${SYSTEM_PATH}`
  const env: Record<string, string> = {
    HOME: home,
    PATH: path,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: ANTHROPIC_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    MOCK_API_KEY: 'sk-mock',
  }
  // Debian's /etc/profile resets PATH in login shells, so do what a user's own profile would.
  writeFileSync(
    join(home, '.profile'),
    `export PATH='${path}' ANTHROPIC_API_KEY=${ANTHROPIC_KEY}\n[ ! -f ~/.bashrc ] || . ~/.bashrc\n`,
  )

  const trusted: string[] = []
  const trustInStores: ((folder: string) => void)[] = []
  const addStore = (store: string, trust: (store: string, folder: string) => void): string => {
    for (const folder of trusted) trust(store, folder)
    trustInStores.push((folder) => trust(store, folder))
    return store
  }
  const addClaude = (store: string): string => {
    configureClaude(store)
    return addStore(store, trustInClaude)
  }
  const addCodex = (store: string): string => {
    configureCodex(store, model.url)
    return addStore(store, trustInCodex)
  }
  const folder = (name: string): string => {
    const made = makeFolder(home, name)
    if (trusted.includes(made)) return made
    trusted.push(made)
    for (const trust of trustInStores) trust(made)
    return made
  }
  const hermesProfile = (name: string, extraConfig?: object): string => {
    const below = name === 'default' ? [] : ['profiles', name]
    return configureHermes(makeFolder(home, '.hermes', ...below), model.url, extraConfig)
  }

  hermesProfile('default')
  addClaude(home)
  addCodex(makeFolder(home, '.codex'))
  for (const { setUp, trust } of Object.values(DRIVERS)) {
    Object.assign(env, setUp?.({ home, modelUrl: model.url }))
    if (trust) addStore(home, trust)
  }
  const project = folder('project')
  makeRepository(project, env)

  return {
    root,
    home,
    project,
    env,
    model,
    folder,
    hermesProfile,
    hermesHome: (name, extra) => configureHermes(makeFolder(home, name), model.url, extra),
    claudeConfigDir: (name) => addClaude(makeFolder(home, name)),
    codexHome: (name) => addCodex(makeFolder(home, name)),
    async dispose() {
      await model.stop()
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
