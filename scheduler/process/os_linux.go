package process

import "golang.org/x/sys/unix"

// ownExecutable stays this very program when an upgrade has replaced its file.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// setNotDumpable closes this process's environment and memory under /proc to its
// commands, which run as the same user. Root still reads them.
func setNotDumpable() { _ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

// becomeSubreaper keeps every descendant below this process, whatever becomes of its parent.
func becomeSubreaper() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }
