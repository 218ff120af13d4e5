package tasks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// heading is the name of a group. Groups sort by rank, then by name.
type heading struct {
	rank int
	name string
}

// grouper gives the groups of a task.
type grouper struct {
	headings func(t *found) []heading
	reverse  bool
}

func named(name string) []heading { return []heading{{name: name}} }

func either(holds bool, yes, no string) []heading {
	if holds {
		return named(yes)
	}
	return named(no)
}

// literally keeps a path from being read as emphasis in its heading.
var literally = strings.NewReplacer(`\`, `\\`, "_", `\_`).Replace

var priorityHeadings = []string{"Highest", "High", "Medium", "Normal", "Low", "Lowest"}

var groupKeys = func() map[string]func(t *found) []heading {
	keys := map[string]func(t *found) []heading{
		"status":      func(t *found) []heading { return either(t.status.Type.Open(), "Todo", "Done") },
		"status.name": func(t *found) []heading { return named(t.status.Name) },
		"status.type": func(t *found) []heading { return []heading{{int(t.status.Type), t.status.Type.String()}} },
		"priority": func(t *found) []heading {
			return []heading{{int(t.Priority), priorityHeadings[t.Priority] + " priority"}}
		},
		"urgency":    func(t *found) []heading { return named(strconv.FormatFloat(t.urgency, 'f', 2, 64)) },
		"recurring":  func(t *found) []heading { return either(t.recurrence != "", "Recurring", "Not Recurring") },
		"recurrence": func(t *found) []heading { return named(cmp.Or(t.recurrence, "None")) },
		"heading":    func(t *found) []heading { return named(cmp.Or(t.heading, "(No heading)")) },
		"id":         func(t *found) []heading { return named(t.id) },
		"path":       func(t *found) []heading { return named(literally(withoutExtension(t.note.path))) },
		"folder":     func(t *found) []heading { return named(literally(t.note.folder)) },
		"root":       func(t *found) []heading { return named(literally(t.note.root)) },
		"filename":   func(t *found) []heading { return named("[[" + withoutExtension(t.note.name) + "]]") },
		"backlink": func(t *found) []heading {
			name := withoutExtension(t.note.name)
			return either(t.heading == "", "[["+name+"]]", fmt.Sprintf("[[%s#%s|%[1]s > %[2]s]]", name, t.heading))
		},
		"tags": func(t *found) (headings []heading) {
			if t.tags == nil {
				return named("(No tags)")
			}
			for _, tag := range slices.Compact(slices.Sorted(slices.Values(t.tags))) {
				headings = append(headings, heading{name: tag})
			}
			return headings
		},
	}
	for field, date := range dateFields {
		keys[field] = func(t *found) []heading {
			switch day := date(t); day {
			case task.InvalidDay:
				return []heading{{-1, "Invalid " + field + " date"}}
			case task.NoDay:
				return named("No " + field + " date")
			default:
				return named(day.Time().Format("2006-01-02 Monday"))
			}
		}
	}
	return keys
}()

func (p *parser) grouperAt(at int) (grouper, error) {
	name, reverse := strings.CutSuffix(strings.ToLower(p.statement.text[at:]), " reverse")
	if groupKeys[name] == nil {
		return grouper{}, p.statement.errorf(at, `expected a key to group by, and perhaps "reverse": %s`,
			strings.Join(slices.Sorted(maps.Keys(groupKeys)), ", "))
	}
	return grouper{groupKeys[name], reverse != (name == "urgency")}, nil // the most urgent come first
}

// section is the tasks of an innermost group, in no order. Its rows are the first that are shown of them.
type section struct {
	group *query.Group
	tasks []*found
	shown int
}

// group appends in order the sections of tasks that stand under the headings above, each showing at most limit.
func (r *run) group(sections []section, tasks []*found, groupers []grouper, above []query.Value, limit int) []section {
	if len(groupers) == 0 {
		group := &query.Group{Value: slices.Clone(above), Count: min(limit, len(tasks))}
		if len(above) == 1 {
			group.Value = above[0]
		}
		r.budget.Keep(rowBytes + (len(above)+2*len(tasks))*query.WordBytes)
		return append(sections, section{group, tasks, group.Count})
	}
	members := map[heading][]*found{}
	for _, t := range tasks {
		for _, h := range groupers[0].headings(t) {
			const steps = 40
			r.budget.Spend(steps + len(h.name)/query.WordBytes)
			members[h] = append(members[h], t)
		}
	}
	headings := slices.SortedFunc(maps.Keys(members), func(a, b heading) int {
		return cmp.Or(a.rank-b.rank, r.compareText(a.name, b.name), strings.Compare(a.name, b.name))
	})
	if groupers[0].reverse {
		slices.Reverse(headings)
	}
	for _, h := range headings {
		sections = r.group(sections, members[h], groupers[1:], append(above, h.name), limit)
	}
	return sections
}
