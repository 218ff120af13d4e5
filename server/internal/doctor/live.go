package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// A rehearsal makes each kind of write in a scratch folder, straight on a
// store, so that it leaves nothing in the journal or in git.
type rehearsal struct {
	ctx     context.Context
	store   store.Store
	folder  string
	trashed string
	touched map[string]string // what a plugin has made of the notes that it has rewritten
	err     error             // the first failure; later steps do nothing
}

func (e *examination) rehearse(ctx context.Context, route string, s store.Store) {
	name, remedy := "live "+route, "check the folder's permissions and the free space on its disk"
	if route == "cli" {
		remedy = "use --backend files for now, and report this line with the output of obsidian version"
	}
	folder := "obsidian-cli-mcp doctor " + strings.ToLower(rand.Text()[:10])
	r := &rehearsal{ctx: ctx, store: s, folder: folder, trashed: ".trash/" + folder + ".md", touched: map[string]string{}}
	trash, err := s.Find(ctx, ".trash", store.Want{})
	if err != nil {
		e.fault(name, Fail, err.Error(), remedy)
		return
	}

	var passed []string
	for _, scene := range []struct {
		name string
		run  func()
	}{
		{"create", r.create}, {"edit", r.edit}, {"long text", r.longText}, {"binary file", r.binary},
		{"refusals", r.refusals}, {"move", r.move}, {"trash", r.trash}, {"delete and create", r.recreate}, {"folders", r.folders},
	} {
		if scene.run(); r.err != nil {
			e.fault(name, Fail, scene.name+": "+r.err.Error(), remedy)
			break
		}
		passed = append(passed, scene.name)
	}
	if r.err == nil {
		e.ok(name, "%s", strings.Join(passed, ", "))
		if len(r.touched) > 0 {
			e.ok("live plugins", "a plugin rewrites notes as they are saved; revisions and undo allow for that")
		}
		if viaApp, ok := s.(*app.Store); ok {
			e.compareMetadata(r, viaApp)
			e.checkAssumptions(r, viaApp)
		}
	}

	r.ctx, r.err = context.WithoutCancel(ctx), nil
	if r.cleanUp(trash.Kind == store.Missing); r.err != nil {
		e.fault(name, Fail, "could not clean up: "+r.err.Error(), fmt.Sprintf("delete the folder %q from the vault", folder))
	}
}

const awkward = "\ufeffError: \\nabla \\times C:\\new\r\n🙂 予定 $& 'a' \"b\"\r\n"

func (r *rehearsal) in(name string) string { return r.folder + "/" + name }

func (r *rehearsal) create() {
	r.write(r.in("exact.txt"), awkward) // which no plugin has a reason to touch
	r.write(r.in("New/er/short é.md"), "Two lines,\n\t\"quoted\" = 予定")
	r.write(r.in("exact.md"), awkward)
}

func (r *rehearsal) edit() {
	for _, path := range []string{r.in("exact.txt"), r.in("exact.md")} {
		r.rewrite(path, awkward, "é"+awkward+awkward)
		r.rewrite(path, "é"+awkward+awkward, "ü"+awkward) // with no byte order mark, by the text API
	}
}

// longText takes a few pieces on the way in, and is read back in ranges.
func (r *rehearsal) longText() {
	text := strings.Repeat(awkward, 50_000)
	r.write(r.in("long.txt"), text)
	r.rewrite(r.in("long.txt"), text, awkward)
}

func (r *rehearsal) binary() {
	r.write(r.in("bytes.bin"), "\x00\xff\xfe\r\n")
	r.rewrite(r.in("bytes.bin"), "\x00\xff\xfe\r\n", "\x00\x80\xfe\r\n")
}

func (r *rehearsal) refusals() {
	path := r.in("kept.md")
	r.write(path, "kept")
	r.apply(store.Step{Op: store.Create, Path: path, After: []byte(awkward)}, store.ErrExists)
	r.apply(store.Step{Op: store.Replace, Path: path, Hash: hash("stale"), Before: []byte("stale")}, store.ErrChanged)
	r.expect(path, "kept")
}

func (r *rehearsal) move() {
	r.write(r.in("old.md"), "moved")
	r.rename(r.in("old.md"), r.in("Moved/new.md"), "moved")
	r.rename(r.in("Moved/new.md"), r.in("Moved/New.md"), "moved")
}

