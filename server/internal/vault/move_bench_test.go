package vault_test

import (
	"fmt"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func flatFolder(notes int) vaulttest.Files {
	files := vaulttest.Files{}
	for i := range notes {
		files[fmt.Sprintf("a/note %d.md", i)] = fmt.Sprintf("[[note %d]]\n", (i+1)%notes)
	}
	return files
}

func BenchmarkMovingAFolderOf3000Notes(b *testing.B) {
	v := vaulttest.New(b, "files", flatFolder(3000))
	for from, to := "a", "b"; b.Loop(); from, to = to, from {
		v.Call("file_rename", vaulttest.Args{"path": from, "name": to})
	}
}

func BenchmarkPlanning500MovesAmong3000Notes(b *testing.B) {
	v := vaulttest.New(b, "files", flatFolder(3000))
	var operations []vaulttest.Args
	for i := range 500 {
		operations = append(operations, vaulttest.Args{"tool": "note_move", "arguments": vaulttest.Args{"path": fmt.Sprint("a/note ", i), "to": fmt.Sprint("b/moved ", i)}})
	}
	for b.Loop() {
		v.Call("batch_apply", vaulttest.Args{"operations": operations, "dryRun": true})
	}
}
