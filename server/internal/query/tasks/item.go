package tasks

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// file is a path in the parts that queries name. Folder and root end in '/'.
type file struct{ path, folder, root, name string }

func fileAt(at string) file {
	f := file{path: at, folder: "/", root: "/", name: path.Base(at)}
	if last := strings.LastIndexByte(at, '/'); last >= 0 {
		f.folder, f.root = at[:last+1], at[:strings.IndexByte(at, '/')+1]
	}
	return f
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, ".md") }

// item is a task as the plugin reads it. It is shared between runs, and never changes.
type item struct {
	task.Plan
	created, done, cancelled task.Day

	note     *file
	status   *task.Status
	line     int
	indented bool

	text        string // all that follows the checkbox
	description string // without the fields and the global filter
	heading     string
	recurrence  string // in the plugin's words
	id          string
	dependsOn   []string
	tags        []string // with '#'
}

// happens returns the earliest of the days on which a task can be worked on.
func (t *item) happens() task.Day {
	earliest := task.NoDay
	for _, day := range [...]task.Day{t.Start, t.Scheduled, t.Due} {
		if day.Valid() {
			earliest = min(earliest, day)
		}
	}
	return earliest
}

// reading is the settings that a note's items depend on, in print.
type reading string

// items visits every task, by path and line.
func (r *run) items(yield func(*item) bool) {
	key := reading(fmt.Sprintf("%#v %#v", r.settings.Rules, r.settings.FileDates))
	reader := noteReader{Settings: r.settings, statuses: map[rune]*task.Status{}}
	itemsAt := r.Vault.DerivedAt(key, func(at string) any {
		if !strings.EqualFold(path.Ext(at), ".md") {
			return (*note)(nil)
		}
		return reader.read(at, r.Vault.Text(at))
	})
	for place := range r.Vault.Paths() {
		r.budget.Spend(1)
		if n := itemsAt(place).(*note); n != nil {
			for i := range n.items {
				if !yield(&n.items[i]) {
					return
				}
			}
		}
	}
}

// note is a file and its tasks.
type note struct {
	items []item
	file
}

type noteReader struct {
	*Settings
	statuses map[rune]*task.Status
	notes    query.Slab[note]
	items    query.Slab[item]
}

// read returns nil for a note with no tasks. What it keeps is copied out of text.
func (r *noteReader) read(at, text string) *note {
	var items []item
	var heading string
	for _, found := range markdown.TasksIn(text) {
		if !strings.Contains(found.Span.In(text), r.GlobalFilter) {
			continue
		}
		if heading != found.Heading.In(text) {
			heading = strings.Clone(found.Heading.In(text))
		}
		if r.statuses[found.Status] == nil {
			r.statuses[found.Status] = new(r.Status(found.Status))
		}
		t := r.readItem(strings.Clone(found.Span.In(text)))
		t.status, t.line, t.indented, t.heading = r.statuses[found.Status], found.Line, found.Indented, heading
		items = append(items, t)
	}
	if items == nil {
		return nil
	}
	n := &r.notes.Keep(note{r.items.Keep(items...), fileAt(at)})[0]
	day := r.FileDates.of(n.file)
	for i := range n.items {
		t := &n.items[i]
		if t.note = &n.file; t.Start == task.NoDay && t.Scheduled == task.NoDay && t.Due == task.NoDay {
			t.Scheduled = day
		}
	}
	return n
}

func (s *Settings) readItem(text string) item {
	f := task.Read(text, s.Notation)
	t := item{
		Plan: f.Plan(), created: task.ParseDay(f.Created), done: task.ParseDay(f.Done), cancelled: task.ParseDay(f.Cancelled),
		text: text, description: task.Description(text, s.Notation), id: f.ID,
	}
	if f.Recurrence != "" {
		t.recurrence = task.RuleText(f.Recurrence)
	}
	if f.DependsOn != "" {
		t.dependsOn = strings.Split(strings.ReplaceAll(f.DependsOn, " ", ""), ",")
	}
	// The plugin has its own idea of a tag: digits alone make one, and so does one in code.
	for word := range strings.FieldsSeq(t.description) {
		if word[0] != '#' {
			continue
		}
		if end := strings.IndexAny(word[1:], `!@#$%^&*(),.?":{}|<>`); end >= 0 {
			word = word[:1+end]
		}
		if len(word) > 1 && word != s.GlobalFilter {
			t.tags = append(t.tags, word)
		}
	}
	if s.GlobalFilter != "" {
		t.description = strings.TrimSpace(strings.Replace(t.description, s.GlobalFilter, "", 1))
	}
	return t
}

var datesInNames = []*regexp.Regexp{regexp.MustCompile(`(\d{4})-(\d\d)-(\d\d)`), regexp.MustCompile(`(\d{4})(\d\d)(\d\d)`)}

func (d FileDates) of(f file) task.Day {
	holds := func(folder string) bool { return strings.HasPrefix(f.path, strings.Trim(folder, "/")+"/") }
	if !d.Enabled || len(d.Folders) > 0 && !slices.ContainsFunc(d.Folders, holds) {
		return task.NoDay
	}
	name := withoutExtension(f.name)
	if t, ok := moment.English.Parse(name, d.Format, time.Now()); ok && moment.Format(t, d.Format) == name {
		return task.DayOf(t)
	}
	for _, pattern := range datesInNames {
		if parts := pattern.FindStringSubmatch(name); parts != nil {
			if day := task.ParseDay(strings.Join(parts[1:], "-")); day.Valid() {
				return day
			}
			break
		}
	}
	return task.NoDay
}

// dependencies are the ids that tasks not yet done have, and those that they wait for.
type dependencies struct{ open, awaited map[string]bool }

func (r *run) dependencies() *dependencies {
	if r.waits != nil {
		return r.waits
	}
	r.waits = &dependencies{map[string]bool{}, map[string]bool{}}
	for t := range r.items {
		if (t.id != "" || t.dependsOn != nil) && t.status.Type.Open() {
			r.waits.open[t.id] = true
			for _, id := range t.dependsOn {
				r.waits.awaited[id] = true
			}
		}
	}
	return r.waits
}
