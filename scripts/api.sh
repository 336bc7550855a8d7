#!/usr/bin/env bash
# Usage: scripts/api.sh APIDIFF COMMIT
# Fails if a package that users could import at COMMIT has changed incompatibly since, or is gone.
set -euo pipefail
cd "$(dirname "$0")/.."

# These top-level folders promise nothing. The stages, from lexer to stdlib, take and return internal types.
private='lexer|parser|types|compiler|vm|stdlib|bench|e2e|examples|scripts'

if [ $# -ne 2 ]; then
	echo "usage: scripts/api.sh APIDIFF COMMIT" >&2
	exit 2
fi
apidiff=$1 commit=$2

if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
	echo "the released commit $commit is not in this checkout, so there is no API to compare with." >&2
	echo "In a shallow clone, run: git fetch --unshallow" >&2
	exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
released=$work/released
mkdir "$released"
git archive "$commit" | tar -x -C "$released"
root=$(go -C "$released" list -m)

# public lists the importable packages of the released module in a folder.
public() {
	go -C "$released/$1" list -f '{{if ne .Name "main"}}{{.ImportPath}}{{end}}' ./... |
		awk -v skip="^$root/($private)(/|$)|/internal(/|$)" '$0 !~ skip'
}

status=0
for module in $(cd "$released" && find . -name go.mod -exec dirname {} \; | grep -Ev "^\./($private)(/|$)" | sort); do
	packages=$(public "$module")
	for package in $packages; do
		(cd "$released/$module" && "$apidiff" -w "$work/api" "$package")
		# apidiff exits 0 whatever it finds, so any output is a failure.
		if changes=$({ cd "$module" && "$apidiff" -incompatible "$work/api" "$package"; } 2>&1) && [ -z "$changes" ]; then
			echo "ok  $package"
		else
			printf '%s has changed incompatibly:\n%s\n' "$package" "$changes" >&2
			status=1
		fi
	done
done
exit $status
