package tasks

import (
	"cmp"
	"fmt"
	"iter"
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
	addHeadings func(to []heading, t *item) []heading
	ofNote      bool // they are the same for all the tasks of a note
	reverse     bool
}

func named(name string) heading { return heading{name: name} }

func either(holds bool, yes, no string) heading {
	if holds {
		return named(yes)
	}
	return named(no)
}

// literally keeps a path from being read as emphasis in its heading.
var literally = strings.NewReplacer(`\`, `\\`, "_", `\_`).Replace

var priorityHeadings = []string{"Highest", "High", "Medium", "Normal", "Low", "Lowest"}

func byHeading(of func(t *item) heading) grouper {
	return grouper{addHeadings: func(to []heading, t *item) []heading { return append(to, of(t)) }}
}

func byNote(name func(f *file) string) grouper {
	g := byHeading(func(t *item) heading { return named(name(t.note)) })
	g.ofNote = true
	return g
}

func addTags(to []heading, t *item) []heading {
	if t.tags == nil {
		return append(to, named("(No tags)"))
	}
	for _, tag := range slices.Compact(slices.Sorted(slices.Values(t.tags))) {
		to = append(to, named(tag))
	}
	return to
}

func groupKeys(today task.Day) map[string]grouper {
	keys := map[string]grouper{
		"status":      byHeading(func(t *item) heading { return either(t.status.Type.Open(), "Todo", "Done") }),
		"status.name": byHeading(func(t *item) heading { return named(t.status.Name) }),
		"status.type": byHeading(func(t *item) heading { return heading{int(t.status.Type), t.status.Type.String()} }),
		"priority":    byHeading(func(t *item) heading { return heading{int(t.Priority), priorityHeadings[t.Priority] + " priority"} }),
		"urgency":     byHeading(func(t *item) heading { return named(strconv.FormatFloat(t.Urgency(today), 'f', 2, 64)) }),
		"recurring":   byHeading(func(t *item) heading { return either(t.recurrence != "", "Recurring", "Not Recurring") }),
		"recurrence":  byHeading(func(t *item) heading { return named(cmp.Or(t.recurrence, "None")) }),
		"heading":     byHeading(func(t *item) heading { return named(cmp.Or(t.heading, "(No heading)")) }),
		"id":          byHeading(func(t *item) heading { return named(t.id) }),
		"path":        byNote(func(f *file) string { return literally(withoutExtension(f.path)) }),
		"folder":      byNote(func(f *file) string { return literally(f.folder) }),
		"root":        byNote(func(f *file) string { return literally(f.root) }),
		"filename":    byNote(func(f *file) string { return "[[" + withoutExtension(f.name) + "]]" }),
		"backlink": byHeading(func(t *item) heading {
			name := withoutExtension(t.note.name)
			return either(t.heading == "", "[["+name+"]]", fmt.Sprintf("[[%s#%s|%[1]s > %[2]s]]", name, t.heading))
		}),
		"tags": {addHeadings: addTags},
	}
	for field, date := range dateFields {
		keys[field] = byHeading(func(t *item) heading {
			switch day := date(t); day {
			case task.InvalidDay:
				return heading{-1, "Invalid " + field + " date"}
			case task.NoDay:
				return named("No " + field + " date")
			default:
				return named(day.Time().Format("2006-01-02 Monday"))
			}
		})
	}
	return keys
}

func (p *parser) grouperAt(at int) (grouper, error) {
	name, reverse := strings.CutSuffix(strings.ToLower(p.statement.text[at:]), " reverse")
	keys := groupKeys(p.today)
	g, known := keys[name]
	if !known {
		return grouper{}, p.statement.errorf(at, `expected a key to group by, and perhaps "reverse": %s`,
			strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
	}
	g.reverse = reverse != (name == "urgency") // the most urgent come first
	return g, nil
}

// section is the tasks of an innermost group, in no order. Its rows are the first that are shown of them.
type section struct {
	group *query.Group
	tasks []*item
	shown int
}

// group appends in order the sections of tasks that stand under the headings above, each showing at most limit.
func (r *run) group(sections []section, tasks iter.Seq[*item], groupers []grouper, above []query.Value, limit int) []section {
	members := r.members(tasks, groupers[0])
	headings := slices.SortedFunc(maps.Keys(members), func(a, b heading) int {
		return cmp.Or(a.rank-b.rank, r.compareText(a.name, b.name), strings.Compare(a.name, b.name))
	})
	if groupers[0].reverse {
		slices.Reverse(headings)
	}
	for _, h := range headings {
		if names := append(above, h.name); len(groupers) > 1 {
			sections = r.group(sections, slices.Values(*members[h]), groupers[1:], names, limit)
		} else {
			sections = append(sections, r.section(*members[h], names, limit))
		}
	}
	return sections
}

func (r *run) section(tasks []*item, headings []query.Value, limit int) section {
	group := &query.Group{Value: slices.Clone(headings), Count: min(limit, len(tasks))}
	if len(headings) == 1 {
		group.Value = headings[0]
	}
	r.budget.Keep(rowBytes + (len(headings)+2*len(tasks))*query.WordBytes)
	return section{group, tasks, group.Count}
}

// members sorts tasks into the groups of one key.
func (r *run) members(tasks iter.Seq[*item], g grouper) map[heading]*[]*item {
	const steps = 40
	var (
		members  = map[heading]*[]*item{}
		headings []heading
		lists    []*[]*item // one for each heading
		lastNote *file
	)
	for t := range tasks {
		if !g.ofNote || t.note != lastNote {
			headings, lists, lastNote = g.addHeadings(headings[:0], t), lists[:0], t.note
			for _, h := range headings {
				list := members[h]
				if list == nil {
					list = new([]*item)
					members[h] = list
				}
				lists = append(lists, list)
			}
		}
		for i, list := range lists {
			r.budget.Spend(steps + len(headings[i].name)/query.WordBytes)
			*list = append(*list, t)
		}
	}
	return members
}
