// Package app is the page's user interface. Its views are pure functions of the page's state and
// the engine's answers, and go-app draws them. The scripts in web/ own the state and handle events.
package app
