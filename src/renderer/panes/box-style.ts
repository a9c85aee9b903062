import type { CSSProperties } from 'react'
import type { Box } from './geometry'

/** On whole pixels, which keeps text and hairlines sharp. */
const edge = (fraction: number): string => `round(${fraction * 100}%, 1px)`

export function boxStyle({ left, top, width, height }: Box): CSSProperties {
  return {
    left: edge(left),
    top: edge(top),
    width: `calc(${edge(left + width)} - ${edge(left)})`,
    height: `calc(${edge(top + height)} - ${edge(top)})`,
  }
}
