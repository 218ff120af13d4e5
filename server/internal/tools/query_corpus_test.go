package tools_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// A recordedAnswer is a query and what the plugin's own engine gave for it.
type recordedAnswer struct {
	Query, This    string
	Settings       json.RawMessage
	Error, Ordered bool
	queryAnswer
}

type queryAnswer struct {
	Columns []struct{ Name string }
	Total   int
	Rows    []struct {
		Path, Text string
		Line       int
		Values     map[string]any
		Group      any
	}
}

func recordedAnswers(t *testing.T, name string) (answers []recordedAnswer) {
	data, err := os.ReadFile(filepath.Join(os.Getenv("VAULT_CORPUS"), "queries", name))
	if err != nil {
		t.Fatal(err)
	}
	vaulttest.NewResult(t, string(data)).Decode(&answers)
	return answers
}

// rows gives each row as JSON, in a fixed order if the plugin promises none.
func (a queryAnswer) rows(ordered bool) (rows []string) {
	for _, row := range a.Rows {
		if len(row.Values) == 0 {
			row.Values = nil
		}
		encoded, _ := json.Marshal(row)
		rows = append(rows, string(encoded))
	}
	if !ordered {
		slices.Sort(rows)
	}
	return rows
}

func (want recordedAnswer) check(t *testing.T, v *vaulttest.Vault, language string) {
	t.Helper()
	args := vaulttest.Args{"query": want.Query, "language": language, "this": want.This, "today": "2027-01-20", "limit": 1000}
	maps.DeleteFunc(args, func(_ string, value any) bool { return value == "" })
	if want.Error {
		v.Fail("vault_query", args, "invalid_argument", "line ")
		return
	}
	result, failure := v.Try("vault_query", args)
	if failure != "" {
		t.Errorf("%s\n%s", want.Query, failure)
		return
	}
	var got queryAnswer
	result.Decode(&got)
	gotRows, wantRows := got.rows(want.Ordered), want.rows(want.Ordered)
	if got.Total != want.Total || !reflect.DeepEqual(got.Columns, want.Columns) || !slices.Equal(gotRows, wantRows) {
		t.Errorf("%s\n got %d %v %v\nwant %d %v %v", want.Query, got.Total, got.Columns, gotRows, want.Total, want.Columns, wantRows)
	}
}

func TestDataviewAgreesWithThePluginsOwnAnswers(t *testing.T) {
	v := vaulttest.New(t, "files", vaulttest.Corpus(t, "queries/vault"))
	if _, offset := time.Now().Zone(); offset != 0 {
		t.Skip("the answers were recorded with TZ=UTC")
	}
	for _, want := range recordedAnswers(t, "dataview.json") {
		want.check(t, v, "dataview")
	}
}
