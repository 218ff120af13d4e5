package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// modes lists the files of an archive of either kind.
func modes(archive file) map[string]fs.FileMode {
	found := map[string]fs.FileMode{}
	if !strings.HasSuffix(archive.name, ".tar.gz") {
		for _, member := range must(zip.NewReader(bytes.NewReader(archive.data), int64(len(archive.data)))).File {
			found[member.Name] = member.Mode()
		}
		return found
	}
	reader := tar.NewReader(must(gzip.NewReader(bytes.NewReader(archive.data))))
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		found[header.Name] = header.FileInfo().Mode()
	}
	return found
}

func TestEveryTargetGetsAnArchiveAndABundle(t *testing.T) {
	const layout = "deploy/mcpb/manifest.json.tmpl"
	repository := fstest.MapFS{"LICENSE": {}, "README.md": {}, "SECURITY.md": {}, "docs/a.md": {}, layout: {Data: must(os.ReadFile("../../../../" + layout))}}
	var names []string
	for _, target := range must(parseTargets("")) {
		artifacts := must(target.artifacts(repository, "1.2.3", []byte("program")))
		archive, bundle := artifacts[0], artifacts[1]
		names = append(names, archive.name)
		folder := strings.TrimSuffix(bundle.name, ".mcpb") + "/"
		if got := modes(archive); got[folder+target.program()] != 0o755 || got[folder+"docs/a.md"] != 0o644 {
			t.Errorf("%s holds %v", archive.name, got)
		}

		var manifest struct {
			Version string
			Server  struct {
				EntryPoint string `json:"entry_point"`
			}
		}
		contents := must(zip.NewReader(bytes.NewReader(bundle.data), int64(len(bundle.data))))
		if err := json.Unmarshal(must(fs.ReadFile(contents, "manifest.json")), &manifest); err != nil {
			t.Fatal(err)
		}
		if got := modes(bundle); manifest.Version != "1.2.3" || got[manifest.Server.EntryPoint] != 0o755 {
			t.Errorf("%s has manifest %+v and holds %v", bundle.name, manifest, got)
		}
	}
	if len(names) != 6 || !slices.Contains(names, "obsidian-cli-mcp_1.2.3_windows_arm64.zip") || !slices.Contains(names, "obsidian-cli-mcp_1.2.3_darwin_arm64.tar.gz") {
		t.Errorf("archives = %q", names)
	}
}

func TestABundleStartsAProgramThatLostItsExecuteBit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a Unix shell")
	}
	bundle := must(target{"darwin", "arm64"}.artifacts(os.DirFS("../../../.."), "1.2.3", nil))[1]
	contents := must(zip.NewReader(bytes.NewReader(bundle.data), int64(len(bundle.data))))
	var manifest struct {
		Server struct {
			Config struct {
				Command string
				Args    []string
			} `json:"mcp_config"`
		}
	}
	dir := filepath.Join(t.TempDir(), `Claude "Extensions" $HOME`)
	if err := errors.Join(
		json.Unmarshal(must(fs.ReadFile(contents, "manifest.json")), &manifest),
		os.MkdirAll(filepath.Join(dir, "server"), 0o700),
		os.WriteFile(filepath.Join(dir, "server", name), []byte("#!/bin/sh\necho \"$@\""), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	config := manifest.Server.Config
	for i, arg := range config.Args {
		config.Args[i] = strings.NewReplacer("${__dirname}", dir, "${user_config.preset}", "full").Replace(arg)
	}
	if output, err := exec.Command(config.Command, config.Args...).CombinedOutput(); string(output) != "--preset=full\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestBadRequestsAreRefusedBeforeAnyWork(t *testing.T) {
	for _, c := range [][3]string{{"latest", "", "not a version"}, {"v1.0.0", "macos/arm64", "not a target"}} {
		if err := run(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("run(%q, %q) = %v", c[0], c[1], err)
		}
	}
}
