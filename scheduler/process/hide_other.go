//go:build !linux

package process

// hideSelf does nothing: only Linux lets a process hide its environment from its own user.
func hideSelf() {}
