package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
)

type vaultReplaceInput struct {
	Find        string `json:"find" doc:"Letter case matters"`
	Content     string `json:"content" doc:"The new text"`
	Regex       bool   `json:"regex,omitzero" doc:"find is a JavaScript regex, and content may hold $1"`
	Folder      string `json:"folder,omitzero"`
	Query       string `json:"query,omitzero" doc:"Only notes that match this search"`
	IncludeCode bool   `json:"includeCode,omitzero"`
	Preview
}

var vaultReplace = EditWith[vaultReplaceInput, replacements]{
	Name:   "vault_replace",
	Doc:    "Replace text in the bodies of all notes, as one change. Leaves properties and code alone, and keeps links working.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Brief: true},
	Plan: func(ctx context.Context, d *Draft, in vaultReplaceInput) (result replacements, err error) {
		pattern, err := newPattern(in.Find, in.Content, in.Regex)
		if err != nil {
			return result, err
		}
		notes, err := in.gather(ctx, d, pattern)
		if err != nil {
			return result, err
		}
		resolver, err := d.Resolver(ctx)
		if err != nil {
			return result, err
		}
		sweep := func(note *vault.File) (markdown.Swept, error) {
			return markdown.Sweep{
				Find: func(body string) ([]markdown.Splice, error) { return pattern.splices(ctx, body) }, IncludeCode: in.IncludeCode,
				Reaches: func(target string) bool { _, ok := resolver.Resolve(target, note.Path()); return ok },
			}.Run(note.Text())
		}
		var spared []*vault.File
		reworded := rewording{}
		for _, note := range notes {
			before := note.Text()
			swept, err := sweep(note)
			if err != nil {
				return result, patternFault(ctx, err)
			}
			if markdown.BodyStart(swept.Text) > markdown.BodyStart(before) {
				return result, fault.InvalidArgument.Errorf("the start of %q would turn into frontmatter; narrow find", note.Path())
			}
			if err := note.SetText(swept.Text); err != nil {
				return result, err
			}
			if result.Replacements += swept.Replaced; swept.InLinks > 0 {
				spared = append(spared, note)
			}
			reworded.note(note.Path(), before, swept.Text)
		}
		if err := reworded.mendLinks(ctx, d); err != nil {
			return result, err
		}
		var left []string
		for _, note := range spared {
			// A match in a link to a reworded heading has gone with it.
			if swept, err := sweep(note); err != nil || swept.InLinks > 0 {
				left = append(left, strconv.Quote(note.Path()))
			}
		}
		const advice = "matches that would have broken a link were left, in %s; use note_rename, heading_rename or link_retarget for those"
		switch {
		case result.Replacements == 0 && left != nil:
			return result, fault.InvalidArgument.Errorf("nothing was replaced: "+advice, text.Some(left))
		case result.Replacements == 0:
			return result, fault.NotFound.Errorf("no note's body has %.120q to replace; letter case matters, "+
				"and properties and, without includeCode, code are left out", in.Find)
		case left != nil:
			d.Warn(advice, text.Some(left))
		}
		return result, nil
	},
}

// gather opens the notes that may hold the pattern, of those that folder and query choose.
func (in vaultReplaceInput) gather(ctx context.Context, d *Draft, pattern *pattern) ([]*vault.File, error) {
	folder, err := d.Folder(ctx, in.Folder)
	if err != nil {
		return nil, err
	}
	var query *search.Query
	if strings.TrimSpace(in.Query) != "" {
		if query, err = parseQuery(in.Query, false); err != nil {
			return nil, err
		}
	}
	outside := func(path string) bool { return !text.InFolder(path, folder) || format.Extension(path) != format.Note }
	var failure error
	pick := func(v *index.View) (paths []string) {
		if paths = slices.Clone(v.Paths()); query != nil {
			paths, failure = search.Matching(ctx, v, query, folder)
		}
		return slices.DeleteFunc(paths, func(path string) bool {
			note, _ := v.Lookup(path)
			return outside(path) || !pattern.mayBeIn(ctx, note.PeekText())
		})
	}
	notes, err := d.Gather(ctx, pick)
	if err != nil {
		return nil, err
	}
	notes = slices.DeleteFunc(notes, func(note *vault.File) bool { return outside(note.Path()) })
	if query != nil && failure == nil {
		// Earlier operations of a batch have changed notes that the vault's index knows as they were.
		drafted := index.New()
		for _, note := range notes {
			drafted.Put(index.File{Path: note.Path()}, []byte(note.Text()))
		}
		_ = drafted.Scope(nil).Read(func(v *index.View) error {
			matching := pick(v)
			notes = slices.DeleteFunc(notes, func(note *vault.File) bool {
				_, found := slices.BinarySearch(matching, note.Path())
				return !found
			})
			return nil
		})
	}
	return notes, patternFault(ctx, cmp.Or(failure, pattern.failure))
}

// rewording holds the anchors, before and after, of the notes in which a replacement changed some.
type rewording map[string][2]*markdown.Anchors

func (r rewording) note(path, before, after string) {
	if before == after {
		return
	}
	if old, now := markdown.Scan(before).Anchors(), markdown.Scan(after).Anchors(); !old.Equal(now) {
		r[path] = [2]*markdown.Anchors{old, now}
	}
}

// mendLinks makes the links to reworded headings and block ids follow.
func (r rewording) mendLinks(ctx context.Context, d *Draft) error {
	if len(r) == 0 {
		return nil
	}
	_, err := d.Redirect(ctx, slices.Collect(maps.Keys(r)), func(move *relink.Move) error {
		move.Follow = func(place relink.Place, _ string) (relink.Place, error) {
			anchors, changed := r[place.File]
			if !changed {
				return place, nil
			}
			subpath, found := anchors[0].Follow(anchors[1], place.Subpath)
			if !found {
				return place, fmt.Errorf("the link to %.120q of %q would lead nowhere; narrow find, or use link_retarget first",
					place.Subpath, place.File)
			}
			return relink.Place{File: place.File, Subpath: subpath}, nil
		}
		return nil
	})
	return err
}
