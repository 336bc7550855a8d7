// Package e2e holds the tests that run whole scripts through the public API.
package e2e
