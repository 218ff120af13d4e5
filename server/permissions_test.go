package server_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// listedNames returns the names in the answer to a request such as tools/list.
func listedNames(v *vaulttest.Vault, method, member string) (names []string) {
	v.T.Helper()
	raw, failure := v.Request(method, struct{}{})
	var (
		result map[string]json.RawMessage
		items  []struct{ Name string }
	)
	if json.Unmarshal(raw, &result) != nil || json.Unmarshal(result[member], &items) != nil {
		v.T.Fatalf("%s: %s%s", method, raw, failure)
	}
	for _, item := range items {
		names = append(names, item.Name)
	}
	slices.Sort(names)
	return names
}

func toolNames(v *vaulttest.Vault) []string { return listedNames(v, "tools/list", "tools") }

func TestWhichToolsACallerHas(t *testing.T) {
	t.Parallel()
	remoteTools := len(slices.DeleteFunc(tools.All(), func(tool *tools.Tool) bool { return tool.Local || tool.Named }))
	words := strings.Fields
	for name, c := range map[string]struct {
		preset, ceiling string
		tools           policy.Tools
		eval            bool
		profile         *server.Profile
		count           int
		has, lacks      string
	}{
		"read-only":  {preset: "read-only", count: 11, has: "canvas_read file_read_binary_metadata", lacks: "note_create daily_open"},
		"safe-local": {preset: "safe-local", count: 28, has: "note_replace canvas_open", lacks: "file_read_binary_metadata canvas_remove note_transition note_delete folder_create"},
		"full":       {preset: "full", count: 42, has: "file_delete", lacks: "change_undo obsidian_eval"},
		"extended":   {preset: "extended", count: len(tools.All()) - 1, has: "batch_apply", lacks: "obsidian_eval"},

		"enable adds":          {preset: "read-only", tools: policy.Tools{Enable: words("note_append")}, count: 12, has: "note_append"},
		"allow replaces":       {preset: "read-only", tools: policy.Tools{Allow: words("tag_rename"), Enable: words("note_read")}, count: 1, has: "tag_rename"},
		"an empty allow":       {preset: "full", tools: policy.Tools{Allow: []string{}}, lacks: "note_read"},
		"deny wins":            {preset: "full", tools: policy.Tools{Allow: words("note_read note_list"), Deny: words("note_list")}, count: 1, lacks: "note_list"},
		"ceiling over allow":   {preset: "full", ceiling: "read-only", eval: true, tools: policy.Tools{Allow: words("note_read note_delete obsidian_eval")}, count: 1, lacks: "note_delete obsidian_eval"},
		"ceiling over enable":  {preset: "extended", ceiling: "full", tools: policy.Tools{Enable: words("tag_rename")}, count: 42, lacks: "tag_rename"},
		"a ceiling never adds": {preset: "read-only", ceiling: "extended", count: 11},

		"eval switched on":       {preset: "full", eval: true, count: 43, has: "obsidian_eval"},
		"eval named but off":     {preset: "full", tools: policy.Tools{Allow: words("obsidian_eval")}, lacks: "obsidian_eval"},
		"eval in a small preset": {preset: "safe-local", eval: true, tools: policy.Tools{Enable: words("obsidian_eval")}, count: 28, lacks: "obsidian_eval"},
		"eval named and on":      {preset: "read-only", eval: true, tools: policy.Tools{Allow: words("obsidian_eval")}, count: 1, has: "obsidian_eval"},
		"eval from afar":         {preset: "full", eval: true, profile: &server.Profile{Tools: policy.Tools{Allow: words("obsidian_eval")}}, lacks: "obsidian_eval"},

		"an empty profile":       {preset: "extended", profile: &server.Profile{}, count: remoteTools, lacks: "app_view file_open app_command"},
		"the screen, by name":    {preset: "extended", profile: &server.Profile{Preset: "extended", Tools: policy.Tools{Enable: words("app_view app_command")}}, count: remoteTools + 1, has: "app_view", lacks: "file_open app_command"},
		"a narrower profile":     {preset: "full", profile: &server.Profile{Preset: "read-only", Tools: policy.Tools{Enable: words("daily_append")}}, count: 12, lacks: "note_create"},
		"a profile cannot widen": {preset: "read-only", tools: policy.Tools{Deny: words("note_diff")}, profile: &server.Profile{Preset: "extended", Tools: policy.Tools{Enable: words("note_diff")}}, count: 10, lacks: "note_diff note_create"},
		"nor pass the ceiling":   {preset: "full", ceiling: "read-only", profile: &server.Profile{Tools: policy.Tools{Allow: words("note_read note_create")}}, count: 1, lacks: "note_create"},
	} {
		t.Run(name, func(t *testing.T) {
			config := server.DefaultConfig()
			config.Vault, config.Backend, config.Preset, config.Tools, config.Eval.Enabled = t.TempDir(), "files", c.preset, c.tools, c.eval
			v := &vaulttest.Vault{T: t, Caller: policy.Caller{Name: "local", Transport: policy.TransportStdio}}
			if c.profile != nil {
				config.Profiles, v = map[string]server.Profile{"p": *c.profile}, v.As("ann", "p")
			}
			var err error
			if v.Server, err = server.New(config, server.Options{StateDir: t.TempDir(), Ceiling: c.ceiling}); err != nil {
				t.Fatal(err)
			}
			defer v.Server.Close()
			listed := toolNames(v)
			if len(listed) != c.count || slices.ContainsFunc(words(c.has), func(tool string) bool { return !slices.Contains(listed, tool) }) {
				t.Errorf("%d tools, want %d with %s: %q", len(listed), c.count, c.has, listed)
			}
			for _, tool := range words(c.lacks) {
				_, overMCP := v.Try(tool, `{}`)
				_, err := v.Server.Call(policy.WithCaller(t.Context(), v.Caller), tool, nil)
				if slices.Contains(listed, tool) || !strings.Contains(overMCP, "not found") || err == nil || !strings.HasPrefix(err.Error(), "denied: ") {
					t.Errorf("%s is within reach: %q, %v", tool, overMCP, err)
				}
			}
		})
	}
}

