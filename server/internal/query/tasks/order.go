package tasks

import (
	"cmp"
	"hash/fnv"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

// sorter compares two tasks.
type sorter func(a, b *item) int

func by[T cmp.Ordered](key func(*item) T) sorter {
	return func(a, b *item) int { return cmp.Compare(key(a), key(b)) }
}

// firstIf puts the tasks that pass before the others.
func firstIf(test filter) sorter {
	return by(func(t *item) int {
		if test(t) {
			return 0
		}
		return 1
	})
}

func (r *run) byText(key func(*item) string) sorter {
	return func(a, b *item) int { return r.compareText(key(a), key(b)) }
}

func (r *run) compareText(a, b string) int {
	r.budget.Spend(min(len(a), len(b)) / query.WordBytes)
	return r.collator.Compare(a, b)
}

// once remembers a key that is slow to make.
func once[T any](key func(*item) T) func(*item) T {
	known := map[*item]T{}
	return func(t *item) T {
		value, ok := known[t]
		if !ok {
			value = key(t)
			known[t] = value
		}
		return value
	}
}

// sortKeys returns every order but that by a later tag.
func (r *run) sortKeys() map[string]sorter {
	if r.orders != nil {
		return r.orders
	}
	r.orders = map[string]sorter{
		"status":      firstIf(func(t *item) bool { return t.status.Type.Open() }),
		"status.type": by(func(t *item) uint8 { return uint8(t.status.Type) }),
		"priority":    by(func(t *item) uint8 { return uint8(t.Priority) }),
		"urgency":     by(func(t *item) float64 { return -t.Urgency(r.today) }),
		"recurring":   firstIf(func(t *item) bool { return t.recurrence != "" }),
		"description": r.byText(once(func(t *item) string { return shownStart(t.description) })),
		"tag":         r.byTag(1),
		// The same all day, as in the plugin, so that pages fit together.
		"random": by(once(func(t *item) uint32 {
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(r.today.String() + t.description))
			return hash.Sum32()
		})),
	}
	for name, day := range dateFields {
		r.orders[name] = by(day)
	}
	for _, name := range []string{"status.name", "path", "filename", "heading", "id"} {
		r.orders[name] = r.byText(textFields[name])
	}
	return r.orders
}

// byTag sorts by a task's nth tag. Those with fewer follow, and last those with none.
func (r *run) byTag(nth int) sorter {
	hasNth, hasAny := firstIf(func(t *item) bool { return len(t.tags) >= nth }), firstIf(func(t *item) bool { return t.tags != nil })
	return func(a, b *item) int {
		if len(a.tags) < nth || len(b.tags) < nth {
			return cmp.Or(hasNth(a, b), hasAny(a, b))
		}
		return r.compareText(a.tags[nth-1], b.tags[nth-1])
	}
}

var (
	leadingLink  = text.LazyRegexp(`^\[\[?(?:[^\]|]*\|)?([^\]]*)\]\]?`)
	leadingMarks = []string{"**", "*", "==", "__", "_"}
	sortTail     = text.LazyRegexp(`^( reverse)?(?:\s*(\d+))?`)
)

// shownStart takes off the markup that opens a description.
func shownStart(text string) string {
	if strings.HasPrefix(text, "[") {
		text = leadingLink().ReplaceAllString(text, "$1")
	}
	for _, mark := range leadingMarks {
		if rest, ok := strings.CutPrefix(text, mark); ok {
			if end := strings.IndexByte(rest, mark[0]); end > 0 && strings.HasPrefix(rest[end:], mark) {
				text = rest[:end] + rest[end+len(mark):]
			}
		}
	}
	return text
}

// sorterAt reads a sort key. The plugin takes the key that the text starts with, and skips what it does not know after it.
func (p *parser) sorterAt(at int) (sorter, error) {
	text, keys, name := strings.ToLower(p.statement.text[at:]), p.sortKeys(), ""
	for key := range keys {
		if strings.HasPrefix(text, key) && len(key) > len(name) {
			name = key
		}
	}
	if name == "" {
		return nil, p.statement.errorf(at, "expected a sort key: %s", strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
	}
	order, tail := keys[name], sortTail().FindStringSubmatch(text[len(name):])
	if nth, _ := strconv.Atoi(tail[2]); name == "tag" && nth > 1 {
		order = p.byTag(nth)
	}
	if skipped := text[len(name)+len(tail[0]):]; strings.Contains(skipped, " ") {
		p.warn("the plugin skips %s; only \"reverse\", straight after the key, turns the order", query.Quote(strings.TrimSpace(skipped)))
	}
	if tail[1] != "" {
		return func(a, b *item) int { return order(b, a) }, nil
	}
	return order, nil
}

// first returns the first n tasks in order.
func (r *run) first(tasks iter.Seq[*item], n int, sorters []sorter) []*item {
	first := top.New(n, func(a, b *item) int {
		r.budget.Spend(1 + len(sorters))
		for _, order := range sorters {
			if c := order(a, b); c != 0 {
				return c
			}
		}
		return r.defaultOrder(a, b)
	})
	for t := range tasks {
		first.Offer(t)
	}
	return first.Sorted()
}

// defaultOrder follows every query's own.
func (r *run) defaultOrder(a, b *item) int {
	switch {
	case a.status.Type != b.status.Type:
		return cmp.Compare(a.status.Type, b.status.Type)
	case a.Plan == b.Plan:
	case a.Urgency(r.today) != b.Urgency(r.today):
		return cmp.Compare(b.Urgency(r.today), a.Urgency(r.today))
	case a.Due != b.Due:
		return cmp.Compare(a.Due, b.Due)
	case a.Priority != b.Priority:
		return cmp.Compare(a.Priority, b.Priority)
	}
	if order := r.collator.Compare(a.note.path, b.note.path); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.note.path, b.note.path), a.line-b.line)
}
