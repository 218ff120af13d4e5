package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/periodic"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

// Periodic is embedded in the input of a tool that can work on a periodic note.
type Periodic struct {
	Period string `json:"period,omitzero" enum:"day,week,month,quarter,year"`
}

func (p Periodic) unit() moment.Unit { return cmp.Or(moment.Unit(p.Period), moment.Day) }

// ParseDay returns the present time of day on the day that date names; "" is today.
func ParseDay(date string) (time.Time, error) { return dayFrom(time.Now(), date) }

// parseDay is ParseDay by the draft's clock, which stands still for a change that was held for review.
func (d *Draft) parseDay(date string) (time.Time, error) { return dayFrom(d.Now(), date) }

func dayFrom(now time.Time, date string) (time.Time, error) {
	switch strings.ToLower(strings.TrimSpace(date)) {
	case "", "today":
		return now, nil
	case "yesterday":
		return now.AddDate(0, 0, -1), nil
	case "tomorrow":
		return now.AddDate(0, 0, 1), nil
	}
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(date))
	if err != nil {
		return time.Time{}, fault.InvalidArgument.Errorf("%.40q is not a date; use one such as 2027-01-31, or today, yesterday or tomorrow", date)
	}
	clock := time.Duration(now.Hour()*3600+now.Minute()*60+now.Second()) * time.Second
	return moment.Date(day.Year(), day.Month(), day.Day(), clock, now.Location()), nil
}

// opener is Draft.Open or Draft.Inspect.
type opener func(ctx context.Context, name, extension string) (*vault.File, error)

// note returns the note of the period that holds date by way of open, or creates it.
func (p Periodic) note(ctx context.Context, d *Draft, date string, open opener) (*vault.File, error) {
	day, err := d.parseDay(date)
	if err != nil {
		return nil, err
	}
	series, err := d.PeriodicToWrite(ctx, p.unit())
	if err != nil {
		return nil, err
	}
	return periodicNote(ctx, d, series, day, open)
}

// periodicNote lists the vault only if the note is not where the settings put it.
func periodicNote(ctx context.Context, d *Draft, series periodic.Series, day time.Time, open opener) (*vault.File, error) {
	expected := series.Path(day)
	_, exists, err := d.Exists(ctx, expected)
	if err != nil {
		return nil, err
	}
	if exists {
		return open(ctx, expected, vault.Note)
	}
	paths, err := d.AllPaths(ctx)
	if err != nil {
		return nil, err
	}
	existing := series.Among(paths)
	match := existing.Find(day)
	for _, warning := range describeMatch(existing, match, expected) {
		d.Warn("%s", warning)
	}
	if match.Exists {
		return open(ctx, match.Path, vault.Note)
	}
	if series.Maker == periodic.Beta {
		if err := warnOfClaims(ctx, d, existing.Series, day); err != nil {
			return nil, err
		}
	}
	if !series.Configured {
		d.Warn("no plugin of this vault keeps %s notes, so this one has the default name and folder", series.Adjective())
	}
	return createPeriodic(ctx, d, existing.Series, match.Path, day)
}

// warnOfClaims names the notes that the beta takes for a period's by a property.
// They are not written to, since any note may have a property called "day".
func warnOfClaims(ctx context.Context, d *Draft, series periodic.Series, day time.Time) error {
	notes, err := d.NotesWith(ctx, series.Folder, string(series.Period), series.Locale.Format(day, series.Format))
	if len(notes) > 0 {
		d.Warn("Periodic Notes may take %s, by the property %q, for the same %s as %q",
			text.SomeQuoted(notes), series.Period, series.Period, series.Path(day))
	}
	return err
}

// describeMatch says where a note's name is not simply the one that the settings give.
func describeMatch(existing *periodic.Existing, match periodic.Match, expected string) (warnings []string) {
	const advice = "if Obsidian's language or week start is the cause, set locale in this server's settings"
	switch {
	case match.Exists:
		warnings = append(warnings, fmt.Sprintf("the existing note %q was used, not %q; %s", match.Path, expected, advice))
	case match.Path != expected:
		warnings = append(warnings, fmt.Sprintf("the other %s notes are named as in the locale %s, so this one is %q, not %q; %s",
			existing.Adjective(), existing.Locale.Name, match.Path, expected, advice))
	}
	if len(match.Alike) > 0 {
		remedy := advice
		if path.Base(match.Alike[0]) == path.Base(match.Path) {
			remedy = "if that is where these notes belong, name the folder in Obsidian's settings for them"
		}
		warnings = append(warnings, fmt.Sprintf("%s may be meant for the same %s as %q; %s", text.SomeQuoted(match.Alike), existing.Period, match.Path, remedy))
	}
	return warnings
}

