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
)

// note is a file and its tasks. It is shared between runs, and never changes.
type note struct {
	file
	items []item
}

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

// item is a task as the plugin reads it.
type item struct {
	task.Plan
	created, done, cancelled task.Day

	note     *note
	line     int
	symbol   rune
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

// reading is the settings that a note's items depend on.
type reading struct {
	notation          task.Notation
	filter, fileDates string
}

func (r *run) readNotes() {
	s := r.settings
	var key any = reading{s.Notation, s.GlobalFilter, fmt.Sprintf("%#v", s.FileDates)}
	var at string
	read := func() any { return s.readNote(at, r.Vault.Text(at)) }
	for _, at = range r.Vault.Paths() {
		if r.budget.Spend(1); !strings.EqualFold(path.Ext(at), ".md") {
			continue
		}
		if n := r.Vault.Derived(at, key, read).(*note); n != nil {
			r.notes = append(r.notes, n)
		}
	}
}

// readNote returns nil for a note with no tasks. What it keeps is copied out of text.
func (s *Settings) readNote(at, text string) *note {
	var n *note
	var heading string
	for _, found := range markdown.TasksIn(text) {
		if !strings.Contains(found.Span.In(text), s.GlobalFilter) {
			continue
		}
		if n == nil {
			n = &note{file: fileAt(strings.Clone(at))}
		}
		if heading != found.Heading.In(text) {
			heading = strings.Clone(found.Heading.In(text))
		}
		t := s.readItem(strings.Clone(found.Span.In(text)))
		t.note, t.line, t.symbol, t.indented, t.heading = n, found.Line, found.Status, found.Indented, heading
		n.items = append(n.items, t)
	}
	if n != nil && s.FileDates.Enabled {
		day := s.FileDates.of(n.file)
		for i := range n.items {
			if t := &n.items[i]; t.Start == task.NoDay && t.Scheduled == task.NoDay && t.Due == task.NoDay {
				t.Scheduled = day
			}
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
	if len(d.Folders) > 0 && !slices.ContainsFunc(d.Folders, holds) {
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
	for _, n := range r.notes {
		for i := range n.items {
			if t := &n.items[i]; (t.id != "" || t.dependsOn != nil) && r.status(t.symbol).Type.Open() {
				r.waits.open[t.id] = true
				for _, id := range t.dependsOn {
					r.waits.awaited[id] = true
				}
			}
		}
	}
	return r.waits
}
