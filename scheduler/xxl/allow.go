package xxl

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var hostName = regexp.MustCompile(`^[a-z0-9_]([a-z0-9_.-]*[a-z_-][a-z0-9_.-]*)?$`)

// AllowList names the places where an app's executors may be, besides the
// machine that each of them calls from.
type AllowList []allowEntry

type allowEntry struct {
	network netip.Prefix // or
	host    string
	port    string // empty for any
}

// ParseAllowList reads networks (10.0.0.0/24), and IP addresses and host names,
// each with or without a port, or written as a URL.
func ParseAllowList(entries []string) (AllowList, error) {
	var list AllowList
	for _, entry := range entries {
		parsed, ok := parseAllowEntry(strings.ToLower(strings.TrimSpace(entry)))
		if !ok {
			return nil, fmt.Errorf("%q is not a network (10.0.0.0/24), an IP address or a host name", entry)
		}
		list = append(list, parsed)
	}
	return list, nil
}

func parseAllowEntry(entry string) (allowEntry, bool) {
	if network, err := netip.ParsePrefix(entry); err == nil {
		return allowEntry{network: network}, true
	}
	host := entry
	var port string
	if _, err := netip.ParseAddr(entry); err != nil {
		if !strings.Contains(entry, "://") {
			entry = "http://" + entry
		}
		address, err := url.Parse(entry)
		if err != nil || strings.Trim(address.Path, "/") != "" {
			return allowEntry{}, false
		}
		host = address.Hostname()
		port = address.Port()
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = normalizeIP(ip)
		return allowEntry{network: netip.PrefixFrom(ip, ip.BitLen()), port: port}, true
	}
	return allowEntry{host: host, port: port}, hostName.MatchString(host)
}

// Permits reports whether an executor that called from caller may be dialled at
// target, to which the host in its address resolved.
func (l AllowList) Permits(caller netip.Addr, host string, target netip.AddrPort) bool {
	ip := normalizeIP(target.Addr())
	caller = normalizeIP(caller)
	if ip == caller || isLocalhost(ip) && isLocalhost(caller) {
		return true
	}
	return slices.ContainsFunc(l, func(p allowEntry) bool {
		return (p.network.Contains(ip) || p.host != "" && strings.EqualFold(p.host, host)) &&
			(p.port == "" || p.port == fmt.Sprint(target.Port()))
	})
}

func normalizeIP(ip netip.Addr) netip.Addr { return ip.Unmap().WithZone("") }

// isLocalhost holds for the two addresses between which "localhost" picks freely.
func isLocalhost(ip netip.Addr) bool {
	return ip == netip.IPv6Loopback() || ip == netip.AddrFrom4([4]byte{127, 0, 0, 1})
}
