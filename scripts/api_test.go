//go:build integration

package scripts

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIntegrationMakeAPIFailsOnlyOnAnIncompatibleChange(t *testing.T) {
	repo, toy := checkout(t), shell{t: t, dir: t.TempDir()}
	makeAPI := []string{"api", "TOOLS=" + repo.path(".tools")}
	fails := func(wants ...string) {
		t.Helper()
		out, err := toy.try("make", makeAPI...)
		assert.Error(t, err)
		for _, want := range wants {
			assert.Contains(t, out, want)
		}
	}
	toy.write("Makefile", repo.read("Makefile"))
	toy.write("scripts/api.sh", repo.read("scripts/api.sh"))
	toy.write("go.mod", "module toy.test/toy\ngo 1.25\n")
	toy.write("toy.go", "package toy; func Run(int) {}")
	toy.write("std/csv/csv.go", "package csv; func Read() {}")
	toy.write("vm/vm.go", "package vm; func Step() {}")
	toy.write("internal/run/run.go", "package run; func Start() {}")
	toy.write("temporal/go.mod", "module toy.test/toy/temporal\ngo 1.25\n")
	toy.write("temporal/temporal.go", "package temporal; func Register() {}")
	fails("is not in this checkout")

	toy.run("git", "init")
	toy.run("git", "add", ".")
	toy.run("git", "-c", "user.name=toy", "-c", "user.email=toy@toy.test", "commit", "-m", "Release")
	fails("is not in this checkout", "git fetch --unshallow")

	makeAPI = append(makeAPI, "RELEASED="+toy.run("git", "rev-parse", "HEAD"))
	toy.write("toy.go", "package toy; func Run(int) {}; func Added() {}")
	toy.write("vm/vm.go", "package vm")
	toy.write("internal/run/run.go", "package run")
	toy.run("make", makeAPI...)

	toy.write("toy.go", "package toy; func Run(string) {}")
	toy.write("temporal/temporal.go", "package temporal")
	require.NoError(t, os.RemoveAll(toy.path("std")))
	fails("Run: changed from func(int) to func(string)", "Register: removed", "toy/std/csv has changed incompatibly")
}
