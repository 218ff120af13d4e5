package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"text/template"
)

type target struct{ os, arch string }

func parseTargets(list string) ([]target, error) {
	var all, chosen []target
	for _, os := range []string{"darwin", "linux", "windows"} {
		all = append(all, target{os, "amd64"}, target{os, "arm64"})
	}
	if list == "" {
		return all, nil
	}
	for pair := range strings.SplitSeq(list, ",") {
		os, arch, _ := strings.Cut(strings.TrimSpace(pair), "/")
		if !slices.Contains(all, target{os, arch}) {
			return nil, fmt.Errorf("%q is not a target; write darwin, linux or windows, then /amd64 or /arm64", pair)
		}
		chosen = append(chosen, target{os, arch})
	}
	return chosen, nil
}

func (t target) program() string {
	if t.os == "windows" {
		return name + ".exe"
	}
	return name
}

// artifacts returns the target's archive and its MCPB bundle. A bundle can
// choose its program by system but not by processor, so each target has its own.
func (t target) artifacts(repository fs.FS, version string, program []byte) ([]file, error) {
	base := fmt.Sprintf("%s_%s_%s_%s", name, version, t.os, t.arch)
	manual, err := collect(repository, base+"/", "LICENSE", "README.md", "SECURITY.md", "docs")
	if err != nil {
		return nil, err
	}
	extension, pack, platform := ".tar.gz", packTar, t.os
	if t.os == "windows" {
		extension, pack, platform = ".zip", packZip, "win32"
	}
	archive, err := pack(append(manual, file{base + "/" + t.program(), program, 0o755}))
	if err != nil {
		return nil, err
	}

	layout, err := template.ParseFS(repository, "deploy/mcpb/manifest.json.tmpl")
	if err != nil {
		return nil, err
	}
	var manifest bytes.Buffer
	if err := layout.Execute(&manifest, struct{ Version, Program, Platform string }{version, t.program(), platform}); err != nil {
		return nil, err
	}
	license, err := collect(repository, "", "LICENSE")
	if err != nil {
		return nil, err
	}
	bundle, err := packZip(append(license, file{"manifest.json", manifest.Bytes(), 0o644}, file{"server/" + t.program(), program, 0o755}))
	return []file{{name: base + extension, data: archive}, {name: base + ".mcpb", data: bundle}}, err
}

// collect reads the named files and folders, and puts prefix before each name.
func collect(repository fs.FS, prefix string, roots ...string) ([]file, error) {
	var files []file
	for _, root := range roots {
		err := fs.WalkDir(repository, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return err
			}
			data, err := fs.ReadFile(repository, path)
			files = append(files, file{prefix + path, data, 0o644})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
