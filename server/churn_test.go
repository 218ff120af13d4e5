package server_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var churnCalls = flag.Int("churn-calls", 300, "how many calls to make beside the outside editor")

// editorVault, in the environment, makes the test below act as the outside editor.
const editorVault = "CHURN_EDITOR_VAULT"

// editsPerCall is how many edits the editor makes while the server answers one call.
const editsPerCall = 3

// sweepNow plans a rename, which never works from an old index.
func sweepNow(v *vaulttest.Vault) {
	v.Call("note_rename", `{"path":"Anchor","name":"Other","dryRun":true}`)
}

func churnPath(random *rand.Rand) string {
	return fmt.Sprintf("F%d/N%d.md", random.IntN(3), random.IntN(12))
}

func churnText(random *rand.Rand) string {
	return fmt.Sprintf("word%d #tag%d [[N%d]]\n- [ ] task%d\n", random.IntN(8), random.IntN(5), random.IntN(14), random.IntN(9))
}

// editOutside saves, renames and deletes files, one for each byte of its standard input.
func editOutside(dir string) {
	random := rand.New(rand.NewPCG(2, 2))
	for orders := bufio.NewReader(os.Stdin); ; {
		if _, err := orders.ReadByte(); err != nil {
			return
		}
		// The server's own moves make many of these fail, as they would for a person.
		switch path := filepath.Join(dir, churnPath(random)); random.IntN(6) {
		case 0:
			_ = os.Remove(path)
		case 1:
			_ = os.Rename(path, filepath.Join(dir, churnPath(random)))
		default:
			_ = os.MkdirAll(filepath.Dir(path), 0o777)
			_ = os.WriteFile(path, []byte(churnText(random)), 0o666)
		}
	}
}

func TestTheIndexEndsEqualToAFreshOneAfterOutsideEdits(t *testing.T) {
	if dir := os.Getenv(editorVault); dir != "" {
		editOutside(dir)
		return
	}
	t.Parallel()
	name := t.Name()
	vaulttest.Each(t, vaulttest.Files{"Anchor.md": "word0 #tag0 [[N0]] [[Nowhere]]\n- [ ] task0\n"}, func(t *testing.T, v *vaulttest.Vault) {
		editor := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+name+"$")
		editor.Env = append(os.Environ(), editorVault+"="+v.Dir, "TMPDIR="+t.TempDir())
		orders, err := editor.StdinPipe()
		if err := errors.Join(err, editor.Start()); err != nil {
			t.Fatal(err)
		}
		calls := *churnCalls
		if v.App != nil {
			calls /= 4 // each costs several processes
		}
		random, changed := rand.New(rand.NewPCG(1, 1)), 0
		for range calls {
			tool, args := churnCall(random)
			if _, err := orders.Write(make([]byte, editsPerCall)); err != nil {
				t.Fatal(err)
			}
			result, failure := v.Try(tool, args)
			switch code, _, _ := strings.Cut(failure, ":"); code {
			case "":
				changed += len(result.All("changeId"))
			case "not_found", "exists", "conflict":
			default:
				t.Errorf("%s %v: %s", tool, args, failure)
			}
		}
		if err := errors.Join(orders.Close(), editor.Wait()); err != nil {
			t.Fatal(err)
		}
		if changed == 0 {
			t.Fatal("no write went through")
		}

		sweepNow(v) // the index may be a second behind other writers
		lived := indexAnswers(v)
		v.Restart()
		for call, fresh := range indexAnswers(v) {
			if lived[call] != fresh {
				t.Errorf("%s gives\n%s\nbut from a fresh index\n%s", call, lived[call], fresh)
			}
		}
	})
}

func churnCall(random *rand.Rand) (string, vaulttest.Args) {
	switch path := churnPath(random); random.IntN(9) {
	case 0:
		return "note_create", vaulttest.Args{"path": path, "content": churnText(random)}
	case 1:
		return "note_append", vaulttest.Args{"path": path, "content": churnText(random)}
	case 2:
		return "note_move", vaulttest.Args{"path": path, "to": churnPath(random)}
	case 3:
		return "note_delete", vaulttest.Args{"path": path}
	case 4:
		return "note_read", vaulttest.Args{"path": path}
	case 5:
		return "backlinks_get", vaulttest.Args{"path": path}
	case 6:
		return "tasks_list", vaulttest.Args{}
	}
	return "vault_search", vaulttest.Args{"query": fmt.Sprint("word", random.IntN(8))}
}

func indexAnswers(v *vaulttest.Vault) map[string]string {
	calls := []string{`note_list {}`, `vault_tags {}`, `tasks_list {}`, `unresolved_links {}`, `vault_search {"query":"word","limit":100}`, `vault_search {"query":"word1 OR task2"}`}
	for _, path := range v.Call("note_list", `{}`).All("notes.*.path") {
		calls = append(calls, fmt.Sprintf(`backlinks_get {"path":%q}`, path))
	}
	answers := map[string]string{}
	for _, call := range calls {
		tool, args, _ := strings.Cut(call, " ")
		answers[call] = string(v.Call(tool, args).JSON)
	}
	return answers
}

func TestASweepSeesAnOutsideEditThatRestoresTheLastListing(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Anchor.md": "text\n"}, func(t *testing.T, v *vaulttest.Vault) {
		// Only a file that has settled is no longer read at each sweep.
		now := time.Now().UnixNano()
		for written := (store.Entry{Modified: now, Stamp: now}); !written.Settled(time.Now()); {
			sweepNow(v)
		}
		for range 3 {
			sweepNow(v)
		}
		v.Call("note_create", `{"path":"Brief.md","content":"mayfly"}`)
		v.Call("vault_search", `{"query":"mayfly"}`).Want("total", "1")
		if err := os.Remove(filepath.Join(v.Dir, "Brief.md")); err != nil {
			t.Fatal(err)
		}
		sweepNow(v)
		v.Call("vault_search", `{"query":"mayfly"}`).Want("total", "0")
	})
}