// openNote opens a note to be edited. A periodic note is created from its template if it is missing.
func openNote(ctx context.Context, d *Draft, name string) (*vault.File, error) {
	note, missing := d.Open(ctx, name, vault.Note)
	if !fault.Is(missing, fault.NotFound) {
		return note, missing
	}
	cleaned, _ := naming.Clean(name)
	cleaned, _ = naming.WithExtension(cleaned, vault.Note)
	for _, period := range periodic.Periods {
		series, err := d.PeriodicToWrite(ctx, period)
		if err != nil || !series.Configured {
			continue
		}
		day, named := series.DayOf(cleaned, d.Now())
		if !named && series.DependsOnLocale() {
			paths, _ := d.AllPaths(ctx) // without them the note is still missing
			day, named = series.Among(paths).DayOf(cleaned, d.Now())
		}
		if named {
			return periodicNote(ctx, d, series, day, d.Open)
		}
	}
	return nil, missing
}

// read returns the note of the period that holds date.
func (p Periodic) read(ctx context.Context, c *Call, date string) (vault.Text, error) {
	day, err := ParseDay(date)
	if err != nil {
		return vault.Text{}, err
	}
	series, err := c.Periodic(ctx, p.unit())
	if err != nil {
		return vault.Text{}, err
	}
	expected := series.Path(day)
	note, err := c.ReadPath(ctx, expected, vault.Note)
	warnings := c.SettingsWarnings()
	if fault.Is(err, fault.NotFound) {
		paths, listErr := c.AllPaths(ctx)
		if listErr != nil {
			return note, listErr
		}
		existing := series.Among(paths)
		match := existing.Find(day)
		warnings = append(describeMatch(existing, match, expected), warnings...)
		if !match.Exists {
			missing := fmt.Sprintf("there is no %s note %q; daily_open or daily_append creates it", series.Adjective(), match.Path)
			return note, fault.NotFound.Errorf("%s", strings.Join(append([]string{missing}, warnings...), ". Also, "))
		}
		note, err = c.ReadPath(ctx, match.Path, vault.Note)
	}
	note.Warnings = append(note.Warnings, warnings...)
	return note, err
}

// between returns the notes that exist for the periods from one date's to
// another's, in order. If there are none, those that are alike stand in.
func (p Periodic) between(ctx context.Context, c *Call, date, until string) (notes, warnings []string, err error) {
	first, last, err := parseRange(date, until)
	if err != nil {
		return nil, nil, err
	}
	series, err := c.Periodic(ctx, p.unit())
	if err != nil {
		return nil, nil, err
	}
	paths, err := c.AllPaths(ctx)
	if err != nil {
		return nil, nil, err
	}
	notes, alike := series.Among(paths).Between(first, last)
	usual := fmt.Sprintf("by the vault's settings a %s note is named like %q", series.Adjective(), series.Path(first))
	switch {
	case len(notes) == 0 && len(alike) == 0:
		return nil, []string{"there is no note in that range; " + usual}, nil
	case len(notes) == 0:
		return alike, []string{usual + "; there is none in that range, so these are the notes that are named for those dates"}, nil
	case len(alike) > 0:
		return notes, []string{fmt.Sprintf("%s, so this leaves out %s, which paths can read", usual, text.SomeQuoted(alike))}, nil
	}
	return notes, nil, nil
}

func parseRange(date, until string) (first, last time.Time, err error) {
	const mostYears = 100
	if first, err = ParseDay(date); err != nil {
		return first, last, err
	}
	switch last, err = ParseDay(until); {
	case err != nil:
	case last.Format(time.DateOnly) < first.Format(time.DateOnly):
		err = fault.InvalidArgument.Errorf("until, %s, is before date, %s; swap them", last.Format(time.DateOnly), first.Format(time.DateOnly))
	case last.Year()-first.Year() > mostYears:
		err = fault.InvalidArgument.Errorf("date and until are over %d years apart; give a shorter range", mostYears)
	}
	return first, last, err
}
