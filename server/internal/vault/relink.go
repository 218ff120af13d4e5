package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
)

// relinker rewrites the links that a move would send elsewhere, and no others.
type relinker struct {
	moved         map[string]string // old path to new
	before, after *index.Resolver
	format        string // the vault's newLinkFormat
	respelling    bool   // only a folder's letter case changes, which no link minds
}

// source is a file that holds links, before and after the move.
type source struct{ before, after string }

// keepingLinks runs move, which relocates files, and then mends the links.
func (d *Draft) keepingLinks(ctx context.Context, files []*File, move func() error) error {
	origins := make([]string, len(files))
	for i, file := range files {
		origins[i] = file.path
	}
	// Waiting for the index first lets one sweep serve every question below.
	if _, err := d.Gather(ctx, func(*index.View) []string { return nil }); err != nil {
		return err
	}
	r := &relinker{moved: map[string]string{}}
	var err error
	if r.before, err = d.Resolver(ctx); err != nil {
		return err
	}
	if err := move(); err != nil {
		return err
	}
	for i, file := range files {
		if file.path != origins[i] {
			r.moved[origins[i]] = file.path
		}
	}
	if r.after, err = d.Resolver(ctx); err != nil {
		return err
	}
	return d.relink(ctx, r)
}

func (d *Draft) relink(ctx context.Context, r *relinker) error {
	if d.view.guard.Restricted() {
		d.Warn("path rules apply: any hidden files were left alone, and links in them or to them may now be broken")
	}
	if len(r.moved) == 0 {
		return nil
	}
	settings, err := d.App(ctx)
	if err != nil {
		return err
	}
	r.format = settings.NewLinkFormat
	var names []string
	movedFrom := map[string]string{}
	for from, to := range r.moved {
		names, movedFrom[to] = append(names, path.Base(from), path.Base(to)), from
	}
	slices.Sort(names)
	files, err := d.Gather(ctx, func(indexed *index.View) []string { return indexed.Mentioning(slices.Compact(names)...) })
	if err != nil {
		return err
	}
	for _, file := range files {
		in := source{before: cmp.Or(movedFrom[file.path], file.path), after: file.path}
		text, err := r.rewrite(file.Text(), in)
		if unparsed, ok := errors.AsType[unparsedError](err); ok {
			d.Warn("%q is not valid (%v), so any links in it were left as they are", file.path, unparsed.error)
			continue
		}
		if err != nil {
			return fault.InvalidArgument.Errorf("the move would break a link in %q: %w; choose a name without # ^ | [ ] or %%%%", file.path, err)
		}
		if err := file.SetText(text); err != nil {
			coded := fault.From(err)
			return coded.Code.Errorf("the move must update a link in %q, but %w", file.path, coded.Cause)
		}
	}
	return nil
}

var errUnwritable = errors.New("the new name cannot be written inside a link")

type unparsedError struct{ error }

func (r *relinker) rewrite(text string, in source) (string, error) {
	switch Extension(in.after) {
	case Canvas:
		return r.rewriteCanvas(text, in)
	case Base:
		return r.rewriteBase(text, in)
	}
	return r.rewriteMarkdown(text, in)
}

func (r *relinker) rewriteMarkdown(text string, in source) (string, error) {
	var splices []markdown.Splice
	links := markdown.Scan(text).Links
	targets := make([]string, len(links))
	for i, link := range links {
		target, err := r.retarget(link.Target, link.Markdown, in)
		if targets[i] = target; err != nil {
			return "", err
		}
		if target == link.Target {
			continue
		}
		splice, err := markdown.Retarget(text, link, target)
		if err != nil {
			return "", err
		}
		splices = append(splices, splice)
		if label, ok := renamedLabel(text, link, target); ok && label.End <= splice.Start {
			splices = append(splices, label)
		}
	}
	if len(splices) == 0 {
		return text, nil
	}
	rewritten := markdown.Apply(text, splices...)
	if !slices.EqualFunc(markdown.Scan(rewritten).Links, targets, func(link markdown.Link, target string) bool { return link.Target == target }) {
		return "", errUnwritable
	}
	return rewritten, nil
}

