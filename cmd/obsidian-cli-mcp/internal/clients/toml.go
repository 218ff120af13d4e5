package clients

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

func (c Client) mergeTOML(text string, entry Entry) (string, error) {
	old, err := c.readTOML(text, entry.Name)
	if err != nil {
		return "", err
	}
	env, err := old.envAfter(entry)
	if err != nil {
		return "", err
	}
	lines, err := entryTOML(entry.Command, entry.Args, env)
	if err != nil {
		return "", err
	}
	if old.encodesAs(lines) {
		return text, nil
	}

	eol := lineEnding(text)
	block := strings.ReplaceAll(lines, "\n", eol)
	text, at := removeLaunchKeys(text, []string{c.section, entry.Name})
	head, tail := text, ""
	if at >= 0 {
		head, tail = text[:at], text[at:]
	}
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += eol
	}
	if at < 0 {
		if head != "" && !strings.HasSuffix(head, eol+eol) {
			head += eol
		}
		head += "[" + c.section + "." + entry.Name + "]" + eol
	}
	text = head + block + tail

	// TOML cannot reopen a table that was written inline or with dotted keys.
	if now, err := c.readTOML(text, entry.Name); err != nil || !now.encodesAs(lines) {
		return "", fmt.Errorf("its servers are not in [%s.NAME] tables; run this without --write and add the entry by hand", c.section)
	}
	return text, nil
}

func (c Client) readTOML(text, name string) (existing, error) {
	var old existing
	var all map[string]any
	if err := toml.Unmarshal([]byte(text), &all); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			reason = fmt.Sprintf("line %d: %s", line, reason)
		}
		return old, fmt.Errorf("it is not valid TOML (%s); mend that first", reason)
	}
	servers, ok := all[c.section].(map[string]any)
	if !ok && all[c.section] != nil {
		return old, fmt.Errorf("%s is not a table; mend that first", c.section)
	}
	if servers[name] == nil {
		return old, nil
	}
	if data, err := toml.Marshal(servers[name]); err != nil || toml.Unmarshal(data, &old) != nil {
		return old, fmt.Errorf("its entry %q is not one that starts a program; choose another --name", name)
	}
	return old, nil
}

func (old existing) encodesAs(lines string) bool {
	own, err := entryTOML(old.Command, old.Args, old.Env)
	return err == nil && own == lines
}

func entryTOML(command string, args []string, env map[string]any) (string, error) {
	var out strings.Builder
	err := toml.NewEncoder(&out).Encode(struct {
		Command string         `toml:"command"`
		Args    []string       `toml:"args"`
		Env     map[string]any `toml:"env,inline,omitempty"`
	}{command, append([]string{}, args...), env})
	return out.String(), err
}

// removeLaunchKeys takes command, args and env out of the table at path. It
// returns the offset of the line after the table's header, or -1 without one.
func removeLaunchKeys(text string, path []string) (string, int) {
	var kept strings.Builder
	var parser unstable.Parser
	var table []string
	copied, at := 0, -1
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		node := parser.Expression()
		var key []string
		start, end := int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length)
		for parts := node.Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
			end = max(end, int(parts.Node().Raw.Offset+parts.Node().Raw.Length))
		}
		if node.Kind == unstable.KeyValue {
			key = slices.Concat(table, key)
		} else {
			table, start = key, strings.LastIndexByte(text[:end], '\n')+1
			end = len(text) - len(strings.TrimLeft(text[end:], " \t]"))
		}
		if len(key) < len(path) || !slices.Equal(key[:len(path)], path) {
			continue
		}
		next := len(text)
		if i := strings.IndexByte(text[end:], '\n'); i >= 0 {
			next = end + i + 1
		}
		switch {
		case len(key) == len(path) && node.Kind == unstable.Table:
			kept.WriteString(text[copied:next])
			copied, at = next, kept.Len()
		case len(key) > len(path) && slices.Contains([]string{"command", "args", "env"}, key[len(path)]):
			// The line's comment, if it has one, stays.
			kept.WriteString(strings.TrimRight(text[copied:start], " \t"))
			copied = next
			if comment := strings.IndexByte(text[end:next], '#'); comment >= 0 {
				copied = end + comment
			}
		}
	}
	return kept.String() + text[copied:], at
}
