package template

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

const dayFormat = "YYYY-MM-DD"

// members makes an object. A member that it lacks may be one that Templater has.
func members(all map[string]value) object {
	return func(name string) (value, error) {
		if found, ok := all[name]; ok {
			return found, nil
		}
		return nil, errNeedsApp
	}
}

type arguments []value

func (a arguments) at(i int) value {
	if i < len(a) {
		return a[i]
	}
	return nil
}

func (a arguments) text(i int, fallback string) string {
	if a.at(i) == nil {
		return fallback
	}
	text, _ := printed(a[i])
	return text
}

// whole returns an argument that must be a whole number, or the text of one.
func (a arguments) whole(i int) (int, error) {
	n, err := strconv.ParseFloat(a.text(i, ""), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > 1e6 {
		return 0, errNeedsApp
	}
	return int(n), nil
}

func (t Templater) globals(name string) (value, error) {
	return members(map[string]value{
		"moment": function(t.moment),
		"window": members(map[string]value{"moment": function(t.moment)}),
		"tp": members(map[string]value{
			"date": t.dateModule(), "file": t.fileModule(), "frontmatter": fields(t.Properties),
			"obsidian": members(map[string]value{"moment": function(t.moment)}),
		}),
	})(name)
}

// formatting is a function whose one argument is the format of a fixed date.
func (t Templater) formatting(date time.Time, fallback string) function {
	return func(args arguments) (value, error) { return t.Locale.Format(date, args.text(0, fallback)), nil }
}

func (t Templater) fileModule() object {
	const fileTimeFormat = "YYYY-MM-DD HH:mm"
	folder := text.FolderOf(t.Path)
	return members(map[string]value{
		"title":              strings.TrimSuffix(path.Base(t.Path), path.Ext(t.Path)),
		"creation_date":      t.formatting(t.Now, fileTimeFormat),
		"last_modified_date": t.formatting(t.Now, fileTimeFormat),
		// The editor removes the mark when the cursor jumps to it.
		"cursor": function(func(arguments) (value, error) { return "", nil }),
		"folder": function(func(args arguments) (value, error) {
			if args.at(0) == true {
				return cmp.Or(folder, "/"), nil
			}
			return folder[strings.LastIndexByte(folder, '/')+1:], nil
		}),
		"path": function(func(args arguments) (value, error) {
			if args.at(0) != true { // where the vault lies on disk is not for every caller
				return nil, errNeedsApp
			}
			return t.Path, nil
		}),
	})
}

func (t Templater) dateModule() object {
	// Both take a format, a step, and a reference date with its format.
	from := func(step func(time.Time, arguments) (time.Time, error)) function {
		return func(args arguments) (value, error) {
			date := t.Now
			if reference := args.text(2, ""); reference != "" {
				var ok bool
				if date, ok = t.parse(reference, args.text(3, "")); !ok {
					return nil, fmt.Errorf("%.60q is not a date in that format", reference)
				}
			}
			date, err := step(date, args)
			return t.Locale.Format(date, args.text(0, dayFormat)), err
		}
	}
	return members(map[string]value{
		"tomorrow":  t.formatting(t.Now.AddDate(0, 0, 1), dayFormat),
		"yesterday": t.formatting(t.Now.AddDate(0, 0, -1), dayFormat),
		"now": from(func(date time.Time, args arguments) (time.Time, error) {
			if _, isNumber := args.at(1).(float64); !isNumber {
				return addDuration(date, args.text(1, ""), 1), nil
			}
			days, err := args.whole(1)
			return date.AddDate(0, 0, days), err
		}),
		"weekday": from(func(date time.Time, args arguments) (time.Time, error) {
			n, err := args.whole(1)
			return t.Locale.Weekday(date, n), err
		}),
	})
}

func (t Templater) parse(text, layout string) (time.Time, bool) {
	if layout == "" {
		return moment.ParseISO(text, t.Now)
	}
	return t.Locale.Parse(text, layout, t.Now)
}

var isoDuration = text.LazyRegexp(strings.ReplaceAll(
	`^([+-]?)P(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`, "#", `([+-]?\d{1,6})`))

// addDuration adds an ISO 8601 duration. As in Moment, any other text shifts nothing.
func addDuration(date time.Time, duration string, sign int) time.Time {
	parts := isoDuration().FindStringSubmatch(duration)
	if parts == nil {
		return date
	}
	if parts[1] == "-" {
		sign = -sign
	}
	for i, unit := range []moment.Unit{moment.Year, moment.Month, moment.Week, moment.Day, moment.Hour, moment.Minute, moment.Second} {
		n, _ := strconv.Atoi(parts[i+2])
		date = moment.Add(date, sign*n, unit)
	}
	return date
}

func (t Templater) moment(args arguments) (value, error) {
	text, isText := args.at(0).(string)
	if args.at(0) == nil {
		return t.momentAt(t.Now, true), nil
	}
	if !isText || len(args) > 2 {
		return nil, errNeedsApp
	}
	date, valid := t.parse(text, args.text(1, ""))
	if !valid && len(args) == 1 { // Moment would go on to the browser's own guesses
		return nil, fmt.Errorf("%.60q is not an ISO date", text)
	}
	return t.momentAt(date, valid), nil
}

// momentAt is one of Moment's date objects.
func (t Templater) momentAt(date time.Time, valid bool) object {
	shift := func(sign int) function {
		return func(args arguments) (value, error) {
			if _, isText := args.at(0).(string); isText && len(args) == 1 {
				return t.momentAt(addDuration(date, args.text(0, ""), sign), valid), nil
			}
			n, err := args.whole(0)
			unit, _ := moment.UnitNamed(args.text(1, "ms"))
			return t.momentAt(moment.Add(date, sign*n, unit), valid), err
		}
	}
	edge := func(of func(time.Time, moment.Unit) time.Time) function {
		return func(args arguments) (value, error) {
			unit, known := moment.UnitNamed(args.text(0, ""))
			if !known {
				return nil, errNeedsApp
			}
			return t.momentAt(of(date, unit), valid), nil
		}
	}
	dayOfWeek := func(zeroth time.Time) function {
		return func(args arguments) (value, error) {
			n, err := args.whole(0)
			return t.momentAt(zeroth.AddDate(0, 0, n), valid), err
		}
	}
	return members(map[string]value{
		"add": shift(1), "subtract": shift(-1), "startOf": edge(t.Locale.StartOf), "endOf": edge(t.Locale.EndOf),
		"day":        dayOfWeek(moment.English.FirstDay(date, moment.Week)),
		"weekday":    dayOfWeek(t.Locale.FirstDay(date, moment.Week)),
		"isoWeekday": dayOfWeek(t.Locale.FirstDay(date, moment.ISOWeek).AddDate(0, 0, -1)),
		"format": function(func(args arguments) (value, error) {
			if !valid {
				return "Invalid date", nil
			}
			return t.Locale.Format(date, args.text(0, "YYYY-MM-DDTHH:mm:ssZ")), nil
		}),
	})
}

// fields is an object of properties, in which a missing one is undefined.
func fields(properties markdown.Properties) object {
	return func(name string) (value, error) {
		for _, property := range properties {
			if property.Name == name {
				return propertyValue(property.Value)
			}
		}
		return nil, nil
	}
}

func propertyValue(v markdown.Value) (value, error) {
	switch v.Kind {
	case markdown.Map:
		return fields(v.Fields), nil
	case markdown.Null:
		return "null", nil
	case markdown.Number:
		return strconv.ParseFloat(v.Text, 64)
	case markdown.List:
		items := make([]string, len(v.Items))
		all := map[string]value{"length": float64(len(items))}
		for i, item := range v.Items {
			if item.Kind == markdown.Map || item.Kind == markdown.List {
				return nil, errNeedsApp
			}
			items[i], all[strconv.Itoa(i)] = item.Text, item.Text
		}
		join := function(func(args arguments) (value, error) { return strings.Join(items, args.text(0, ",")), nil })
		all["join"], all["toString"] = join, join
		return members(all), nil
	}
	return v.Text, nil
}

// member looks into an object, or gives one of the few methods of a string.
func member(of value, name string) (value, error) {
	if inside, isObject := of.(object); isObject {
		return inside(name)
	}
	text, isText := of.(string)
	if !isText {
		return nil, errNeedsApp
	}
	giving := func(result string) function { return func(arguments) (value, error) { return result, nil } }
	return members(map[string]value{
		"toUpperCase": giving(strings.ToUpper(text)), "toLowerCase": giving(strings.ToLower(text)), "trim": giving(strings.TrimSpace(text)),
		"slice": function(func(args arguments) (value, error) {
			units := utf16.Encode([]rune(text))
			bounds := [2]int{0, len(units)}
			for i := range min(len(args), len(bounds)) {
				n, err := args.whole(i)
				if err != nil {
					return nil, err
				}
				if n < 0 {
					n += len(units)
				}
				bounds[i] = min(max(n, 0), len(units))
			}
			return string(utf16.Decode(units[bounds[0]:max(bounds[0], bounds[1])])), nil
		}),
	})(name)
}
