package markdown

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// PropertyCensus counts the properties of many notes: their names or, if Of is
// set, the values of that one. As in Obsidian, names that differ only in letter
// case are one property. Values count as they are spelt, and a list's one by one.
type PropertyCensus struct {
	Of string

	notes     int
	spellings map[string]*spelling
	values    map[valueKey]*countedValue
}

// PropertyCount is a property under its commonest spelling, with the type of
// most of its values as Obsidian names it, and its number of notes.
type PropertyCount struct {
	Name, Type string
	Count      int
}

// ValueCount is a value and its number of notes.
type ValueCount struct {
	Value Value
	Count int
}

type spelling struct {
	notes int
	types [len(typeNames)]int
}

type valueKey struct {
	kind Kind
	text string
}

type countedValue struct {
	ValueCount
	key      valueKey
	lastNote int
}

type propertyType uint8

const (
	noType propertyType = iota
	textType
	listType
	numberType
	checkboxType
	dateType
	datetimeType
	unknownType
)

var typeNames = [...]string{"", "text", "multitext", "number", "checkbox", "date", "datetime", "unknown"}

func typeOf(v Value) propertyType {
	if v.Kind != Text {
		return [...]propertyType{Null: noType, Number: numberType, Bool: checkboxType, List: listType, Map: unknownType}[v.Kind]
	}
	const day, minute = "0000-00-00", "0000-00-00T00:00"
	fits := func(pattern string) bool {
		for i := range len(pattern) {
			if c := byteAt(v.Text, i); c != pattern[i] && (pattern[i] != '0' || !isDigit(c)) {
				return false
			}
		}
		return true
	}
	switch {
	case fits(minute):
		return datetimeType
	case len(v.Text) == len(day) && fits(day):
		return dateType
	}
	return textType
}

// Add counts one note. It keeps no part of properties.
func (c *PropertyCensus) Add(properties Properties) {
	if c.notes++; c.spellings == nil {
		c.spellings, c.values = map[string]*spelling{}, map[valueKey]*countedValue{}
	}
	for _, property := range properties {
		if c.Of == "" {
			c.addName(property)
		} else if sameKey(property.Name, c.Of) {
			c.addValues(property.Value)
		}
	}
}

func (c *PropertyCensus) addName(property Property) {
	s := c.spellings[property.Name]
	if s == nil {
		s = new(spelling)
		c.spellings[strings.Clone(property.Name)] = s
	}
	s.notes++
	s.types[typeOf(property.Value)]++
}

func (v Value) clone() Value {
	v.Text, v.Items, v.Fields = strings.Clone(v.Text), slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = item.clone()
	}
	for i, field := range v.Fields {
		v.Fields[i] = Property{Name: strings.Clone(field.Name), Value: field.Value.clone()}
	}
	return v
}

func (c *PropertyCensus) addValues(value Value) {
	items := value.asItems()
	if len(items) == 0 {
		items = []Value{{}}
	}
	for _, item := range items {
		key := valueKey{item.Kind, item.Text}
		if item.Kind == List || item.Kind == Map {
			key.text = string(item.appendJSON(nil))
		}
		counted := c.values[key]
		if counted == nil {
			key.text = strings.Clone(key.text)
			counted = &countedValue{ValueCount: ValueCount{Value: item.clone()}, key: key}
			c.values[key] = counted
		}
		if counted.lastNote != c.notes {
			counted.Count, counted.lastNote = counted.Count+1, c.notes
		}
	}
}

// Names lists the properties, most used first.
func (c *PropertyCensus) Names() []PropertyCount {
	commonestFirst := func(a, b string) int { return cmp.Or(c.spellings[b].notes-c.spellings[a].notes, strings.Compare(b, a)) }
	var (
		counts []PropertyCount
		types  [][len(typeNames)]int
		places = map[string]int{}
	)
	for _, name := range slices.SortedFunc(maps.Keys(c.spellings), commonestFirst) {
		at, known := places[foldText(name)]
		if !known {
			at, places[foldText(name)] = len(counts), len(counts)
			counts, types = append(counts, PropertyCount{Name: name}), append(types, [len(typeNames)]int{})
		}
		counts[at].Count += c.spellings[name].notes
		for t, n := range c.spellings[name].types {
			types[at][t] += n
		}
	}
	for i := range counts {
		typed := types[i][textType:]
		counts[i].Type = typeNames[int(textType)+slices.Index(typed, slices.Max(typed))]
		if name := strings.ToLower(counts[i].Name); name == "tags" || name == "aliases" {
			counts[i].Type = name
		}
	}
	slices.SortFunc(counts, func(a, b PropertyCount) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return counts
}

// Values lists the values of the property, most used first. An empty one is Null.
func (c *PropertyCensus) Values() []ValueCount {
	sorted := slices.SortedFunc(maps.Values(c.values), func(a, b *countedValue) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.key.text, b.key.text), cmp.Compare(a.key.kind, b.key.kind))
	})
	counts := make([]ValueCount, len(sorted))
	for i, counted := range sorted {
		counts[i] = counted.ValueCount
	}
	return counts
}
