package transport

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// loopbackAddress returns what to bind. It resolves no name, since a hosts
// file can point localhost anywhere.
func loopbackAddress(listen string) (string, error) {
	host, port, err := net.SplitHostPort(strings.TrimSpace(listen))
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("http.listen %q is not a loopback address and a port, such as 127.0.0.1:8787", listen)
	}
	if !isLoopback(strings.ToLower(host)) {
		return "", fmt.Errorf("http.listen %q is not a loopback address, and would expose the vault to the network: use 127.0.0.1:%s and put a tunnel in front", listen, port)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// site is a Host or an Origin in lower case, without a default port.
type site struct{ scheme, name, port string }

func parseOrigin(origin string) (site, bool) {
	origin = strings.ToLower(origin)
	parsed, err := url.Parse(origin)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme+"://"+parsed.Host != origin || strings.Contains(origin, "*") {
		return site{}, false
	}
	s := site{parsed.Scheme, strings.TrimSuffix(parsed.Hostname(), "."), parsed.Port()}
	if s.scheme == "https" && s.port == "443" || s.scheme == "http" && s.port == "80" {
		s.port = ""
	}
	return s, true
}

// parseHost takes a name as the tunnel's, which is reached over HTTPS.
func parseHost(host string) (site, bool) { return parseOrigin("https://" + host) }

// sites keeps out web pages: Host defeats DNS rebinding, and Origin, which
// mcp-go does not check, defeats cross-site requests.
type sites struct{ hosts, origins []site }

func newSites(hosts, origins []string) (*sites, error) {
	var s sites
	for _, entry := range hosts {
		host, ok := parseHost(strings.TrimSpace(entry))
		if !ok {
			return nil, fmt.Errorf("http.allowedHosts: %q must be a name such as mcp.example.com, with no scheme, path or wildcard", entry)
		}
		s.hosts = append(s.hosts, host)
	}
	for _, entry := range origins {
		origin, ok := parseOrigin(strings.TrimSuffix(strings.TrimSpace(entry), "/"))
		if !ok {
			return nil, fmt.Errorf("http.allowedOrigins: %q must be an origin such as https://app.example.com, with no path or wildcard", entry)
		}
		s.origins = append(s.origins, origin)
	}
	return &s, nil
}

func (s *sites) allowsHost(header string) bool {
	host, ok := parseHost(header)
	return ok && (isLoopback(host.name) || slices.ContainsFunc(s.hosts, func(allowed site) bool {
		return allowed.name == host.name && (allowed.port == "" || allowed.port == host.port)
	}))
}

// allowsOrigin accepts a listed origin, or that of the allowed Host itself. A
// page on another loopback port is as foreign as any other.
func (s *sites) allowsOrigin(header, hostHeader string) bool {
	origin, ok := parseOrigin(header)
	if !ok {
		return false
	}
	host, _ := parseHost(hostHeader)
	if isLoopback(host.name) && isLoopback(origin.name) {
		host.scheme, host.name = "http", origin.name
	}
	return origin == host || slices.Contains(s.origins, origin)
}
