package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// prompt is a ready-made request. It names the tools to call and quotes no
// note, so vault text never reaches a model in the user's voice.
type prompt struct {
	name, doc             string
	argument, argumentDoc string
	required              bool
	tools                 []string // the caller needs them all
	text                  func(ctx context.Context, view *vault.View, argument string) (string, error)
}

var prompts = []prompt{
	{
		name: "daily_review", doc: "Review a day: its daily note, what changed, and what is due.",
		argument: "date", argumentDoc: "An ISO date, today, yesterday or tomorrow; by default today",
		tools: []string{"note_read", "note_list", "tasks_list"},
		text: func(_ context.Context, _ *vault.View, date string) (string, error) {
			day, err := tools.ParseDay(date)
			return fmt.Sprintf(`Review my day of %[1]s. Read its daily note (note_read with date %[1]q), list the notes changed since that morning (note_list with modifiedAfter %[1]q and sort "modified"), and the open tasks due by then (tasks_list with status "todo" and dueBefore %[2]q). Tell me what happened, what is still open, and the three things to do next. Change nothing.`,
				day.Format(time.DateOnly), day.AddDate(0, 0, 1).Format(time.DateOnly)), err
		},
	},
	{
		name: "weekly_task_review", doc: "Go through overdue tasks and those of the coming week.",
		argument: "folder", argumentDoc: "Only tasks in this folder",
		tools: []string{"tasks_list"},
		text: func(ctx context.Context, view *vault.View, name string) (string, error) {
			folder, err := view.Folder(ctx, name)
			now := time.Now()
			return fmt.Sprintf(`Review my tasks for the week. Today is %s. List the open ones due within seven days or overdue (tasks_list with status "todo", dueBefore %q and folder %q). Group them as overdue, today and later, and suggest for each overdue one whether to do, reschedule or drop it. Ask me before changing any.`,
				now.Format(time.DateOnly), now.AddDate(0, 0, 8).Format(time.DateOnly), cmp.Or(folder, "/")), err
		},
	},
	{
		name: "weekly_review", doc: "Write the review of a week from its daily notes and finished tasks.",
		argument: "date", argumentDoc: "Its last day; by default today",
		tools: []string{"note_read", "tasks_list", "daily_append"}, text: weeklyReview,
	},
	{
		name: "tidy_vault", doc: "Find broken links and stray spellings of properties, and propose repairs.",
		argument: "folder", argumentDoc: "Only this folder",
		tools: []string{"unresolved_links", "link_retarget", "vault_properties", "property_rename", "batch_apply"}, text: tidyVault,
	},
	{
		name: "tidy_links", doc: "Find a note's broken and missing links, and propose repairs.",
		argument: "path", argumentDoc: "The note", required: true,
		tools: []string{"note_read", "outlinks_get", "vault_search"},
		text: func(ctx context.Context, view *vault.View, name string) (string, error) {
			path, err := view.Resolve(ctx, name, vault.Note)
			return fmt.Sprintf(`Tidy the links of the note %q. Read it (note_read) and list its links (outlinks_get). For each link with no path, look for the note that was meant (vault_search). Also find notes that it mentions without linking. Show me each repair as a dry run, and make it only once I agree.`, path), err
		},
	},
}

func weeklyReview(_ context.Context, _ *vault.View, date string) (string, error) {
	last, err := tools.ParseDay(date)
	day := func(offset int) string { return last.AddDate(0, 0, offset).Format(time.DateOnly) }
	return fmt.Sprintf(`Write my review of the week from %[1]s to %[2]s. `+
		`Read its daily notes (note_read with date %[1]q and until %[2]q), `+
		`and list the tasks that I finished (tasks_list with doneAfter %[3]q and doneBefore %[4]q). `+
		`Sum up what happened, what got done and what carries over, with links to the notes. `+
		`Show me the text, and once I agree add it to the weekly note (daily_append with period "week" and date %[2]q).`,
		day(-6), day(0), day(-7), day(1)), err
}

func tidyVault(ctx context.Context, view *vault.View, name string) (string, error) {
	folder, err := view.Folder(ctx, name)
	return fmt.Sprintf(`Tidy the folder %[1]q of my vault. `+
		`List its broken links (unresolved_links with subpaths true and folder %[1]q), and for each that has a fitting `+
		`suggestion propose a link_retarget; one without may be a note that I have yet to write. `+
		`List its properties (vault_properties with folder %[1]q). Propose a property_rename for names that mean the same, `+
		`and for a property whose values (vault_properties with name) are spelt in several ways, one spelling. `+
		`Show me all of it as one dry run of batch_apply, and make it only once I agree.`, cmp.Or(folder, "/")), err
}

func (p prompt) allowedBy(granted *grant) bool {
	return !slices.ContainsFunc(p.tools, func(tool string) bool { return !granted.MayUse(tool) })
}

func (s *Server) addPrompts(server *mcpserver.MCPServer) {
	for _, p := range prompts {
		declared := mcp.Prompt{Name: p.name, Description: p.doc, Arguments: []mcp.PromptArgument{{Name: p.argument, Description: p.argumentDoc, Required: p.required}}}
		server.AddPrompt(declared, func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return s.getPrompt(ctx, p, request.Params.Arguments[p.argument])
		})
	}
}

func (s *Server) filterPrompts(ctx context.Context, listed []mcp.Prompt) []mcp.Prompt {
	granted := s.grantIn(ctx)
	return slices.DeleteFunc(slices.Clone(listed), func(candidate mcp.Prompt) bool {
		return !slices.ContainsFunc(prompts, func(p prompt) bool { return p.name == candidate.Name && p.allowedBy(granted) })
	})
}

func (s *Server) getPrompt(ctx context.Context, p prompt, argument string) (result *mcp.GetPromptResult, err error) {
	var paths []string
	if p.argument != "date" && argument != "" {
		paths = []string{argument}
	}
	err = s.serve(ctx, string(mcp.MethodPromptsGet), paths, func(ctx context.Context, w *work) error {
		if !p.allowedBy(w.grant) {
			return fault.Denied.Errorf("the prompt %s needs the tools %q; see preset and tools in the settings", p.name, p.tools)
		}
		view, err := s.viewWith(ctx, w, p.tools[0])
		if err != nil {
			return err
		}
		text, err := p.text(ctx, view, argument)
		if err == nil {
			result = mcp.NewGetPromptResult(p.doc, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))})
		}
		return err
	})
	return result, err
}
