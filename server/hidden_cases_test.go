package server_test

import (
	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const (
	twoCards = `{"nodes":[{"id":"a","type":"file","file":"Work/Plan.md","x":0,"y":0,"width":99,"height":99},` +
		`{"id":"b","type":"file","file":"Private/Diary.md","x":200,"y":0,"width":99,"height":99}],"edges":[]}`
	onePixel = "GIF89a\x01\x00\x01\x00\x00\x00\x00;"
	everyRow = "formulas:\n  in: file.backlinks\n  out: file.links\nviews:\n  - type: table\n    name: All\n    order: [file.name, status, formula.in, formula.out]\n"
	secret   = "---\nstatus: zebra\naliases: [Okapi]\nzebra: 1\n---\n# Goals\nzebra budget budget #zebra #work [[Work/Plan#Goals]] [[Brief]] [[Loner]] [[Zebra gap]] ![[pic.gif]] ^b\n- [ ] call zebra 📅 2020-01-01\n"
)

var shownFiles = vaulttest.Files{
	".obsidian/app.json":         `{"attachmentFolderPath":"./"}`,
	".obsidian/daily-notes.json": `{"folder":"Work/Daily","template":"Private/Diary"}`,
	".obsidian/templates.json":   `{"folder":"Private"}`,

	"Work/Plan.md":                 "---\nstatus: open\n---\n# Goals\nThe budget #work [[Diary]] [[Okapi]] [[Private/Diary]] [[Brief]] ![[pic.gif]] ^b\n- [ ] call Ann\n",
	"Work/Loner.md":                "budget\n",
	"Work/Sub/Memo.md":             "[[Plan#Goals]] [[Pay.secret]] [near](../Plan.md) #work\n",
	"Work/Sub/pic.gif":             onePixel,
	"Work/Map.canvas":              twoCards,
	"Work/All.base":                everyRow,
	"Work/Kept/Law.md":             "# Goals\nThe budget [[Memo]] #law ^b\n- [ ] call Bo\n",
	"Work/Kept/Map.canvas":         `{"nodes":[{"id":"a","type":"text","text":"a","x":0,"y":0,"width":9,"height":9},{"id":"b","type":"text","text":"b","x":0,"y":0,"width":9,"height":9}]}`,
	"Work/Kept/seal.gif":           onePixel,
	"Clients/Acme/Shared/Brief.md": "A brief on the budget\n",
}

var hiddenFiles = vaulttest.Files{
	"Plan.md": secret, "Private/Diary.md": secret, "Private/Brief.md": secret, "Private/Twin.md": secret, "Private/TWIN.md": secret,
	"Work/Sub/Pay.secret.md": secret, "Work/Sub/Drafts/Memo.md": secret, "Work/Trash/Old.md": secret,
	"Clients/Acme/Pay/Rates.md": secret, "Clients/Bank/Deal.md": secret,
	"Private/pay.csv":   "zebra\n1\n",
	"Private/Broken.md": "---\n: [\n---\n", "Private/pic.gif": onePixel, "Private/Map.canvas": twoCards, "Private/All.base": everyRow,
}

var keptFolder = []string{"Work/Kept"}

// Each of these shows shownFiles and hides hiddenFiles, by other means.
var hidingRules = map[string]policy.Paths{
	"deny":  {Deny: []string{"Private", "Plan.md", "Work/Sub/Pay.secret.md", "Work/Sub/Drafts", "Clients/Acme/Pay", "Clients/Bank"}, ReadOnly: keptFolder},
	"allow": {Allow: []string{"Work", "Clients/*/Shared"}, Deny: []string{"**/*.secret.md"}, Blocked: []string{"Drafts"}, ReadOnly: keptFolder},
	"globs": {Allow: []string{"{Work,Clients}/**"}, Deny: []string{"**/*.secret.*", "**/drafts", "Clients/*/Pay", "Clients/B*"}, ReadOnly: []string{"*/K?pt/**"}},
}

// Each placeholder in a case stands for every one of its values in turn. The
// first three are a file that may change, a read-only one and a hidden one.
var placeholders = map[string][]string{
	"$NOTE": {
		"Work/Plan", "Work/Kept/Law.md", "Private/Diary.md", "Plan", "[[Diary]]", "Okapi", "Brief", "Work/Diarx", "Work/Sub/Pay.secret", "Work/Sub/Memo",
		"Work/Peek.md", "Work/Door/Diary", "Work/Door/Diary.md/x", "Work/Door/twin", "Work/Alias.md", "Clients/Bank/Deal",
	},
	"$CANVAS": {"Work/Map", "Work/Kept/Map.canvas", "Private/Map.canvas", "Map", "Work/Door/Map"},
	"$FILE":   {"Work/Sub/pic.gif", "Work/Kept/seal.gif", "Private/pic.gif", "pic.gif", "Work/pic.gif", "Work/Door/pic.gif"},
	"$FOLDER": {"Work/Sub", "Work/Kept", "Private", "Work", "Clients", "Clients/Acme", "Clients/Bank", "Clients/Bonk", "Work/Sub/Draft", "Work/Door"},
}

// links are symlinks, to hidden files and to a read-only one.
var hiddenLinks = map[string]string{"Work/Peek.md": "../Private/Diary.md", "Work/Door": "../Private", "Work/Alias.md": "Kept/Law.md"}

// walkCases must name every tool.
var walkCases = map[string][]string{
	"vault_query": {
		`{"query":"TABLE file.inlinks, file.outlinks, file.outlinks.status, file.tags, zebra"}`, `{"query":"TASK GROUP BY file.link"}`,
		`{"query":"LIST status - 1"}`, `{"query":"LIST length(rows) FROM #zebra OR -#work GROUP BY 1"}`, `{"query":"LIST FROM \"$FOLDER\""}`,
		`{"query":"LIST FROM [[$NOTE]] OR outgoing([[$NOTE]])"}`, `{"query":"LIST FROM \"$NOTE\""}`, `{"query":"= this.file.inlinks","this":"$NOTE"}`,
		`{"query":"= [link(\"$NOTE\"), link(\"$NOTE\").status, date(link(\"$NOTE\"))]"}`,
		`{"query":"LIST zebra FROM csv(\"Private/pay.csv\")"}`, `{"query":"LIST zebra FROM csv(\"Door/pay.csv\")","this":"Work/Plan"}`,
		`{"query":"views: [{order: [file.backlinks, file.links]}]","language":"base"}`,
	},
	"vault_search": {
		`{"query":"budget"}`, `{"query":"zebra"}`, `{"query":"budget","limit":1,"sort":"modified"}`, `{"query":"what is the zebra budjet"}`, `{"query":"tag:#work"}`,
		`{"query":"/zeb|budg/"}`, `{"query":"-nothing","properties":["zebra"]}`, `{"query":"[status]"}`, `{"query":"path:Private OR task:call"}`, `{"query":"budget","folder":"$FOLDER"}`,
	},
	"note_read":                 {`{"paths":["Work/Loner","$NOTE"]}`, `{"date":"2020-01-01","until":"2020-02-01"}`, `{"path":"$NOTE"}`, `{"path":"$NOTE","outline":true}`, `{"date":"2020-01-01"}`},
	"note_list":                 {`{"extension":"*","properties":["status"]}`, `{"tag":"zebra"}`, `{"recursive":false}`, `{"folders":true}`, `{"folder":"$FOLDER"}`},
	"vault_tags":                {`{}`, `{"prefix":"z"}`, `{"path":"$NOTE"}`, `{"folder":"$FOLDER"}`},
	"unresolved_links":          {`{}`, `{"subpaths":true}`, `{"folder":"$FOLDER"}`},
	"tasks_list":                {`{}`, `{"dueBefore":"2021-01-01"}`, `{"path":"$NOTE"}`, `{"folder":"$FOLDER"}`},
	"note_diff":                 {`{"path":"$NOTE"}`, `{"path":"$NOTE","content":""}`, `{"path":"Work/Loner","otherPath":"$NOTE"}`, `{"path":"Work/Plan","from":1}`},
	"backlinks_get":             {`{"path":"$NOTE","unlinked":true}`, `{"path":"$NOTE"}`, `{"path":"$FILE"}`},
	"outlinks_get":              {`{"path":"$NOTE"}`, `{"path":"$CANVAS"}`},
	"file_read_binary_metadata": {`{"path":"$FILE"}`, `{"path":"$FOLDER"}`},
	"attachment_read":           {`{"path":"$FILE"}`},
	"canvas_read":               {`{"path":"$CANVAS"}`},
	"vault_overview":            {`{}`},
	"vault_context":             {`{"query":"zebra budget"}`, `{"query":"budget","folder":"$FOLDER"}`},
	"graph_query":               {`{"kind":"orphans"}`, `{"kind":"deadends"}`, `{"kind":"neighbors","path":"$NOTE","depth":3}`, `{"kind":"path","path":"Work/Loner","to":"$NOTE"}`},
	"base_query":                {`{"path":"Work/All"}`, `{"path":"All"}`, `{"path":"Private/All.base"}`, `{"path":"Work/All","this":"$NOTE"}`},
	"change_list":               {`{}`, `{"path":"$NOTE"}`, `{"path":"$FOLDER"}`},
	"review_list":               {`{}`},

	"note_create":          {`{"path":"$NOTE","content":"x"}`, `{"path":"$NOTE","content":"x","overwrite":true}`, `{"path":"Work/New","template":"$NOTE"}`, `{"name":"Diary","folder":"$FOLDER"}`},
	"note_append":          {`{"path":"$NOTE","content":"x"}`},
	"note_set_frontmatter": {`{"path":"$NOTE","properties":{"a":1}}`},
	"daily_open":           {`{"date":"2020-01-01"}`},
	"daily_append":         {`{"date":"2020-01-01","content":"x"}`},
	"note_replace_range":   {`{"path":"$NOTE","startLine":5,"endLine":5,"content":"x"}`},
	"note_insert_at":       {`{"path":"$NOTE","line":4,"content":"x"}`},
	"note_replace":         {`{"path":"$NOTE","find":"budget","all":true,"content":"x"}`},
	"note_insert":          {`{"path":"$NOTE","block":"b","content":"x"}`},
	"task_create":          {`{"path":"$NOTE","text":"x"}`},
	"task_update":          {`{"path":"$NOTE","match":"call","status":"/"}`},
	"note_transition":      {`{"path":"$NOTE","to":"filed"}`, `{"path":"Work/Plan","to":"buried"}`},
	"tag_rename":           {`{"from":"work","to":"zebra"}`, `{"from":"zebra","to":"x"}`, `{"from":"law","to":"x"}`},
	"heading_rename":       {`{"path":"$NOTE","heading":"Goals","name":"Aims"}`},

	"file_import":       {`{"sourcePath":"$VAULT/$FILE","path":"Work/"}`, `{"sourcePath":"$VAULT/Work/Sub/pic.gif","path":"$FILE","collision":"overwrite"}`},
	"attachment_import": {`{"data":"eA==","name":"pic.gif","notePath":"$NOTE"}`, `{"sourcePath":"$VAULT/Work/Peek.md","notePath":"Work/Plan"}`},
	"note_attach":       {`{"path":"$NOTE","data":"eA==","name":"new.gif"}`},
	"attachment_embed":  {`{"path":"Work/Loner","attachmentPath":"$FILE"}`, `{"path":"$NOTE","attachmentPath":"pic.gif"}`},
	"file_move":         {`{"path":"$FILE","to":"Work/New/"}`, `{"path":"$FOLDER","to":"Work/Moved"}`, `{"path":"Work/Loner.md","to":"$FOLDER"}`, `{"path":"Clients/Acme/Shared","to":"$FOLDER"}`},
	"note_move":         {`{"path":"$NOTE","to":"Work/New/"}`, `{"path":"Work/Loner","to":"$NOTE"}`},
	"file_rename":       {`{"path":"$FILE","name":"new"}`, `{"path":"$FOLDER","name":"New"}`, `{"path":"Work/Sub","name":"SUB"}`, `{"path":"Clients/Acme","name":"Bank"}`},
	"note_rename":       {`{"path":"$NOTE","name":"Diary"}`, `{"path":"Work/Sub/Memo","name":"Pay.secret"}`},
	"file_delete":       {`{"path":"$FILE","confirm":true}`, `{"path":"$FOLDER","confirm":true}`},
	"note_delete":       {`{"path":"$NOTE"}`},
	"folder_create":     {`{"path":"$FOLDER"}`, `{"path":"$FOLDER/New"}`, `{"path":"Clients/New/Shared"}`},

	"canvas_create":       {`{"path":"$CANVAS","overwrite":true}`, `{"path":"Work/New","nodes":[{"id":"n","type":"file","file":"$NOTE"}]}`},
	"canvas_upsert_nodes": {`{"path":"$CANVAS","nodes":[{"id":"a","x":7}]}`},
	"canvas_upsert_edges": {`{"path":"$CANVAS","edges":[{"id":"e","fromNode":"a","toNode":"b"}]}`},
	"canvas_remove":       {`{"path":"$CANVAS","nodeIds":["a"]}`},
	"canvas_add_node":     {`{"path":"$CANVAS","id":"n","type":"text","text":"x"}`, `{"path":"Work/Map","id":"n","type":"file","file":"$FILE"}`},
	"canvas_add_edge":     {`{"path":"$CANVAS","id":"e","fromNode":"a","toNode":"b"}`},
	"canvas_auto_layout":  {`{"path":"$CANVAS","layout":"grid"}`},
	"canvas_open":         {`{"path":"$CANVAS"}`},

	"vault_properties": {`{}`, `{"name":"status"}`, `{"name":"zebra"}`, `{"folder":"$FOLDER"}`},
	"base_write":       {`{"path":"$FOLDER/All","content":"views: [{type: table}]"}`},
	"property_rename":  {`{"from":"status","to":"zebra"}`, `{"from":"zebra","to":"x"}`, `{"from":"status","to":"x","folder":"$FOLDER"}`},
	"task_move":        {`{"path":"$NOTE","match":"call","to":"Work/Loner"}`, `{"path":"Work/Plan","match":"call","to":"$NOTE"}`},
	"vault_replace":    {`{"find":"budget","content":"x","folder":"$FOLDER"}`, `{"find":"zebra","content":"x"}`, `{"find":"Go(als)","regex":true,"content":"$1","query":"call Ann"}`},
	"link_retarget":    {`{"from":"$NOTE","to":"Work/Loner"}`, `{"from":"Okapi","to":"$NOTE"}`},
	"note_merge":       {`{"path":"$NOTE","into":"Work/Loner"}`, `{"path":"Work/Loner","into":"$NOTE"}`},
	"note_extract":     {`{"path":"$NOTE","heading":"Goals","to":"Work/Diary"}`, `{"path":"Work/Plan","heading":"Goals","to":"$FOLDER/Brief"}`},
	"trash_list":       {`{}`},
	"trash_restore":    {`{"path":"Diary.md","to":"Work/"}`},

	"batch_apply": {
		`{"operations":[{"tool":"note_append","arguments":{"path":"Work/Loner","content":"x"}},{"tool":"note_delete","arguments":{"path":"$NOTE"}}]}`,
		`{"operations":[{"tool":"note_delete","arguments":{"path":"Work/Kept/../Sub/Memo"}}]}`,
		`{"operations":[{"tool":"file_move","arguments":{"path":"$FOLDER","to":"Work/Moved"}},{"tool":"note_append","arguments":{"path":"Work/Moved/Pay.secret","content":"x"}}]}`,
		`{"operations":[{"tool":"obsidian_eval","arguments":{"code":"1"}}]}`,
	},
	"change_undo":   {`{"changeId":"$OWNERS"}`}, // and every change above is undone
	"app_view":      {`{}`},
	"file_open":     {`{"path":"$NOTE"}`, `{"path":"$NOTE","heading":"Goals"}`, `{"path":"$FILE"}`},
	"app_command":   {`{}`},
	"obsidian_eval": {`{"code":"1"}`},
}
