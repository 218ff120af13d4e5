package server_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestAHeldChangeKeepsItsMoment(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		v := vaulttest.New(t, "files", vaulttest.Files{
			".obsidian/daily-notes.json": `{"template":"Day"}`, "Day.md": "Begun at {{time}}\n",
			".obsidian/community-plugins.json": `["obsidian-tasks-plugin"]`,
			"Tasks.md":                         "- [ ] water 🔁 every day when done 📅 1999-12-01\n",
		}, reviewedPhone)
		ann, then := v.As("ann", "phone"), time.Now()
		first := hold(ann, "daily_append", `{"content":"one"}`)
		task := hold(ann, "task_update", `{"path":"Tasks","match":"water","status":"done"}`)
		due := hold(ann, "task_create", `{"path":"Tasks","text":"weed","due":"tomorrow"}`)
		time.Sleep(5 * time.Minute)
		second := hold(ann, "daily_append", `{"content":"two"}`)
		forgotten := hold(ann, "daily_append", `{"content":"old secret"}`)

		time.Sleep(50 * time.Hour)
		for _, id := range []string{first, second, task, due} {
			approve(v, id, "approved")
		}
		v.Want(then.Format(time.DateOnly)+".md", "Begun at "+then.Format("15:04")+"\none\ntwo")
		if got := v.Read("Tasks.md"); strings.Count(got, "📅 "+then.AddDate(0, 0, 1).Format(time.DateOnly)) != 2 ||
			!strings.Contains(got, "✅ "+then.Format(time.DateOnly)) {
			t.Error(got)
		}

		time.Sleep(14 * 24 * time.Hour)
		if outcome, _, _ := v.Server.Approve(t.Context(), forgotten); outcome.State != "stale" || strings.Contains(queueText(v), "old secret") {
			t.Errorf("after two weeks: %+v", outcome)
		}
		time.Sleep(60 * 24 * time.Hour)
		ann.Call("review_list", `{}`).Want("total", "0")
	})
}

// A plan that read the real clock would come out otherwise on approval, and so always be stale.
func TestNoPlanReadsTheRealClock(t *testing.T) {
	t.Parallel()
	names, _ := filepath.Glob("internal/tools/*.go")
	files, plans := token.NewFileSet(), 0
	for _, name := range names {
		source, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(source, func(node ast.Node) bool {
			var signature *ast.FuncType
			switch function := node.(type) {
			case *ast.FuncDecl:
				signature = function.Type
			case *ast.FuncLit:
				signature = function.Type
			}
			takesDraft := func(field *ast.Field) bool { return types.ExprString(field.Type) == "*Draft" }
			if signature == nil || !slices.ContainsFunc(signature.Params.List, takesDraft) {
				return true
			}
			plans++
			for inner := range ast.Preorder(node) {
				if call, ok := inner.(*ast.CallExpr); ok && slices.Contains([]string{"time.Now", "ParseDay"}, types.ExprString(call.Fun)) {
					t.Errorf("%s: use d.Now or d.parseDay", files.Position(call.Pos()))
				}
			}
			return false
		})
	}
	if plans == 0 {
		t.Error("found no plan")
	}
}
