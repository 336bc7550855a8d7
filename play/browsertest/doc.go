// Package browsertest tests the playground in Chromium. It is a module of its own, so that users
// of autolang do not depend on chromedp.
package browsertest
