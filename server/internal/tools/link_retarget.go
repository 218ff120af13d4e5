package tools

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
)

type linkRetargetInput struct {
	From string `json:"from" doc:"A link target, broken or not, such as Old or Plan#Goals"`
	To   string `json:"to" doc:"An existing file, with any #heading or #^block"`
	Preview
}

var linkRetarget = EditWith[linkRetargetInput, replacements]{
	Name:   "link_retarget",
	Doc:    "Point every link to one target at another, keeping display text. Mends what unresolved_links lists.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Brief: true},
	Plan: func(ctx context.Context, d *Draft, in linkRetargetInput) (result replacements, err error) {
		from, to := linkParts(in.From), linkParts(in.To)
		if from.Target == "" || to.Target+to.Subpath == "" {
			return result, fault.InvalidArgument.Errorf("from and to must each name a link target, such as Plan or Plan#Goals")
		}
		target, targetAnchors, err := existingTarget(ctx, d, cmp.Or(to.Target, from.Target), to.Subpath)
		if err != nil {
			return result, err
		}
		_, err = d.Redirect(ctx, []string{from.Target}, func(move *relink.Move) error {
			meant, err := linksMeant(ctx, d, move.Before, from)
			move.Follow = func(place relink.Place, written string) (relink.Place, error) {
				followed := relink.Place{File: target, Subpath: to.Subpath}
				if from.Subpath == "" && to.Subpath == "" {
					followed.Subpath = place.Subpath
				}
				if !meant(place, written) || followed == place {
					return place, nil
				}
				if result.Replacements++; targetAnchors != nil && !targetAnchors.Has(followed.Subpath) {
					d.Warn("links that keep the subpath %.120q find no such place in %q", followed.Subpath, target)
				}
				return followed, nil
			}
			return err
		})
		if err == nil && result.Replacements == 0 {
			err = fault.NotFound.Errorf("there is no link to %.200q that does not lead there already; "+
				"unresolved_links and backlinks_get list the links", in.From)
		}
		return result, err
	},
}

// linkParts reads a link target, with or without its brackets.
func linkParts(written string) text.Wikilink {
	if link, ok := text.ParseWikilink(written); ok {
		return link
	}
	return text.SplitLink(written)
}

// existingTarget finds the file that a link is to reach, and its anchors if it is a note.
func existingTarget(ctx context.Context, d *Draft, name, subpath string) (string, *markdown.Anchors, error) {
	file, err := d.Resolve(ctx, strings.TrimPrefix(name, "/"), vault.AnyFile)
	if err != nil || format.Extension(file) != format.Note {
		return file, nil, err
	}
	note, err := d.Read(ctx, file, vault.Note)
	if err != nil {
		return "", nil, err
	}
	anchors := markdown.Scan(note.Text).Anchors()
	if !anchors.Has(subpath) {
		return "", nil, fault.NotFound.Errorf("%q has no %.120q; it has: %s", file, subpath, cmp.Or(text.Some(anchors.Like(subpath)), "none"))
	}
	return file, anchors, nil
}

// linksMeant returns the test for the links that from stands for: all that reach its
// file however they spell it or, if it has none, the broken ones that are spelt like it.
func linksMeant(ctx context.Context, d *Draft, resolver *index.Resolver, from text.Wikilink) (func(relink.Place, string) bool, error) {
	spelling := func(target string) string { return strings.TrimSuffix(text.Fold(target), format.Note) }
	file, _ := resolver.Resolve(from.Target, "")
	if namesakes := resolver.Named(path.Base(file)); len(namesakes) > 1 && !strings.Contains(from.Target, "/") && strings.Contains(file, "/") {
		return nil, fault.Ambiguous.Errorf("%q fits %s; give one of those paths as from", from.Target, text.Some(namesakes))
	}
	var (
		note vault.Text
		err  error
	)
	if from.Subpath != "" && format.Extension(file) == format.Note {
		note, err = d.Read(ctx, file, vault.Note)
	}
	anchors := markdown.Scan(note.Text).Anchors()
	return func(place relink.Place, written string) bool {
		sameFile := place.File == file
		if place.File == "" {
			sameFile = spelling(written) == spelling(from.Target)
		}
		if from.Subpath == "" {
			return sameFile && written != "" // [[#Goals]] stays in its own note
		}
		return sameFile && anchors.Same(from.Subpath, place.Subpath)
	}, err
}
