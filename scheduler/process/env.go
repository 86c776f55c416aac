package process

import (
	"slices"
	"strings"
)

// HomeVariable tells a command the home folder of the Volno that started it.
const HomeVariable = "JOB_HOME"

// withoutSecrets drops Volno's settings, and the variables from which its
// PostgreSQL driver takes credentials.
func withoutSecrets(env []string) []string {
	prefixes := []string{"VOLNO_", "PGPASS", "PGSERVICE", "PGSSL", "PGUSER=", "PGOAUTH"}
	return slices.DeleteFunc(env, func(entry string) bool {
		entry = strings.ToUpper(entry)
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}
