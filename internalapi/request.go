package internalapi

import (
	"errors"
	"fmt"
	"strings"

	"volno/index"
	"volno/internal/jsonio"
)

// maxBody is the size of the largest request, in bytes.
const maxBody = 65_536

type request struct {
	PIDs        []string `json:"pids"`
	RequestedBy string   `json:"requestedBy"`
	Cause       string   `json:"cause"`
}

// parseRequest returns a request whose pids are trimmed and distinct.
func parseRequest(body []byte, maxPIDs int) (request, error) {
	var r request
	if err := jsonio.Unmarshal(body, &r); err != nil {
		if wrong, ok := errors.AsType[*jsonio.TypeError](err); ok {
			return r, fmt.Errorf(`%w; send {"pids":["…"],"requestedBy":"…","cause":"…"}`, wrong)
		}
		return r, fmt.Errorf("the body is not JSON: %w", err)
	}
	for i, pid := range r.PIDs {
		if r.PIDs[i] = strings.TrimSpace(pid); r.PIDs[i] == "" {
			return r, fmt.Errorf("pids[%d] is blank", i)
		}
	}
	r.PIDs = index.Distinct(r.PIDs)
	r.RequestedBy = strings.TrimSpace(r.RequestedBy)
	switch {
	case len(r.PIDs) == 0:
		return r, errors.New("pids must list at least one pid")
	case len(r.PIDs) > maxPIDs:
		return r, fmt.Errorf("pids lists %d; at most %d are allowed in one request", len(r.PIDs), maxPIDs)
	}
	return r, nil
}
