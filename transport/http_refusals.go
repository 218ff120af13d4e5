package transport

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

const summaryInterval = 10 * time.Second

// How many refusals get a line of their own. Were there no limit, a flood
// could rotate the record of real calls out of the log.
var (
	strangerBudget = policy.Rate{PerMinute: 6, Burst: 60}
	callerBudget   = policy.Rate{PerMinute: 600, Burst: 10000}
)

// refusalLog audits the requests that never reach the MCP server.
type refusalLog struct {
	audit   *policy.Audit
	logger  *slog.Logger
	limiter *policy.Limiter
	failing atomic.Bool

	mu      sync.Mutex
	unsaid  map[summary]int
	summary *time.Timer
}

type summary struct{ caller, outcome string }

func newRefusalLog(audit *policy.Audit, logger *slog.Logger) *refusalLog {
	return &refusalLog{audit: audit, logger: logger, limiter: policy.NewLimiter(), unsaid: map[summary]int{}}
}

// stranger records a request that was not authenticated. All strangers share
// one budget: behind a tunnel they have no address that can be trusted.
func (l *refusalLog) stranger(record policy.Record) (retryAfter time.Duration, inBudget bool) {
	retryAfter, inBudget = l.limiter.Allow("strangers "+record.Outcome, strangerBudget)
	if inBudget {
		l.write(record)
	} else {
		l.postpone(summary{outcome: record.Outcome})
	}
	return retryAfter, inBudget
}

func (l *refusalLog) caller(record policy.Record) {
	if _, inBudget := l.limiter.Allow("caller "+record.Caller, callerBudget); inBudget {
		l.write(record)
	} else {
		l.postpone(summary{record.Caller, record.Outcome})
	}
}

func (l *refusalLog) postpone(kind summary) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unsaid[kind]++
	if l.summary == nil {
		l.summary = time.AfterFunc(summaryInterval, l.flush)
	}
}

// flush writes one line for each kind of refusal that has had none.
func (l *refusalLog) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.summary != nil {
		l.summary.Stop()
		l.summary = nil
	}
	for kind, count := range l.unsaid {
		l.write(policy.Record{Transport: policy.TransportHTTP, Caller: kind.caller, Outcome: kind.outcome, Reason: "summary", Count: count})
	}
	clear(l.unsaid)
}

func (l *refusalLog) write(record policy.Record) {
	err := l.audit.Write(record)
	if wasFailing := l.failing.Swap(err != nil); err != nil && !wasFailing {
		l.logger.Error("refused requests are not being audited", "error", err)
	}
}