func (r *rehearsal) trash() {
	r.write(r.in("back.md"), "deleted")
	r.rename(r.in("back.md"), r.trashed, "deleted")
	r.rename(r.trashed, r.in("back.md"), "deleted")
	r.rewrite(r.in("back.md"), "deleted", "#restored")
}

// recreate takes a path again while the app's list may still have the file.
func (r *rehearsal) recreate() {
	path := r.in("again.md")
	r.write(path, "first")
	r.rename(path, r.trashed, "first")
	r.write(path, "second")
}

func (r *rehearsal) folders() {
	r.apply(store.Step{Op: store.MakeFolder, Path: r.in("Made/here")}, nil)
	r.apply(store.Step{Op: store.RespellFolder, Path: r.in("Made/here"), To: r.in("Made/Here")}, nil)
	if found := r.find(r.in("Made/Here")); r.err == nil && (found.Kind != store.Folder || found.Path != r.in("Made/Here")) {
		r.err = errors.New("the new folder is missing or misspelt")
	}
}

// cleanUp erases whatever is in the scratch folder, which only we have written to.
func (r *rehearsal) cleanUp(trashWasMissing bool) {
	var entries []store.Entry
	if r.err = r.store.Settle(r.ctx, nil); r.err == nil {
		entries, r.err = r.store.List(r.ctx)
	}
	paths := []string{r.trashed}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Path+"/", r.folder+"/") {
			paths = append(paths, entry.Path)
		}
	}
	if trashWasMissing {
		paths = append(paths, ".trash") // it stays if it holds anything
	}
	slices.Sort(paths)
	for _, path := range slices.Backward(paths) {
		switch found := r.find(path); found.Kind {
		case store.File:
			r.apply(store.Step{Op: store.Remove, Path: path, Hash: found.Hash}, nil)
		case store.Folder:
			r.apply(store.Step{Op: store.RemoveFolder, Path: path}, nil)
		}
	}
	if r.find(r.folder).Kind != store.Missing {
		r.err = errors.New("something else has put a file in the scratch folder")
	}
}

func hash(text string) string { return store.Hash([]byte(text)) }

// now returns what a file holds that was given text.
func (r *rehearsal) now(path, text string) string { return cmp.Or(r.touched[path], text) }

func (r *rehearsal) write(path, text string) {
	r.apply(store.Step{Op: store.Create, Path: path, After: []byte(text)}, nil)
	r.expect(path, text)
}

func (r *rehearsal) rewrite(path, before, after string) {
	before = r.now(path, before)
	r.apply(store.Step{Op: store.Replace, Path: path, Hash: hash(before), Before: []byte(before), After: []byte(after)}, nil)
	r.expect(path, after)
}

func (r *rehearsal) rename(path, to, text string) {
	text = r.now(path, text)
	r.apply(store.Step{Op: store.Move, Path: path, To: to, Hash: hash(text)}, nil)
	if _, touched := r.touched[path]; touched {
		r.touched[to] = text
	}
	r.expect(to, text)
	if found := r.find(path); found.Kind != store.Missing && found.Path == path {
		r.err = fmt.Errorf("%q is still there after its move", path)
	}
}

func (r *rehearsal) apply(step store.Step, refusal error) {
	if r.err != nil {
		return
	}
	var (
		written store.Written
		err     error
	)
	if viaApp, ok := r.store.(store.App); ok {
		written, err = viaApp.Write(r.ctx, step)
	} else {
		_, err = r.store.Apply(r.ctx, step)
	}
	if err == nil && step.After != nil && strings.HasSuffix(step.Path, ".md") && (written.Touched || r.touched[step.Path] != "") {
		r.touched[step.Path] = string(written.Data)
	}
	if err == nil && refusal != nil {
		r.err = fmt.Errorf("%s %q went through, although %w", step.Op, step.Path, refusal)
	} else if !errors.Is(err, refusal) {
		r.err = fmt.Errorf("%s %q: %w", step.Op, step.Path, err)
	}
}

func (r *rehearsal) find(path string) (found store.Found) {
	if r.err == nil {
		found, r.err = r.store.Find(r.ctx, path, store.Want{Bytes: 4 << 20, Hash: true})
	}
	return found
}

func (r *rehearsal) expect(path, text string) {
	text = r.now(path, text)
	if found := r.find(path); r.err == nil && (found.Path != path || string(found.Data) != text || found.Hash != hash(text)) {
		r.err = fmt.Errorf("%q does not hold the bytes that were written", path)
	}
}
