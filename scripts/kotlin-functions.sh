#!/bin/sh
# Writes testdata/kotlin-functions.txt from the standard library of a Kotlin compiler.
# usage: scripts/kotlin-functions.sh KOTLIN_HOME
set -eu
cd "$(dirname "$0")/.."
"$1/bin/kotlinc" -nowarn -cp "$1/lib/kotlin-metadata-jvm.jar" -script scripts/kotlin-functions.kts -- "$1/lib/kotlin-stdlib.jar" \
	>testdata/kotlin-functions.txt
