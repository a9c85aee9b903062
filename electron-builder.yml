# `npm run package` runs this, and supplies the runtime and dist/generated.
appId: app.reprise.desktop
productName: Reprise
copyright: The Reprise contributors
artifactName: reprise-${version}-${os}-${arch}.${ext}
directories:
  output: dist
  buildResources: resources/icons
files:
  - LICENSE
  - out/app
  - out/host
  - out/renderer
  - resources/icons
  # With every system's binaries, since this is also the bundle that remotes get.
  - from: out/host/node_modules
    to: out/host/node_modules
  - from: dist/generated
    to: out
# Shells, hooks and workers run files of the host bundle, which they could not read from an archive.
asar: false
# The native modules ship Node-API prebuilds.
npmRebuild: false
icon: resources/icons/icon.png
linux:
  # scripts/package/linux.mjs makes the tarball and the .deb from it.
  target: dir
  executableName: reprise-app
  category: Development
  extraFiles:
    - from: resources/package/reprise
      to: bin/reprise
mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  # Ad hoc. With no signature at all, macOS calls a download damaged and refuses its notifications.
  identity: "-"
  entitlements: resources/package/entitlements.plist
  entitlementsInherit: resources/package/entitlements.plist
  extendInfo:
    NSAppleEventsUsageDescription: A program in one of Reprise's panes wants to control another app.
    NSLocalNetworkUsageDescription: Reprise, or a program in one of its panes, wants to reach a machine on your network.
    NSMicrophoneUsageDescription: A program in one of Reprise's panes wants to use the microphone.
  extraResources:
    - from: resources/package/reprise
      to: bin/reprise
win:
  target: [nsis, zip]
  extraFiles:
    - from: resources/package/reprise.cmd
      to: bin/reprise.cmd
