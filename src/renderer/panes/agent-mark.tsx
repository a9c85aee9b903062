// Each agent's own mark: a letter or two, on a colour. They are Reprise's, and no maker's logo.
import type { CSSProperties, ReactNode } from 'react'

/** The letters, and the hue. */
const MARKS: Record<string, [string, number]> = {
  ...{
    hermes: ['H', 90],
    claude: ['C', 45],
    codex: ['Cx', 170],
    kimi: ['Km', 255],
    gemini: ['Ge', 280],
  },
  ...{
    opencode: ['Oc', 210],
    copilot: ['Cp', 310],
    qwen: ['Q', 295],
    pi: ['Pi', 140],
    letta: ['L', 230],
  },
  ...{ grok: ['Gk', 20], kilo: ['Ko', 110], omp: ['Om', 340], kiro: ['Kr', 320], dsh: ['Ds', 245] },
  ...{ droid: ['Dr', 65], cursor: ['Cu', 190], amp: ['A', 5], 'command-code': ['Cc', 155] },
}

/** The name is always at hand in words, so this is only for the eye. */
export function AgentMark({ agent, name }: { agent: string; name: string }): ReactNode {
  const ownHue = [...agent].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 0) % 360
  const [letters, hue] = Object.hasOwn(MARKS, agent)
    ? (MARKS[agent] ?? [])
    : [[...name].slice(0, 2).join(''), ownHue]
  return (
    <span
      className="agent-mark"
      aria-hidden
      title={name}
      data-letters={letters}
      style={{ '--hue': hue } as CSSProperties}
    />
  )
}