// renamedLabel follows Obsidian in turning [Old](Old.md) into [New](New.md).
func renamedLabel(text string, link markdown.Link, target string) (markdown.Splice, bool) {
	old, renamed := strings.TrimSuffix(path.Base(link.Target), Note), strings.TrimSuffix(path.Base(target), Note)
	if !link.Markdown || link.InProperty || strings.ContainsAny(renamed, "[]\\`<|$") || !strings.HasPrefix(text[link.Span.Start:], "["+old+"](") {
		return markdown.Splice{}, false
	}
	start := link.Span.Start + 1
	return markdown.Splice{Span: markdown.Span{Start: start, End: start + len(old)}, Text: renamed}, true
}

func (r *relinker) rewriteCanvas(text string, in source) (string, error) {
	refs, err := canvas.Refs(text)
	if err != nil {
		return "", unparsedError{err}
	}
	var splices []markdown.Splice
	for _, ref := range refs {
		value := ref.Value
		switch ref.Field {
		case "text":
			if value, err = r.rewriteMarkdown(value, in); err != nil {
				return "", err
			}
		case "file", "background": // whole paths from the root
			if to := r.moved[norm.NFC.String(value)]; to != "" { // even a file that no link could name
				value = to
			} else if file, ok := r.before.Resolve("/"+value, ""); ok && r.moved[file] != "" {
				value = r.moved[file]
			} else if value, err = r.retarget(value, true, source{}); err != nil {
				return "", err
			}
		}
		if value != ref.Value {
			splices = append(splices, markdown.Splice{Span: markdown.Span{Start: ref.Start, End: ref.End}, Text: canvas.Quote(value)})
		}
	}
	return markdown.Apply(text, splices...), nil
}

func (r *relinker) rewriteBase(text string, in source) (string, error) {
	var splices []markdown.Splice
	refs := base.Links(text)
	targets := make([]string, len(refs))
	for i, ref := range refs {
		target, err := r.retarget(ref.Target, false, in)
		if targets[i] = target; err != nil {
			return "", err
		}
		if target == ref.Target {
			continue
		}
		written, err := base.Retarget(text, ref, target)
		if err != nil {
			return "", err
		}
		splices = append(splices, markdown.Splice{Span: markdown.Span{Start: ref.Start, End: ref.End}, Text: written})
	}
	rewritten := markdown.Apply(text, splices...)
	if !slices.EqualFunc(base.Links(rewritten), targets, func(ref base.LinkRef, target string) bool { return ref.Target == target }) {
		return "", errUnwritable
	}
	return rewritten, nil
}

// retarget returns a path part that reaches, after the move, the file that
// written reached before it. That is written itself whenever it still does.
func (r *relinker) retarget(written string, markdownStyle bool, in source) (string, error) {
	file, resolved := r.before.Resolve(written, in.before)
	if written == "" || !resolved || r.respelling {
		return written, nil
	}
	wanted := cmp.Or(r.moved[file], file)
	if reached, _ := r.after.Resolve(written, in.after); reached == wanted {
		return written, nil
	}
	// The link keeps its form; a bare name takes the vault's.
	format := r.format
	dotted := strings.HasPrefix(written, "./")
	switch whole := strings.TrimPrefix(written, "/"); {
	case dotted || strings.HasPrefix(written, "../"):
		format = "relative"
	case whole != written:
		format = "rooted"
	case !strings.Contains(written, "/"):
	case markdownStyle && len(whole) < len(strings.TrimSuffix(file, Note)) && inFolder(file, folderOf(in.before)):
		format = "relative"
	case format != "relative":
		format = "absolute"
	}
	style := linkStyle{format: format, dotted: dotted, extension: markdownStyle || Extension(written) == Note}
	if target, ok := style.target(r.after, wanted, in.after); ok {
		return target, nil
	}
	return "", fmt.Errorf("no link can tell %q from another file of that name", wanted)
}
