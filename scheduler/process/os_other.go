//go:build !linux

package process

import "os"

func ownExecutable() (string, error) { return os.Executable() }

// setNotDumpable does nothing: only Linux lets a process hide its environment from its own user.
func setNotDumpable() {}

// becomeSubreaper does nothing, so here a process that leaves its command's group is not followed.
func becomeSubreaper() {}
