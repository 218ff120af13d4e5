package clients

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

// mergeJSON edits JSON that may have comments and trailing commas.
func (c Client) mergeJSON(text string, entry Entry) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	text, old, err := c.ensureEntry(text, entry.Name)
	if err != nil {
		return "", err
	}
	env, err := old.envAfter(entry)
	if err != nil {
		return "", err
	}
	for _, member := range []struct {
		wanted bool
		name   string
		value  any
	}{
		{c.typed, "type", "stdio"},
		{true, "command", entry.Command},
		{true, "args", append([]string{}, entry.Args...)},
		{len(env)+len(old.Env) > 0, "env", env},
	} {
		if !member.wanted {
			continue
		}
		if text, err = setMember(text, []string{c.section, entry.Name}, member.name, member.value); err != nil {
			return "", err
		}
	}
	return text, nil
}

// ensureEntry adds the section and an empty entry where they are missing.
func (c Client) ensureEntry(text, name string) (string, existing, error) {
	var old existing
	path := []string{c.section, name}
	for depth, key := range path {
		parent, err := objectAt(text, path[:depth])
		if err != nil {
			return "", old, err
		}
		if found := memberNamed(parent, key); found == nil || found.Value.Value.Kind() == 'n' {
			if text, err = setMember(text, path[:depth], key, struct{}{}); err != nil {
				return "", old, err
			}
		}
	}
	entry, err := objectAt(text, path)
	if err == nil && decodeJSON(*entry, &old) != nil {
		err = fmt.Errorf("its entry %q is not one that starts a program; choose another --name", name)
	}
	return text, old, err
}

// objectAt parses text and returns the object that the keys lead to.
func objectAt(text string, path []string) (*hujson.Value, error) {
	// The parser wants a line break after a final comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s); mend that first", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	value := &root
	for depth := 0; ; depth++ {
		if value.Value.Kind() != '{' {
			return nil, fmt.Errorf("%s is not a JSON object; mend that first", cmp.Or(strings.Join(path[:depth], "."), "its top level"))
		}
		if depth == len(path) {
			return value, nil
		}
		value = &memberNamed(value, path[depth]).Value
	}
}

// memberNamed returns the last member of that name, which is the one that clients obey.
func memberNamed(object *hujson.Value, name string) (found *hujson.ObjectMember) {
	members := object.Value.(*hujson.Object).Members
	for i := range members {
		if members[i].Name.Value.(hujson.Literal).String() == name {
			found = &members[i]
		}
	}
	return found
}

func decodeJSON(value hujson.Value, into any) error {
	value = value.Clone()
	value.Standardize()
	return json.Unmarshal(value.Pack(), into)
}

// setMember sets one member of the object at path, in the file's own indentation.
func setMember(text string, path []string, name string, value any) (string, error) {
	object, err := objectAt(text, path)
	if err != nil {
		return "", err
	}
	members := object.Value.(*hujson.Object).Members
	eol, outer := lineEnding(text), indentAt(text, object.StartOffset)
	step := indentStep(text)
	indent := outer + step
	if len(members) > 0 && strings.Contains(string(members[0].Name.BeforeExtra), "\n") {
		indent = indentAt(text, members[0].Name.StartOffset)
	}
	encoded, err := encodeJSON(value, indent, step)
	if err != nil {
		return "", err
	}
	encoded = strings.ReplaceAll(encoded, "\n", eol)

	if member := memberNamed(object, name); member != nil {
		var before, after any
		if decodeJSON(member.Value, &before) == nil && json.Unmarshal([]byte(encoded), &after) == nil && reflect.DeepEqual(before, after) {
			return text, nil
		}
		return text[:member.Value.StartOffset] + encoded + text[member.Value.EndOffset:], nil
	}

	// The new member goes after any comment that follows the last one.
	brace := object.EndOffset - 1
	end := len(strings.TrimRight(text[:brace], " \t\r\n"))
	head, tail := text[:end], text[end:]
	if !strings.Contains(text[end:brace], "\n") {
		tail = eol + outer + text[brace:]
	}
	added := eol + indent + string(hujson.String(name)) + ": " + encoded
	if len(members) == 0 {
		return head + added + tail, nil
	}
	last := members[len(members)-1].Value
	if last.AfterExtra != nil { // hujson's mark of a trailing comma
		return head + added + "," + tail, nil
	}
	return head[:last.EndOffset] + "," + head[last.EndOffset:] + added + tail, nil
}

func encodeJSON(value any, indent, step string) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, step)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentStep returns the indentation of the first indented key, or two spaces.
func indentStep(text string) string {
	for line := range strings.Lines(text) {
		if indent := indentAt(line, 0); indent != "" && strings.HasPrefix(line[len(indent):], `"`) {
			return indent
		}
	}
	return "  "
}
