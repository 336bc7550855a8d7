// Package scripts holds the tests of the release scripts, and of the ways to install autolang.
package scripts
