name: reprise
version: "1"
description: Tells Reprise which session a pane has, so that it comes back after a reboot. Does nothing outside Reprise.
