package tasks

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// instructions are a query, read.
type instructions struct {
	filters           []filter
	sorters           []sorter
	groupers          []grouper
	columns           *grouper // of "view columns by", which groups before all others
	limit, groupLimit int
	tree              bool
	warnings          []string
}

// parser adds statements to instructions.
type parser struct {
	*run
	instructions
	statement statement // the present one
}

var (
	ignoreLine   = text.LazyRegexp(`(?i)^ignore global query`)
	layoutLine   = text.LazyRegexp(`(?i)^(?:(?:hide|show|view) |short|full|explain|ignore global query)`)
	treeLine     = text.LazyRegexp(`(?i)^(hide|show) +tree`)
	limitLine    = text.LazyRegexp(`(?i)^limit (groups )?(?:to )?(\d+)`)
	orderLine    = text.LazyRegexp(`(?i)^(sort|group|view columns) by +`)
	functionLine = text.LazyRegexp(`(?i)^(?:filter|sort|group|view columns) by function\b`)

	lowerOperator = text.LazyRegexp(`[)\]}"]\s*([aA]nd|[xX]?or|Or)\s*(?i:not\s*)?[(\[{"]`)
)

// parse reads the global query, then the instructions in the properties of This, then source.
func (r *run) parse(source string) (instructions, error) {
	const extra = "TQ_extra_instructions"
	elsewhere := func(text, origin string) []statement {
		statements := split(text)
		for i := range statements {
			statements[i].origin = origin
		}
		return statements
	}
	statements, err := r.expand(append(elsewhere(textOf(r.property(extra), "\n"), "the property "+extra), split(source)...), 0)
	if err != nil {
		return instructions{}, err
	}
	if !slices.ContainsFunc(statements, func(s statement) bool { return ignoreLine().MatchString(s.text) }) {
		global, err := r.expand(elsewhere(r.settings.GlobalQuery, "the plugin's global query"), 0)
		if err != nil {
			return instructions{}, err
		}
		statements = append(global, statements...)
	}
	p := parser{run: r, instructions: instructions{limit: math.MaxInt, groupLimit: math.MaxInt}}
	p.tree = r.property("TQ_show_tree") == true
	for _, s := range statements {
		if err := p.add(s); err != nil {
			return instructions{}, err
		}
	}
	if p.columns != nil {
		p.groupers = slices.Insert(p.groupers, 0, *p.columns)
	}
	if len(p.groupers) > query.MaxDepth {
		return instructions{}, query.TooLarge(subject, "it groups over %d times", query.MaxDepth)
	}
	return p.instructions, nil
}

func (p *parser) add(s statement) error {
	p.statement = s
	if order := orderLine().FindStringSubmatch(s.text); order != nil && !functionLine().MatchString(s.text) {
		return p.addOrder(strings.ToLower(order[1]), len(order[0]))
	}
	if limit := limitLine().FindStringSubmatch(s.text); limit != nil {
		n, _ := strconv.Atoi(limit[2]) // too many digits give the largest number
		if limit[1] == "" {
			p.limit = n
		} else {
			p.groupLimit = n
		}
		return nil
	}
	if layoutLine().MatchString(s.text) && !functionLine().MatchString(s.text) {
		if tree := treeLine().FindStringSubmatch(s.text); tree != nil {
			p.tree = strings.EqualFold(tree[1], "show")
		} else if strings.EqualFold(s.text, "view list") {
			p.columns = nil
		}
		return nil
	}
	parse := p.filterAt
	if isBoolean(s.text) {
		parse = func(int, int) (filter, error) { return p.boolean() }
	}
	if word := lowerOperator().FindStringSubmatch(s.text); word != nil && isBoolean(s.text) {
		p.warn("%q is read as part of a filter's text; only AND, OR and XOR, in capitals, join filters", word[1])
	}
	f, err := parse(0, len(s.text))
	p.filters = append(p.filters, f)
	return err
}

// addOrder reads the key that follows "sort by" or "group by".
func (p *parser) addOrder(verb string, at int) error {
	if verb == "sort" {
		s, err := p.sorterAt(at)
		p.sorters = append(p.sorters, s)
		return err
	}
	g, err := p.grouperAt(at)
	if verb == "group" {
		p.groupers = append(p.groupers, g)
	} else {
		p.columns = &g
	}
	return err
}

// warn says that part of the present statement has no effect.
func (p *parser) warn(format string, args ...any) {
	const most = 10
	if len(p.warnings) < most {
		p.warnings = append(p.warnings, fmt.Sprintf("in %s, ", query.Quote(p.statement.text))+fmt.Sprintf(format, args...))
	}
}
