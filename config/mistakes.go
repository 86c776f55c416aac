package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// mistakes collects what is wrong with the settings, so that one run reports it all.
type mistakes struct {
	keys, lines []string
}

// add keeps only the first mistake of a key: later ones follow from it.
func (m *mistakes) add(key, format string, args ...any) {
	if !slices.Contains(m.keys, key) {
		m.keys = append(m.keys, key)
		m.lines = append(m.lines, key+": "+fmt.Sprintf(format, args...))
	}
}

func (m *mistakes) err() error {
	if len(m.lines) == 0 {
		return nil
	}
	return errors.New("\n  " + strings.Join(m.lines, "\n  "))
}

func (m *mistakes) between(key string, value, low, high int) {
	if value < low || value > high {
		m.add(key, "is %d; use a whole number from %d to %d", value, low, high)
	}
}

func (m *mistakes) atLeast(key string, value, low time.Duration) {
	if value < low {
		m.add(key, "is %s; use %s or more", value, low)
	}
}

func (m *mistakes) oneOf(key, value string, allowed ...string) {
	if !slices.Contains(allowed, value) {
		m.add(key, "is %q; use one of %s", value, strings.Join(allowed, ", "))
	}
}

// address accepts an empty value, which turns a listener off.
func (m *mistakes) address(key, value string) {
	if value == "" {
		return
	}
	_, port, _ := net.SplitHostPort(value)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		m.add(key, "is %q; use HOST:PORT, for example 127.0.0.1:8080", value)
	}
}

// httpURL never repeats the value, which may hold a password.
func (m *mistakes) httpURL(key, value, example string) {
	parsed, err := url.Parse(value)
	switch {
	case value == "":
		m.add(key, "is required, for example %s", example)
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		m.add(key, "is not an http or https URL such as %s; in a password, write special characters as %%XX", example)
	case parsed.RawQuery != "" || parsed.Fragment != "" || strings.Contains(parsed.Path, "@"):
		m.add(key, "must be a base URL such as %s, with no ? or #; in a password, write special characters as %%XX", example)
	}
}
