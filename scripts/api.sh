#!/usr/bin/env bash
# Usage: scripts/api.sh check|record APIDIFF
# record saves the API of each package that users import in api/; check fails if one has changed incompatibly.
set -euo pipefail
cd "$(dirname "$0")/.."

# The stages, from lexer to stdlib, are left out: what they take and return is not a promise.
public='bindings|policy|policy/policyfile|std/[^/]+|agent|agent/mcp|play'

action=${1:-} apidiff=${2:-}
module=$(go list -m)
# A baseline holds the position of each declaration, which must not name this machine's folders.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS

record() {
	local packages package file
	packages=$(go list ./... | grep -E "^$module(/($public))?$")
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	for package in $packages; do
		file=$work/autolang${package#"$module"}.export
		mkdir -p "$(dirname "$file")"
		"$apidiff" -w "$file" "$package"
	done
	rm -rf api
	mkdir api
	cp -R "$work"/* api
}

check() {
	local file package changes status=0
	if [ ! -f api/autolang.export ]; then
		echo "there is no baseline in api/; record one with: make api-baseline" >&2
		return 1
	fi
	for file in $(find api -name '*.export' | sort); do
		package=${file#api/autolang}
		package=$module${package%.export}
		# apidiff exits 0 whatever it finds, so any output is a failure.
		if ! changes=$("$apidiff" -incompatible "$file" "$package" 2>&1) || [ -n "$changes" ]; then
			printf '%s has changed incompatibly:\n%s\n' "$package" "$changes" >&2
			status=1
		fi
	done
	return $status
}

if [[ $action != check && $action != record || -z $apidiff ]]; then
	echo "usage: scripts/api.sh check|record APIDIFF" >&2
	exit 2
fi
"$action"
