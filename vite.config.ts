import { fileURLToPath } from 'node:url'
import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'vite'

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

const build = {
  emptyOutDir: true,
  // The page's content security policy allows no data: URLs.
  assetsInlineLimit: 0,
  chunkSizeWarningLimit: 1500,
  reportCompressedSize: false,
}

const FOR_APP: UserConfig = {
  root: at('src/renderer'),
  base: './',
  build: {
    ...build,
    outDir: at('out/renderer'),
    target: 'chrome146',
    // Each file is a round trip to the main process, which is busy starting the host.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: 'page', tags: ['$initial'] }] } },
    },
  },
}

const FOR_BROWSERS: UserConfig = {
  root: at('src/renderer/web'),
  build: {
    ...build,
    outDir: at('out/host/web'),
    target: ['chrome123', 'firefox128', 'safari17.5', 'ios17.5'],
    rolldownOptions: {
      input: { page: at('src/renderer/web/index.html'), worker: at('src/renderer/web/worker.ts') },
      // A service worker is known by its address, and serves only what lies below that.
      output: {
        entryFileNames: ({ name }) => (name === 'worker' ? 'worker.js' : 'assets/[name]-[hash].js'),
      },
    },
  },
}

export default defineConfig(({ mode }) => ({
  ...(mode === 'web' ? FOR_BROWSERS : FOR_APP),
  plugins: [react()],
}))
