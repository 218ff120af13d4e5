package settings

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/periodic"
)

// Locale is a language and a first day of the week, by name. Either may be empty.
type Locale struct {
	Language  string `json:"localeOverride"`
	WeekStart string `json:"weekStart"`
}

// periodSettings is one period, in any of the layouts.
type periodSettings struct {
	Enabled      bool   `json:"enabled"`
	Folder       string `json:"folder"`
	Format       string `json:"format"`
	Template     string `json:"template"`
	TemplatePath string `json:"templatePath"` // the beta's name for it
}

// periodicNotes is that plugin's settings: those up to 0.0.17, and the beta's sets.
type periodicNotes struct {
	Daily, Weekly, Monthly, Quarterly, Yearly periodSettings

	ActiveCalendarSet string
	CalendarSets      []calendarSet
}

type calendarSet struct {
	ID                              string
	Day, Week, Month, Quarter, Year periodSettings
}

// period returns the settings of the i-th of periodic.Periods.
func (p periodicNotes) period(i int) (periodSettings, periodic.Maker) {
	if len(p.CalendarSets) == 0 {
		return []periodSettings{p.Daily, p.Weekly, p.Monthly, p.Quarterly, p.Yearly}[i], periodic.Plugin
	}
	active := slices.IndexFunc(p.CalendarSets, func(set calendarSet) bool { return set.ID == p.ActiveCalendarSet })
	set := p.CalendarSets[max(active, 0)]
	return []periodSettings{set.Day, set.Week, set.Month, set.Quarter, set.Year}[i], periodic.Beta
}

type calendar struct {
	Locale
	WeeklyNoteFolder, WeeklyNoteFormat, WeeklyNoteTemplate string
}

var defaultFormats = []string{"YYYY-MM-DD", "gggg-[W]ww", "YYYY-MM", "YYYY-[Q]Q", "YYYY"}

// Periodic returns where the vault keeps a period's notes, for a call that only reads them.
func (s *Settings) Periodic(ctx context.Context, period moment.Unit) (periodic.Series, error) {
	return s.series(ctx, period, s.consult, s.plugin)
}

// PeriodicToWrite is Periodic for a write: it refuses if a file that decides the place is damaged.
func (s *Settings) PeriodicToWrite(ctx context.Context, period moment.Unit) (periodic.Series, error) {
	return s.series(ctx, period, s.decode, s.placingPlugin)
}

// series follows the plugins: an enabled period of Periodic Notes wins as a
// whole. Otherwise days are the core plugin's, and weeks are Calendar's.
func (s *Settings) series(
	ctx context.Context, period moment.Unit,
	core func(context.Context, string, any) error, plugin func(context.Context, string, any) (bool, error),
) (series periodic.Series, err error) {
	var notes periodicNotes
	if _, err := plugin(ctx, PeriodicNotesID, &notes); err != nil {
		return series, err
	}
	i := slices.Index(periodic.Periods, period)
	chosen, maker := notes.period(i)
	switch {
	case chosen.Enabled:
	case period == moment.Day:
		chosen, maker = periodSettings{}, periodic.Core
		err = core(ctx, dailyFile, &chosen)
		chosen.Enabled = true
	case period == moment.Week:
		var weeks calendar
		chosen, maker = periodSettings{}, periodic.Plugin
		chosen.Enabled, err = plugin(ctx, CalendarID, &weeks)
		chosen.Folder, chosen.Format, chosen.Template = weeks.WeeklyNoteFolder, weeks.WeeklyNoteFormat, weeks.WeeklyNoteTemplate
	default:
		chosen, maker = periodSettings{}, periodic.Plugin
	}
	if err != nil {
		return series, err
	}
	series = periodic.Series{
		Period: period, Maker: maker, Configured: chosen.Enabled,
		Folder: trimFolder(chosen.Folder), Template: trimFolder(cmp.Or(chosen.TemplatePath, chosen.Template)),
		Format: cmp.Or(strings.TrimSpace(chosen.Format), defaultFormats[i]),
	}
	if !series.DependsOnLocale() {
		plugin = s.plugin
	}
	series.Locale, series.KnowsLanguage, series.KnowsWeekStart, err = s.locale(ctx, plugin)
	return series, err
}

// Locale returns the language and the weeks that the app writes dates in.
func (s *Settings) Locale(ctx context.Context) (*moment.Locale, error) {
	locale, _, _, err := s.locale(ctx, s.plugin)
	return locale, err
}

// locale takes each part from the last that gives it: our own setting, the Periodic Notes beta, Calendar.
func (s *Settings) locale(
	ctx context.Context, plugin func(context.Context, string, any) (bool, error),
) (locale *moment.Locale, knowsLanguage, knowsWeekStart bool, err error) {
	var (
		notes       periodicNotes
		beta, weeks Locale
	)
	if _, err = s.plugin(ctx, PeriodicNotesID, &notes); err == nil && len(notes.CalendarSets) > 0 {
		err = s.consult(ctx, appFile, &beta)
	}
	if err == nil {
		_, err = plugin(ctx, CalendarID, &weeks)
	}
	locale = moment.English
	sources := []Locale{s.OutsideLocale, beta, weeks}
	for _, source := range sources {
		if named, known := moment.Lookup(source.Language); known {
			locale, knowsLanguage = named, true
		} else if source.Language != "" && source.Language != "system-default" {
			s.warn("the vault's locale %.40q is not one that this server knows, so names of months and days may differ from Obsidian's", source.Language)
		}
	}
	for _, source := range sources {
		if first, known := moment.WeekdayNamed(source.WeekStart); known {
			locale, knowsWeekStart = locale.WithWeekStart(first), true
		}
	}
	return locale, knowsLanguage, knowsWeekStart, err
}