func TestSettingsThatCannotHoldStopTheStart(t *testing.T) {
	t.Parallel()
	profile := func(p server.Profile) vaulttest.Option {
		return func(c *server.Config) { c.Profiles = map[string]server.Profile{"p": p} }
	}
	for want, change := range map[string]vaulttest.Option{
		`preset: unknown value "readonly"; did you mean "read-only"`:            func(c *server.Config) { c.Preset = "readonly" },
		`tools.deny: there is no tool "note_delet"; did you mean "note_delete"`: func(c *server.Config) { c.Tools.Deny = []string{"note_delet"} },
		"eval.enabled: ":                  func(c *server.Config) { c.Eval.Enabled, c.Paths.ReadOnly = true, []string{"A"} },
		"commands.allow: a command would": func(c *server.Config) { c.Commands.Allow, c.Paths.Deny = []string{"*"}, []string{"A"} },
		`commands.allow: "editor:["`:      func(c *server.Config) { c.Commands.Allow = []string{"editor:["} },
		"http.tokens[0].profile: ": func(c *server.Config) {
			c.HTTP.Tokens = []server.TokenConfig{{Name: "a", File: "a", Profile: "absent"}}
		},
		"profiles: ":                       func(c *server.Config) { c.Profiles = map[string]server.Profile{"": {Preset: "read-only"}} },
		"profiles.p.preset: ":              profile(server.Profile{Preset: "all"}),
		"profiles.p.tools.allow: ":         profile(server.Profile{Tools: policy.Tools{Allow: []string{"x"}}}),
		"profiles.p.paths.deny: ":          profile(server.Profile{Paths: policy.Paths{Deny: []string{"../x"}}}),
		"profiles.p.rateLimit.perMinute: ": profile(server.Profile{RateLimit: policy.Rate{PerMinute: -1}}),
	} {
		config := server.DefaultConfig()
		change(&config)
		if _, err := server.New(config, server.Options{StateDir: t.TempDir()}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAProfileOnlyNarrows(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"A/n.md": "", "B/n.md": "", "C/n.md": ""}, func(c *server.Config) {
		c.Paths.Allow = []string{"A", "B"}
		c.Profiles = map[string]server.Profile{"p": {
			Paths: policy.Paths{Allow: []string{"B", "C"}}, Tools: policy.Tools{Deny: []string{"note_delete"}}, RateLimit: policy.Rate{PerMinute: 9999, Burst: 3},
		}}
	})
	ann := v.As("ann", "p")
	ann.Call("note_list", `{}`).Want("notes.*.path", "B/n.md")
	ann.Fail("batch_apply", `{"operations":[{"tool":"note_delete","arguments":{"path":"B/n"}}]}`, "denied")
	if rate := v.Server.Rate(ann.Caller); rate != (policy.Rate{PerMinute: 600, Burst: 3}) {
		t.Errorf("the rate is %+v", rate)
	}
	nobody := *v
	nobody.Caller = policy.Caller{}
	for _, stranger := range []*vaulttest.Vault{v.As("bob", "absent"), &nobody} {
		_, failure := stranger.Request("resources/read", vaulttest.Args{"uri": "obsidian-vault://note/B/n"})
		if listed := toolNames(stranger); listed != nil || !strings.HasPrefix(failure, "denied: ") {
			t.Errorf("%+v has %q, and reads with %q", stranger.Caller, listed, failure)
		}
	}
}

func TestEvalRunsInTheAppAlone(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, nil, func(_ *testing.T, v *vaulttest.Vault) {
		if v.App == nil {
			v.Fail("obsidian_eval", `{"code":"6*7"}`, "app_unavailable")
			return
		}
		v.Call("obsidian_eval", `{"code":"6*7","dryRun":true}`).Want("output", "")
		v.Call("obsidian_eval", `{"code":"6*7"}`).Want("output", "42")
		v.Call("obsidian_eval", `{"code":"'x'.repeat(99999)"}`).Want("warnings.*", "the output is cut to fit the result; have the code return less")
		v.Fail("obsidian_eval", `{"code":"throw new Error('oops')"}`, "invalid_argument", "oops")
		v.Fail("batch_apply", `{"operations":[{"tool":"obsidian_eval","arguments":{"code":"1"}}]}`, "invalid_argument")
	}, func(c *server.Config) { c.Eval.Enabled = true })
}
