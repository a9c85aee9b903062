#!/bin/sh
# ssh runs this with its question as the argument, and reads the answer from its output.
ELECTRON_RUN_AS_NODE=1 exec "$REPRISE_ASKPASS_RUNTIME" "$REPRISE_ASKPASS_SCRIPT" "$@"
