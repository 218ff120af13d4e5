package transport

import (
	"io"
	"math"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// route makes every check that needs no body. The path can hold a token, so
// it goes into no log, reply or redirect.
func (h *HTTPServer) route(w http.ResponseWriter, r *http.Request) {
	if !h.handling.enter() {
		refuse(w, http.StatusServiceUnavailable)
		return
	}
	defer h.handling.leave()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")

	settings := h.settings.Load()
	if !h.admitSite(w, r, settings) {
		return
	}
	origins := r.Header.Values("Origin")
	if len(origins) == 1 {
		w.Header().Set("Access-Control-Allow-Origin", origins[0])
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
		w.Header().Set("Vary", "Origin")
	}

	token, isMCP := mcpPath(r.URL.Path)
	switch {
	case r.URL.Path == "/healthz" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, "ok")
	case !isMCP:
		refuse(w, http.StatusNotFound)
	case r.Method == http.MethodOptions && len(origins) == 1:
		// A browser sends no credentials with its preflight.
		w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
		w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		w.WriteHeader(http.StatusNoContent)
	default:
		h.authenticate(w, r, token, settings)
	}
}

// admitSite refuses a foreign Host or Origin.
func (h *HTTPServer) admitSite(w http.ResponseWriter, r *http.Request, settings *httpSettings) bool {
	var reason string
	switch origins := r.Header.Values("Origin"); {
	case !settings.sites.allowsHost(r.Host):
		reason = "Host is not in http.allowedHosts"
	case len(origins) > 1, len(origins) == 1 && !settings.sites.allowsOrigin(origins[0], r.Host):
		reason = "Origin is not in http.allowedOrigins"
	default:
		return true
	}
	h.refusals.stranger(refusalOf(r, "", "forbidden", reason))
	refuse(w, http.StatusForbidden)
	return false
}

func mcpPath(path string) (token string, ok bool) {
	prefix, ok := strings.CutSuffix(strings.TrimSuffix(path, "/"), "/mcp")
	if !ok || prefix == "" {
		return "", ok
	}
	return strings.CutPrefix(prefix, "/c/")
}

func (h *HTTPServer) authenticate(w http.ResponseWriter, r *http.Request, pathToken string, settings *httpSettings) {
	// The credential is checked before any budget, so that no number of
	// failures can keep out a caller who has a good one.
	identity, err := settings.Auth.Authenticate(r, pathToken)
	if err != nil {
		h.refuseCredential(w, r, identity, err)
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed)
		return
	}
	(&exchange{server: h, settings: settings, w: w, r: r, pathToken: pathToken, caller: callerOf(identity)}).run()
}

func callerOf(identity auth.Identity) policy.Caller {
	return policy.Caller{Name: identity.Name, Transport: policy.TransportHTTP, Profile: identity.Profile}
}

func (h *HTTPServer) refuseCredential(w http.ResponseWriter, r *http.Request, identity auth.Identity, cause error) {
	if wait, inBudget := h.refusals.stranger(refusalOf(r, identity.Name, "unauthorized", cause.Error())); !inBudget {
		setRetryAfter(w, wait)
		refuse(w, http.StatusTooManyRequests)
		return
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	refuse(w, http.StatusUnauthorized)
}

// refuse answers with a bare status.
func refuse(w http.ResponseWriter, status int) {
	leaveBody(w)
	w.WriteHeader(status)
}

// leaveBody stops net/http from waiting for a body that we do not want.
func leaveBody(w http.ResponseWriter) {
	w.Header().Set("Connection", "close")
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
}

func setRetryAfter(w http.ResponseWriter, wait time.Duration) (seconds int) {
	seconds = max(1, int(math.Ceil(wait.Seconds())))
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
	return seconds
}

func refusalOf(r *http.Request, caller, outcome, reason string) policy.Record {
	record := policy.Record{Transport: policy.TransportHTTP, Caller: caller, Outcome: outcome, Reason: reason}
	if address, err := netip.ParseAddr(r.Header.Get("Cf-Connecting-Ip")); err == nil {
		record.Address = address.WithZone("").String()
	}
	return record
}
