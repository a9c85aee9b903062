// An agent's answer. HTML in it stays text, images are not fetched, and links open only on a click.
import { Component, memo, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { isSafeLink } from '../../shared/window/links'
import { bridge } from '../host/bridge'

const PLUGINS = [remarkGfm]

const COMPONENTS: Components = {
  img: ({ alt }) => <span className="aside">[image{alt ? `: ${alt}` : ''}]</span>,
  a: ({ href = '', children }) =>
    isSafeLink(href) ? (
      <a
        href={href}
        title={href}
        onClick={(event) => {
          event.preventDefault()
          void bridge.openLink(href)
        }}
      >
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
}

/** Text can be nested deeply enough to overflow the parser's stack. */
class PlainOnFailure extends Component<{ text: string; children: ReactNode }> {
  override state = { hasFailed: false }

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true }
  }

  override render(): ReactNode {
    return this.state.hasFailed ? (
      <p className="as-typed">{this.props.text}</p>
    ) : (
      this.props.children
    )
  }
}

export const Markdown = memo(
  ({ text }: { text: string }): ReactNode => (
    <PlainOnFailure text={text}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </PlainOnFailure>
  ),
)
