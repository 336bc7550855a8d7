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
	tools := "TOOLS=" + repo.path(".tools")
	fails := func(want string) {
		t.Helper()
		out, err := toy.try("make", tools, "api")
		assert.Error(t, err)
		assert.Contains(t, out, want)
	}
	toy.write("Makefile", repo.read("Makefile"))
	toy.write("scripts/api.sh", repo.read("scripts/api.sh"))
	toy.write("go.mod", "module toy.test/toy\ngo 1.25\n")
	toy.write("toy.go", "package toy; func Run(int) {}")
	toy.write("std/csv/csv.go", "package csv; func Read() {}")
	toy.write("vm/vm.go", "package vm; func Step() {}")
	fails("no baseline")

	toy.run("make", tools, "api-baseline")
	assert.NotContains(t, toy.read("api/autolang.export"), toy.dir)
	toy.write("toy.go", "package toy; func Run(int) {}; func Added() {}")
	toy.write("vm/vm.go", "package vm")
	toy.run("make", tools, "api")

	toy.write("toy.go", "package toy; func Run(string) {}")
	fails("Run: changed from func(int) to func(string)")
	toy.write("toy.go", "package toy; func Run(int) {}")
	require.NoError(t, os.RemoveAll(toy.path("std")))
	fails("toy/std/csv has changed incompatibly")
}
