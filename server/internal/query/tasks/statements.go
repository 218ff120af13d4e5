package tasks

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// statement is one instruction.
type statement struct {
	text string
	// source is the text that it stands in, and pieces say where: one for each line that it was joined from.
	source string
	pieces []piece
	// origin says where text came from, if it is not what the query has at that place.
	origin string
}

// piece ties the part of a statement from start on to an offset in its source.
type piece struct{ start, offset int }

// offset returns where in the source a byte of the statement is, or its start if it was filled in.
func (s statement) offset(at int) int {
	if s.origin != "" {
		at = 0
	}
	i := len(s.pieces) - 1
	for s.pieces[i].start > at {
		i--
	}
	return min(s.pieces[i].offset+at-s.pieces[i].start, len(s.source))
}

func (s statement) errorf(at int, format string, args ...any) error {
	err := query.ErrorAt(s.source, s.offset(at), format, args...)
	if s.origin != "" {
		err.Message += fmt.Sprintf(" (in %s, from %s)", query.Quote(s.text), s.origin)
	}
	return err
}

// split cuts text into statements. A final backslash continues a line, and two stand for one.
func split(source string) (statements []statement) {
	var pieces []piece
	var joined strings.Builder
	finish := func() {
		if text := strings.TrimSpace(joined.String()); text != "" && text[0] != '#' {
			statements = append(statements, statement{text: text, source: source, pieces: pieces})
		}
		joined.Reset()
		pieces = nil
	}
	offset := 0
	for line := range strings.Lines(source) {
		text := strings.TrimSpace(line)
		start := offset + strings.Index(line, text)
		offset += len(line)
		text, continues := strings.CutSuffix(text, `\`)
		if continues = continues && !strings.HasSuffix(text, `\`); continues {
			text = strings.TrimSpace(text)
		}
		if text != "" {
			if joined.Len() > 0 {
				joined.WriteByte(' ')
			}
			pieces = append(pieces, piece{joined.Len(), start})
			joined.WriteString(text)
		}
		if !continues {
			finish()
		}
	}
	finish()
	return statements
}

// sameFolder is the one preset of the plugin's own that is JavaScript. We know what it does.
const sameFolder = "filter by function task.file.folder === query.file.folder"

var defaultPresets = map[string]string{
	"this_file":        "path includes {{query.file.path}}",
	"this_folder":      "folder includes {{query.file.folder}}",
	"this_root":        "root includes {{query.file.root}}",
	"this_folder_only": sameFolder,
	"hide_date_fields": "", "hide_non_date_fields": "", "hide_query_elements": "", "hide_everything": "",
}

var (
	placeholder = text.LazyRegexp(`\{\{\{(.*?)\}\}\}|\{\{(.*?)\}\}`)
	presetLine  = text.LazyRegexp(`(?i)^preset +(.*)`)
	propertyUse = text.LazyRegexp(`^query\.file\.(property|hasProperty)\(\s*['"](.*?)['"]\s*\)(?:\.join\(['"](.*)['"]\))?$`)
)

// expand returns the instructions that statements stand for, with their presets and placeholders filled in.
func (r *run) expand(statements []statement, depth int) (expanded []statement, err error) {
	for _, s := range statements {
		text, origin, err := r.fill(s)
		switch r.budget.Keep(rowBytes + len(text)); {
		case err != nil:
			return nil, err
		case origin == "":
			expanded = append(expanded, s)
			continue
		case depth >= maxExpansions:
			return nil, s.errorf(0, "presets and placeholders are nested over %d deep; one may include itself", maxExpansions)
		}
		inner := split(text)
		for i := range inner {
			inner[i].source, inner[i].pieces, inner[i].origin = s.source, s.pieces[:1], origin
			if s.origin != "" {
				inner[i].origin = s.origin
			}
		}
		if inner, err = r.expand(inner, depth+1); err != nil {
			return nil, err
		}
		if expanded = append(expanded, inner...); len(expanded) > maxInstructions {
			r.budget.Exceed("it has over %d instructions", maxInstructions)
		}
	}
	return expanded, nil
}

const (
	maxExpansions   = 10
	maxInstructions = 10000
)

// fill takes one step of expansion, and names what it filled in. That is "" if there was nothing.
func (r *run) fill(s statement) (text, origin string, err error) {
	var out strings.Builder
	done := 0
	for _, match := range placeholder().FindAllStringIndex(s.text, -1) {
		value, err := r.valueOf(strings.TrimSpace(strings.Trim(s.text[match[0]:match[1]], "{}")))
		if err != nil {
			return "", "", s.errorf(match[0], "%v", err)
		}
		out.WriteString(s.text[done:match[0]] + value)
		if done = match[1]; out.Len() > query.MaxSourceBytes {
			r.budget.Exceed("its placeholders make a line of over %d KiB", query.MaxSourceBytes>>10)
		}
	}
	if done > 0 {
		return out.String() + s.text[done:], "a placeholder", nil
	}
	if use := presetLine().FindStringSubmatch(s.text); use != nil {
		if text, err = r.preset(use[1]); err != nil {
			return "", "", s.errorf(len(s.text)-len(use[1]), "%v", err)
		}
		return text, "the preset " + query.Quote(use[1]), nil
	}
	return s.text, "", nil
}

func (r *run) preset(name string) (string, error) {
	presets := r.settings.Presets
	if presets == nil {
		presets = defaultPresets
	}
	text, known := presets[name]
	if !known {
		names := strings.Join(slices.Sorted(maps.Keys(presets)), ", ")
		return "", fmt.Errorf("the plugin's settings have no preset %s; they have: %.300s", query.Quote(name), names)
	}
	return strings.ReplaceAll(text, sameFolder, inThisFolder), nil
}

// valueOf returns what a placeholder stands for.
func (r *run) valueOf(expression string) (string, error) {
	if strings.HasPrefix(expression, "!") {
		return "", nil
	}
	if name, ok := strings.CutPrefix(expression, "preset."); ok {
		return r.preset(name)
	}
	this := fileAt(r.This)
	value, known := map[string]string{
		"query.file.path": this.path, "query.file.pathWithoutExtension": withoutExtension(this.path),
		"query.file.filename": this.name, "query.file.filenameWithoutExtension": withoutExtension(this.name),
		"query.file.folder": this.folder, "query.file.root": this.root,
	}[expression]
	use := propertyUse().FindStringSubmatch(expression)
	switch {
	case !known && use == nil:
		return "", fmt.Errorf("the placeholder %s is not known, and JavaScript is not run; expected preset.NAME, or query.file. "+
			"with path, pathWithoutExtension, folder, root, filename, filenameWithoutExtension or property('name')", query.Quote(expression))
	case r.This == "":
		return "", fmt.Errorf(`%s needs the note that holds the query; give it as "this"`, query.Quote(expression))
	case known:
		return value, nil
	}
	property := r.property(use[2])
	if use[1] == "hasProperty" {
		return fmt.Sprint(property != nil), nil
	}
	if property == nil {
		return "", fmt.Errorf("%s has no value for the property %s", query.Quote(r.This), query.Quote(use[2]))
	}
	if strings.Contains(expression, ").join(") {
		return textOf(property, strings.ReplaceAll(use[3], `\n`, "\n")), nil
	}
	return textOf(property, ","), nil
}

// property returns a property, in any letter case, of the note that holds the query, or nil.
func (r *run) property(name string) query.Value {
	if r.This == "" {
		return nil
	}
	if r.properties == nil {
		r.properties = append(query.Object{}, r.Vault.File(r.This).Properties...)
	}
	for _, p := range r.properties {
		if strings.EqualFold(p.Name, name) {
			return p.Value
		}
	}
	return nil
}

func textOf(value query.Value, separator string) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []query.Value:
		texts := make([]string, len(value))
		for i, item := range value {
			texts[i] = textOf(item, ",")
		}
		return strings.Join(texts, separator)
	}
	return fmt.Sprint(value)
}
