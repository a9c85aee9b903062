import { ArgumentParser, type Grammar } from '../kit/arguments'

const list = (flags: string): string[] => flags.split(/\s+/)

export const grammar: Grammar = {
  takesPrompt: false,
  abbreviations: false,
  subcommands: list(`app completion config help init instruction login lsp mcp memories plugin
    sandbox sessions skill update version workflow`),
  paths: {
    needed: ['--add-dir', '--additional-mcp-config', '-C'],
    optional: ['--extension-sdk-path', '--plugin-dir'],
    afterAt: ['--additional-mcp-config'],
    changesFolder: '-C',
  },
  flags: {
    keep: {
      none: list(`--allow-all --allow-all-mcp-server-instructions --allow-all-paths
        --allow-all-tools --allow-all-urls --assisted-approval --autopilot --banner
        --disable-builtin-mcps --disable-client-telemetry --disallow-temp-dir
        --enable-all-github-mcp-tools --enable-memory --experimental --no-ask-user --no-auto-login
        --no-auto-update --no-bash-env --no-color --no-custom-instructions
        --no-eager-powershell-resolution --no-experimental --no-mouse --no-remote
        --no-remote-export --no-sandbox --plain-diff --plan --remote --remote-export --sandbox
        --screen-reader --yolo`),
      one: list(`--add-dir --add-github-mcp-tool --add-github-mcp-toolset --additional-mcp-config
        --agent --auto-tier --config-dir --context --disable-mcp-server --dynamic-retrieval
        --enable-mcp-server --extension-sdk-path --log-dir --log-level --max-ai-credits
        --max-autopilot-continues --mcp-github-auth --mode --model --plugin-dir --reasoning-effort
        --stream --usage-output-file -C`),
      optional: ['--bash-env', '--mouse'],
      // Their values are optional, which is how the parser reads flags that it does not know:
      // --allow-tool, --allow-url, --available-tools, --deny-tool, --deny-url, --excluded-tools
      // and --secret-env-vars.
    },
    drop: {
      none: ['--continue', '--fleet', '--share-gist', '--silent -s', '--trust-folder'],
      one: [
        '--attachment',
        '--interactive -i',
        '--name -n',
        '--new-session-id',
        '--output-format',
        '--session-id',
      ],
      optional: ['--resume -r', '--share', '--worktree -w'],
    },
    other: {
      none: ['--help -h', '--version -v', '--acp', '--cloud', '--headless', '--server'],
      one: ['--prompt -p', '--environment-host'],
      optional: ['--connect'],
    },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)
