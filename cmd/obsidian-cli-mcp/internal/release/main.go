// Command release builds the archives, MCPB bundles and checksums of a release.
// It runs from the root of the repository, as task package does.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const name = "obsidian-cli-mcp"

func main() {
	version := flag.String("version", "", "the version, such as v1.2.3 (default from git's tags)")
	targets := flag.String("targets", "", "comma-separated OS/ARCH pairs (default all six)")
	flag.Parse()
	if err := run(*version, *targets); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version, list string) error {
	if version == "" {
		version = describe()
	}
	version = strings.TrimPrefix(version, "v")
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(version) {
		return fmt.Errorf("%q is not a version such as v1.2.3", version)
	}
	targets, err := parseTargets(list)
	if err != nil {
		return err
	}
	out := filepath.Join(".build", "package")
	if err := os.RemoveAll(out); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, t := range targets {
		program, err := compile(t, version)
		if err != nil {
			return fmt.Errorf("building for %s/%s: %w", t.os, t.arch, err)
		}
		artifacts, err := t.artifacts(os.DirFS("."), version, program)
		if err != nil {
			return err
		}
		for _, a := range artifacts {
			path := filepath.Join(out, a.name)
			if err := os.WriteFile(path, a.data, 0o644); err != nil {
				return err
			}
			fmt.Println(path)
			fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(a.data), a.name)
		}
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(checksums.String()), 0o644)
}

func describe() string {
	out, err := exec.Command("git", "describe", "--tags", "--match", "v[0-9]*", "--dirty").Output()
	if err != nil {
		return "0.0.0-dev"
	}
	return strings.TrimSpace(string(out))
}

func compile(t target, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", name)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, t.program())
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.releaseVersion=v"+version, "-o", path, "./cmd/"+name)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
