package server

import (
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// Config is the settings file. Start from DefaultConfig.
type Config struct {
	Preset     string                  `json:"preset" enum:"read-only,safe-local,full,extended" doc:"The set of tools to start from"`
	Vault      string                  `json:"vault" doc:"A vault's name, or the path of its folder; by default the one active in Obsidian"`
	Vaults     map[string]string       `json:"vaults,omitzero" doc:"Several vaults, as name: folder; vault then names the default"`
	Backend    string                  `json:"backend" enum:"auto,cli,files" doc:"How to reach the vault: the Obsidian CLI, its files, or whichever fits"`
	Obsidian   ObsidianConfig          `json:"obsidian" doc:"The official Obsidian CLI"`
	Tools      policy.Tools            `json:"tools" doc:"Changes to the preset"`
	Paths      policy.Paths            `json:"paths" doc:"What callers can see and change"`
	VaultPaths map[string]policy.Paths `json:"vaultPaths,omitzero" doc:"Further rules for one vault, by its name"`
	Review     bool                    `json:"review" doc:"Hold every caller's changes until the owner approves them"`
	Delete     DeleteConfig            `json:"delete" doc:"What deleting does"`
	Eval       EvalConfig              `json:"eval" doc:"The obsidian_eval tool"`
	Commands   CommandsConfig          `json:"commands" doc:"The app_command tool"`
	Scripts    string                  `json:"scripts" enum:"allow,refuse" doc:"Whether a write may add JavaScript that a plugin would run"`
	Locale     LocaleConfig            `json:"locale" doc:"What Obsidian keeps outside the vault; Calendar's own settings win"`
	PDF        PDFConfig               `json:"pdf" doc:"The vault's PDFs"`
	Embeddings EmbeddingsConfig        `json:"embeddings" doc:"Search by meaning, with a model of your own"`
	Imports    ImportsConfig           `json:"imports" doc:"Bringing files into the vault"`
	Git        GitConfig               `json:"git" doc:"Recording changes in the vault's git repository"`
	Workflow   WorkflowConfig          `json:"workflow" doc:"The states of note_transition"`
	Index      IndexConfig             `json:"index" doc:"The index that search and the link tools answer from"`
	Journal    JournalConfig           `json:"journal" doc:"How long changes can be undone"`
	Audit      AuditConfig             `json:"audit" doc:"The log of calls"`
	Limits     LimitsConfig            `json:"limits" doc:"Size limits"`
	RateLimit  policy.Rate             `json:"rateLimit" doc:"Each remote caller's budget"`
	HTTP       HTTPConfig              `json:"http" doc:"The loopback listener"`
	Profiles   map[string]Profile      `json:"profiles,omitzero" doc:"Named permissions for remote callers; a profile can only narrow the top level"`
}

// ObsidianConfig says how to run the official CLI.
type ObsidianConfig struct {
	Binary  string        `json:"binary" doc:"The CLI's path; by default PATH, then its usual places"`
	Timeout time.Duration `json:"timeout" doc:"How long one CLI call may take"`
}

// DeleteConfig says where deleted files go.
type DeleteConfig struct {
	Mode string `json:"mode" enum:"trash,hard" doc:"trash moves a file to the vault's .trash; hard erases it and its copies in the journal"`
}

// EvalConfig switches obsidian_eval.
type EvalConfig struct {
	Enabled bool `json:"enabled" doc:"Offer obsidian_eval on stdio; it runs any JavaScript inside the app"`
}

// CommandsConfig confines app_command.
type CommandsConfig struct {
	Allow []string `json:"allow,omitzero" doc:"The ids of Obsidian's commands that it may run, or globs such as editor:fold-*"`
}

// LocaleConfig says how the app writes dates.
type LocaleConfig struct {
	Language  string `json:"language" doc:"Obsidian's language, such as de or en-gb"`
	WeekStart string `json:"weekStart" doc:"The first day of the week, such as monday; by default the language's"`
}

// PDFConfig switches the reading of PDFs.
type PDFConfig struct {
	Enabled bool `json:"enabled" doc:"Read, search and draw the vault's PDFs"`
}

// EmbeddingsConfig names an endpoint that embeds text, for search by meaning.
type EmbeddingsConfig struct {
	URL         string `json:"url" doc:"An OpenAI-compatible base, such as http://127.0.0.1:11434/v1; without it nothing is embedded"`
	Model       string `json:"model" doc:"The embedding model's name at that endpoint"`
	KeyFile     string `json:"keyFile" doc:"A file that holds the endpoint's API key, if it needs one"`
	AllowRemote bool   `json:"allowRemote" doc:"Allow a url that is not loopback; it is sent the text of notes, PDFs and queries"`
}

// ImportsConfig confines the import tools.
type ImportsConfig struct {
	AllowedRoots []string `json:"allowedRoots,omitzero" doc:"Folders that sourcePath may lie under"`
	MaxBytes     int64    `json:"maxBytes" doc:"The largest file to import"`
	Collision    string   `json:"collision" enum:"increment,error,overwrite" doc:"What to do when the name is taken"`
}

// GitConfig switches automatic commits.
type GitConfig struct {
	Autocommit bool `json:"autocommit" doc:"One commit per change, of its files only; never pushes"`
}

// WorkflowConfig defines the states that a note moves through.
type WorkflowConfig struct {
	Property string                   `json:"property" doc:"The property that holds a note's state"`
	States   map[string]WorkflowState `json:"states,omitzero" doc:"The states by name; with none, any state is accepted"`
}

// WorkflowState is one state of the workflow.
type WorkflowState struct {
	Folder string   `json:"folder,omitzero" doc:"Where notes in this state belong"`
	Next   []string `json:"next,omitzero" doc:"If present, the only states that may follow"`
}

// IndexConfig says whether the index outlasts a process.
type IndexConfig struct {
	Cache bool `json:"cache" doc:"Keep the index, with the notes' text, in the user's cache folder, so that a start need not read the vault"`
}

// JournalConfig bounds the journal.
type JournalConfig struct {
	MaxAge   time.Duration `json:"maxAge" doc:"Older changes are forgotten"`
	MaxBytes int64         `json:"maxBytes" doc:"Past this size the oldest changes are forgotten"`
}

// AuditConfig places the audit log.
type AuditConfig struct {
	Path string `json:"path" doc:"The log file; by default audit.jsonl in the state folder"`
}

// LimitsConfig bounds what one call can carry.
type LimitsConfig struct {
	ResultBytes  int   `json:"resultBytes" doc:"The largest result; longer ones continue by cursor"`
	NoteBytes    int64 `json:"noteBytes" doc:"The largest note or canvas to read, index or write"`
	RequestBytes int64 `json:"requestBytes" doc:"The largest request"`
}

// HTTPConfig sets up the loopback listener and its credentials.
type HTTPConfig struct {
	Listen         string        `json:"listen" doc:"A loopback address and port"`
	AllowedHosts   []string      `json:"allowedHosts,omitzero" doc:"The tunnel's public names"`
	AllowedOrigins []string      `json:"allowedOrigins,omitzero" doc:"Browser origins that may call"`
	Tokens         []TokenConfig `json:"tokens,omitzero" doc:"Capability tokens"`
	Access         AccessConfig  `json:"access" doc:"Cloudflare Access"`
}

// TokenConfig names one capability token.
type TokenConfig struct {
	Name    string `json:"name" doc:"The caller's name in the audit log and the journal"`
	File    string `json:"file" doc:"A file that holds the token, readable only by its owner"`
	Profile string `json:"profile,omitzero" doc:"The profile that narrows this caller"`
}

// AccessConfig identifies a Cloudflare Access application.
type AccessConfig struct {
	TeamDomain string           `json:"teamDomain" doc:"Such as example.cloudflareaccess.com"`
	Audience   string           `json:"audience" doc:"The application's AUD tag"`
	Identities []IdentityConfig `json:"identities,omitzero" doc:"If set, a caller must match one; the first match gives the profile"`
}

// IdentityConfig admits Access callers.
type IdentityConfig struct {
	Match   string `json:"match" doc:"An email, *@domain, or a service token's client id"`
	Profile string `json:"profile,omitzero" doc:"The profile that narrows this caller"`
}

// Profile narrows the top-level settings for some remote callers.
type Profile struct {
	Preset     string                  `json:"preset,omitzero" enum:"read-only,safe-local,full,extended" doc:"The set of tools to start from; by default the top level's tools"`
	Tools      policy.Tools            `json:"tools,omitzero" doc:"Changes to the preset"`
	Paths      policy.Paths            `json:"paths,omitzero" doc:"Rules that hold beside the top level's"`
	Vaults     []string                `json:"vaults,omitzero" doc:"The vaults that it may use; by default only the default one"`
	VaultPaths map[string]policy.Paths `json:"vaultPaths,omitzero" doc:"Further rules for one vault, by its name"`
	Scripts    string                  `json:"scripts,omitzero" enum:"allow,refuse" doc:"refuse holds even where the top level allows"`
	Review     bool                    `json:"review,omitzero" doc:"Hold its changes until the owner approves them; false cannot undo the top level's true"`
	RateLimit  policy.Rate             `json:"rateLimit,omitzero" doc:"A budget below the top level's"`
}

// DefaultConfig returns the settings that hold when there is no file.
func DefaultConfig() Config {
	return Config{
		Preset:    "full",
		Backend:   "auto",
		Obsidian:  ObsidianConfig{Timeout: 15 * time.Second},
		Paths:     policy.Paths{Blocked: []string{"Trash"}},
		Delete:    DeleteConfig{Mode: "trash"},
		Scripts:   "allow",
		PDF:       PDFConfig{Enabled: true},
		Imports:   ImportsConfig{MaxBytes: 25 << 20, Collision: "increment"},
		Workflow:  WorkflowConfig{Property: "status"},
		Index:     IndexConfig{Cache: true},
		Journal:   JournalConfig{MaxAge: 720 * time.Hour, MaxBytes: 512 << 20},
		Limits:    LimitsConfig{ResultBytes: 40000, NoteBytes: 16 << 20, RequestBytes: 4 << 20},
		RateLimit: policy.Rate{PerMinute: 600, Burst: 120},
		HTTP:      HTTPConfig{Listen: "127.0.0.1:8787"},
	}
}
