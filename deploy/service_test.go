package deploy

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"howett.net/plist"
)

var awkward = Service{
	Label:       "obsidian-cli-mcp.work",
	Command:     []string{"/opt/my $tools/server", "http", "--vault", `/Users/me/R&D <100%> "日記" $HOME\{{log}}`, ";"},
	Environment: map[string]string{"B": "</string>", "A": "50% $x"},
	Log:         "/Users/me/Library/Logs/a&b.log",
}

func TestLaunchAgentParsesBack(t *testing.T) {
	text, err := awkward.LaunchAgent()
	if err != nil {
		t.Fatal(err)
	}
	var got struct {
		Label, StandardErrorPath                       string
		ProgramArguments                               []string
		EnvironmentVariables                           map[string]string
		RunAtLoad, KeepAlive, MaterializeDatalessFiles bool
		Umask, ExitTimeOut                             int
	}
	if _, err := plist.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	environment := got.EnvironmentVariables
	if got.Label != awkward.Label || got.StandardErrorPath != awkward.Log || !slices.Equal(got.ProgramArguments, awkward.Command) ||
		environment["A"] != "50% $x" || environment["B"] != "</string>" || !strings.Contains(environment["PATH"], "/usr/local/bin") ||
		!got.RunAtLoad || !got.KeepAlive || !got.MaterializeDatalessFiles || got.Umask != 0o077 || got.ExitTimeOut != 60 {
		t.Errorf("got %+v", got)
	}
}

func TestSystemdUnitQuotesEveryWord(t *testing.T) {
	text, err := awkward.SystemdUnit()
	want := `
ExecStart="/opt/my $tools/server" "http" "--vault" "/Users/me/R&D <100%%> \"日記\" $$HOME\\{{log}}" ";"
Environment="A=50%% $x"
Environment="B=</string>"
`
	if err != nil || !strings.Contains(strings.ReplaceAll(text, "\r", ""), want) {
		t.Errorf("%v:\n%s", err, text)
	}
}

func TestServicesThatCannotBeWrittenAreRefused(t *testing.T) {
	for _, service := range []Service{
		{},
		{Label: "a", Command: []string{"server"}, Log: "/log"},
		{Label: "a", Command: []string{"/server", "two\nlines"}, Log: "/log"},
		{Label: "a", Command: []string{"/server"}, Log: "/log", Environment: map[string]string{"A": "\xff"}},
	} {
		_, agentErr := service.LaunchAgent()
		_, unitErr := service.SystemdUnit()
		if agentErr == nil || unitErr == nil {
			t.Errorf("%+v: %v, %v", service, agentErr, unitErr)
		}
	}
}

func TestCloudflaredExampleEndsWithACatchAll(t *testing.T) {
	data, err := os.ReadFile("cloudflared.yml")
	if err != nil {
		t.Fatal(err)
	}
	type rule struct{ Hostname, Service string }
	var got struct {
		Loglevel string
		Ingress  []rule
	}
	want := []rule{{"mcp.example.com", "http://127.0.0.1:8787"}, {"", "http_status:404"}}
	if err := yaml.Unmarshal(data, &got); err != nil || got.Loglevel == "debug" || !slices.Equal(got.Ingress, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
