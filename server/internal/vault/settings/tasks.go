package settings

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/tasks"
)

// tasksFile is the Tasks plugin's data.json.
type tasksFile struct {
	GlobalFilter     string `json:"globalFilter"`
	TaskFormat       string `json:"taskFormat"`
	SetCreatedDate   bool   `json:"setCreatedDate"`
	SetDoneDate      bool   `json:"setDoneDate"`
	SetCancelledDate bool   `json:"setCancelledDate"`
	NextBelow        bool   `json:"recurrenceOnNextLine"`
	DropScheduled    bool   `json:"removeScheduledDateOnRecurrence"`
	StatusSettings   struct {
		Core   []tasksStatus `json:"coreStatuses"`
		Custom []tasksStatus `json:"customStatuses"`
	} `json:"statusSettings"`

	GlobalQuery     string            `json:"globalQuery"`
	Presets         map[string]string `json:"presets"`
	Includes        map[string]string `json:"includes"` // what presets were once called
	FileDates       bool              `json:"useFilenameAsScheduledDate"`
	FileDateFormat  string            `json:"filenameAsScheduledDateFormat"`
	FileDateFolders []string          `json:"filenameAsDateFolders"`
}

type tasksStatus struct {
	Symbol string `json:"symbol"`
	Name   string `json:"name"`
	Next   string `json:"nextStatusSymbol"`
	Type   string `json:"type"`
}

func (s *Settings) tasksFile(ctx context.Context) (tasksFile, error) {
	file := tasksFile{SetDoneDate: true, SetCancelledDate: true}
	err := s.consult(ctx, dataFile(TasksID), &file)
	return file, err
}

// Tasks returns the rules for changing tasks. With the plugin off, only its notation is followed.
func (s *Settings) Tasks(ctx context.Context) (task.Rules, error) {
	enabled, err := s.Enabled(ctx, TasksID)
	if err != nil {
		return task.Rules{}, err
	}
	file, err := s.tasksFile(ctx)
	if !enabled {
		return task.Rules{Notation: file.rules().Notation}, err
	}
	return file.rules(), err
}

// TaskQueries returns the settings for Tasks queries, which run whether or not the plugin is on.
func (s *Settings) TaskQueries(ctx context.Context) (tasks.Settings, error) {
	file, err := s.tasksFile(ctx)
	if file.Presets == nil {
		file.Presets = file.Includes
	}
	return tasks.Settings{
		Rules: file.rules(), GlobalQuery: file.GlobalQuery, Presets: file.Presets,
		FileDates: tasks.FileDates{Enabled: file.FileDates, Format: file.FileDateFormat, Folders: file.FileDateFolders},
	}, err
}

func (f tasksFile) rules() task.Rules {
	rules := task.Defaults()
	rules.GlobalFilter = strings.TrimSpace(f.GlobalFilter)
	rules.SetCreatedDate, rules.SetDoneDate, rules.SetCancelledDate = f.SetCreatedDate, f.SetDoneDate, f.SetCancelledDate
	rules.NextBelow, rules.DropScheduled = f.NextBelow, f.DropScheduled
	if f.TaskFormat == "dataview" {
		rules.Notation = task.Dataview
	}
	const coreStatuses = 2 // of the defaults; the rest are custom ones
	core, custom := rules.Statuses[:coreStatuses], rules.Statuses[coreStatuses:]
	rules.Statuses = slices.Concat(statusesOr(f.StatusSettings.Core, core), statusesOr(f.StatusSettings.Custom, custom))
	return rules
}

func statusesOr(given []tasksStatus, defaults []task.Status) (statuses []task.Status) {
	if given == nil {
		return defaults
	}
	for _, status := range given {
		symbol, size := utf8.DecodeRuneInString(status.Symbol)
		next, _ := utf8.DecodeRuneInString(status.Next + " ")
		if kind, _ := task.TypeNamed(status.Type); size > 0 && size == len(status.Symbol) {
			statuses = append(statuses, task.Status{Symbol: symbol, Name: status.Name, Next: next, Type: kind})
		}
	}
	return statuses
}
