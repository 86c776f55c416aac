package transfer

import (
	"context"
	"fmt"
	"strings"

	"volno/index"
	"volno/report"
)

// FindTitles reads titles by their pids as people type them: perhaps without
// uuid:, in capitals, or as an address in a reader. It returns those it finds, under what was typed.
func FindTitles(ctx context.Context, ix index.Index, typed []string) (map[string]*index.Title, error) {
	found := make(map[string]*index.Title, len(typed))
	for _, spell := range []func(string) string{
		func(pid string) string { return pid },
		func(pid string) string { return "uuid:" + pid },
		strings.ToLower,
		func(pid string) string {
			return "uuid:" + strings.TrimSpace(strings.TrimPrefix(strings.ToLower(pid), "uuid:"))
		},
		func(pid string) string {
			if !strings.Contains(pid, "://") {
				return pid // in any other text, a uuid may be one of several
			}
			return report.SearchWords(pid)
		},
	} {
		var pids []string
		for _, pid := range typed {
			if found[pid] == nil {
				pids = append(pids, spell(pid))
			}
		}
		if len(pids) == 0 {
			break
		}
		titles, err := ix.Titles().Get(ctx, pids)
		if err != nil {
			return nil, err
		}
		for _, pid := range typed {
			if title := titles[spell(pid)]; title != nil && found[pid] == nil {
				found[pid] = title
			}
		}
	}
	return found, nil
}

// FindPIDs returns the pids that were meant, or an error for the first that is not in the index.
func FindPIDs(ctx context.Context, ix index.Index, typed []string) (pids []string, err error) {
	titles, err := FindTitles(ctx, ix, typed)
	if err != nil {
		return nil, err
	}
	for _, pid := range typed {
		if titles[pid] == nil {
			return nil, fmt.Errorf("%.80q: %w", pid, index.ErrNotFound)
		}
		pids = append(pids, titles[pid].PID)
	}
	return pids, nil
}
