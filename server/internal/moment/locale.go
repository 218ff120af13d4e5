package moment

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-playground/locales"
)

// Locale is a language and a rule for weeks. It never changes.
type Locale struct {
	// Name is Moment's, such as "de" or "pt-br".
	Name  string
	weeks weekRule

	// The short and long names of months, alone and after a day's number, and
	// the three lengths of the names of days.
	months, monthsAfterDay [2][]string
	days                   [3][]string
	afterDay               *regexp.Regexp // finds a layout that wants monthsAfterDay

	presets    []string // LT, then L to LLLL
	ordinal    func(n int, token string) (suffix string)
	partsOfDay []string // pairs of a starting hour and a word
	zero       rune
}

// English is Moment's default: weeks start on Sunday, and week 1 holds 1 January.
var English = languages[0].locale()

// Locales returns every locale that is known, the English ones first.
var Locales = sync.OnceValue(func() []*Locale {
	all := make([]*Locale, len(languages))
	for i, language := range languages {
		all[i] = language.locale()
	}
	return all
})

// Lookup finds a locale by Moment's or Obsidian's name for it. A region that
// is not known, as in de-LU, means its language.
func Lookup(name string) (*Locale, bool) {
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	bare, _, _ := strings.Cut(name, "-")
	aliases := map[string]string{"zh": "zh-cn", "zh-hk": "zh-tw", "zh-hant": "zh-tw", "no": "nb", "cz": "cs", "en-ie": "en-gb"}
	for _, wanted := range []string{name, bare} {
		wanted = cmp.Or(aliases[wanted], wanted)
		if i := slices.IndexFunc(languages, func(l language) bool { return l.name == wanted }); i >= 0 {
			return languages[i].locale(), true
		}
	}
	return nil, false
}

// WithWeekStart moves the first day of the week, as the Calendar plugin does.
// The rest of the rule stays, so English with a Monday start is not ISO.
func (l *Locale) WithWeekStart(first time.Weekday) *Locale {
	moved := *l
	moved.weeks.first = first
	return &moved
}

// WeekStart returns the first day of the week.
func (l *Locale) WeekStart() time.Weekday { return l.weeks.first }

func (l *Locale) monthNames(token, layout string) []string {
	length := len(token) - len("MMM")
	if l.afterDay != nil && l.afterDay.MatchString(layout) {
		return l.monthsAfterDay[length]
	}
	return l.months[length]
}

func (l *Locale) meridiem(t time.Time) (word string) {
	for part := range slices.Chunk(l.partsOfDay, 2) {
		if from, _ := strconv.ParseFloat(part[0], 64); float64(t.Hour())+float64(t.Minute())/60 >= from {
			word = part[1]
		}
	}
	return word
}

func (l *Locale) localDigits(text string) string { return swapDigits(text, '0', l.zero, ',', '،') }
func (l *Locale) asciiDigits(text string) string { return swapDigits(text, l.zero, '0', '،', ',') }

// swapDigits changes the script of digits. The two languages that have their own also have a comma.
func swapDigits(text string, zero, newZero, comma, newComma rune) string {
	if zero == newZero {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case zero <= r && r <= zero+9:
			return r - zero + newZero
		case r == comma:
			return newComma
		}
		return r
	}, text)
}

// language is how to make a Locale from CLDR's names. A zero field keeps what CLDR, or English, has.
type language struct {
	name  string
	cldr  func() locales.Translator
	weeks weekRule
	// The tokens whose names Moment spells otherwise. CLDR's months are those that follow a day's number.
	MMMM, MMM, dddd, ddd, dd respelling
	// afterDay is set if months inflect, and matches the layouts in which they do.
	afterDay    string
	mmmAfterDay respelling
	presets     string
	ordinal     func(n int, token string) string
	partsOfDay  string
	zero        rune
}

func (l language) locale() *Locale {
	cldr := l.cldr()
	shortest := cldr.WeekdaysShort()
	if len(shortest) == 0 {
		shortest = cldr.WeekdaysAbbreviated()
	}
	locale := &Locale{
		Name: l.name, weeks: l.weeks, ordinal: l.ordinal, zero: cmp.Or(l.zero, '0'),
		months:     [2][]string{l.MMM.of(cldr.MonthsAbbreviated()), l.MMMM.of(cldr.MonthsWide())},
		days:       [3][]string{l.dd.of(shortest), l.ddd.of(cldr.WeekdaysAbbreviated()), l.dddd.of(cldr.WeekdaysWide())},
		presets:    strings.Split(l.presets, "|"),
		partsOfDay: strings.Split(cmp.Or(l.partsOfDay, "0|AM|12|PM"), "|"),
	}
	if locale.monthsAfterDay = locale.months; l.afterDay != "" {
		locale.afterDay = regexp.MustCompile(l.afterDay)
		locale.monthsAfterDay = [2][]string{l.mmmAfterDay.of(locale.months[0]), each(straightQuote)(cldr.MonthsWide())}
	}
	return locale
}

// respelling turns CLDR's names into Moment's.
type respelling func(names []string) []string

func (r respelling) of(names []string) []string {
	if r == nil {
		return names
	}
	return r(names)
}

// spelt replaces the names whole.
func spelt(names string) respelling { return func([]string) []string { return strings.Fields(names) } }

// each passes every name through the steps.
func each(steps ...func(string) string) respelling {
	return func(names []string) []string {
		names = slices.Clone(names)
		for i := range names {
			for _, step := range steps {
				names[i] = step(names[i])
			}
		}
		return names
	}
}

// but replaces parts of the names, given in pairs.
func but(pairs ...string) respelling {
	return func(names []string) []string { return each(strings.NewReplacer(pairs...).Replace)(names) }
}

func noDot(name string) string         { return strings.TrimSuffix(name, ".") }
func withDot(name string) string       { return name + "." }
func firstTwo(name string) string      { return string([]rune(name)[:2]) }
func straightQuote(name string) string { return strings.ReplaceAll(name, "’", "'") }

func capital(name string) string {
	letters := []rune(name)
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}
